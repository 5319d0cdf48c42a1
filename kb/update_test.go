package kb_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"pgregory.net/rapid"

	"github.com/protege-qg/protege/document"
	"github.com/protege-qg/protege/kb"
	"github.com/protege-qg/protege/prompts"
)

// asker makes a pair of each answer in a passage for which write returns a question.
func asker(write func(p document.Passage, answer string) string) kb.AskFunc {
	return func(ctx context.Context, _ document.Document, passages []document.Passage, _ []kb.Pair) (pairs, _ []kb.Pair, err error) {
		for _, passage := range passages {
			found, err := prompts.Answers().Prompts(ctx, passage)
			if err != nil {
				return nil, nil, err
			}
			for _, prompt := range found {
				answer, span := prompt.Answer.Of(passage.Text), prompt.Answer.Shift(passage.Offset)
				if question := write(passage, answer); question != "" {
					pairs = append(pairs, kb.Pair{Question: question, Answer: answer, Start: span.Start, End: span.End})
				}
			}
		}
		return pairs, nil, nil
	}
}

// echo asks about the first words of every answer but a welcome.
var echo = asker(func(p document.Passage, answer string) string {
	if strings.HasPrefix(answer, "Welcome") {
		return ""
	}
	first := strings.Fields(strings.ToLower(answer))
	return fmt.Sprintf("What about %s %s, %s?", p.Title, p.Heading, strings.Join(first[:min(3, len(first))], " "))
})

func always(question string) kb.AskFunc {
	return asker(func(document.Passage, string) string { return question })
}

// pages takes an ID and a text for each.
func pages(idsAndTexts ...string) kb.Revision {
	var r kb.Revision
	for page := range slices.Chunk(idsAndTexts, 2) {
		r.Documents = append(r.Documents, document.FromText(page[0], page[1]))
	}
	return r
}

type failer interface {
	Helper()
	Fatal(...any)
}

// update also checks what must hold of every update.
func update(t failer, base kb.Base, revision kb.Revision, ask kb.AskFunc) (kb.Base, kb.Report) {
	t.Helper()
	before := slices.Clone(base.Pairs)
	next, report, err := kb.Update(context.Background(), base, revision, ask)
	if err != nil {
		t.Fatal(err)
	}
	if !cmp.Equal(before, base.Pairs) {
		t.Fatal("the caller's pairs were changed")
	}
	ids := map[string]bool{}
	for i, p := range next.Pairs {
		if ids[p.ID] || i < len(before) && (p.ID != before[i].ID || p.Status != before[i].Status) {
			t.Fatal("an ID or a verdict was lost:", p)
		}
		ids[p.ID] = true
		at := slices.IndexFunc(revision.Documents, func(d document.Document) bool { return d.ID == p.Source })
		if at >= 0 && !p.Stale && p.End > 0 && revision.Documents[at].Text[p.Start:p.End] != p.Answer {
			t.Fatal("not a quote:", p)
		}
	}
	again, second, err := kb.Update(context.Background(), next, revision, ask)
	if diff := cmp.Diff(next, again, cmpopts.EquateEmpty()); err != nil || second.Asked > 0 || diff != "" {
		t.Fatal("the same update again asked about", second.Asked, "passages", err, diff)
	}
	return next, report
}

func wantPublished(t *testing.T, base kb.Base, want ...string) {
	t.Helper()
	var got []string
	for _, p := range base.Pairs {
		if _, answer, ok := p.Published(); ok {
			got = append(got, answer)
		}
	}
	if !slices.Equal(got, want) {
		t.Errorf("published %q, want %q", got, want)
	}
}

func shop(products int) kb.Revision {
	var texts []string
	for i := range products {
		texts = append(texts, fmt.Sprint("k", i), fmt.Sprintf("# Kelo K%d\n\nWelcome to the page of our speaker.\n\n"+
			"## Battery\n\nThe battery lasts for %d hours.\n\n## Warranty\n\nThe warranty runs for 2 years.\n", i, 10+i))
	}
	return pages(texts...)
}

func TestOneEditInAHundredPages(t *testing.T) {
	site := shop(100)
	base, first := update(t, kb.Base{}, site, echo)
	if len(base.Pairs) != 200 || len(first.Conflicts) > 0 {
		t.Fatalf("%d pairs and %d conflicts, want each product's own two pairs", len(base.Pairs), len(first.Conflicts))
	}
	site.Documents[40].Text = strings.Replace(site.Documents[40].Text, "50 hours", "150 hours", 1)
	next, report := update(t, base, site, echo)
	if first.Asked != 300 || report.Asked != 1 || len(report.Added) != 1 || len(report.Stale) != 1 || len(report.Moved) != 1 {
		t.Errorf("after %d passages at first: %+v", first.Asked, report)
	}
	for i, p := range base.Pairs {
		if p.Source != "k40" && !cmp.Equal(p, next.Pairs[i]) {
			t.Errorf("%+v became %+v", p, next.Pairs[i])
		}
	}
}

func TestWhetherAnAnswerStands(t *testing.T) {
	const plans = "## Basic\n\nThe plan costs $5 a month.\n\n## Pro\n\nThe plan costs $9 a month."
	const steps = "To reset the speaker:\n1. Hold the button.\n2. Wait for the light."
	for name, c := range map[string]struct {
		question, before, after string
		stands                  bool
	}{
		"text added before": {"Are returns free?", "Returns are free for members.", "We ship on Mondays. Returns are free for members.", true},
		"wrapped anew":      {"Are returns free?", "Returns are free for members of the club who ask us within thirty days.", "Returns are free for members of the club who ask us within\nthirty  days.", true},
		"heading reworded":  {"Are returns free?", "## Returns\n\nThey are free for members.", "## Returns and refunds\n\nThey are free for members.", true},
		"price grows":       {"What does it cost?", "The monthly plan costs $5", "The monthly plan costs $50", false},
		"condition added":   {"Are returns free?", "Returns are free for members.", "Until May, Returns are free for members.", false},
		"prices swapped":    {"What does it cost?", plans, strings.NewReplacer("$5", "$9", "$9", "$5").Replace(plans), false},
		"plan renamed":      {"What does the basic plan cost?", plans, strings.Replace(plans, "Basic", "Starter", 1), false},
		"product replaced":  {"How long does the K2 play?", "# K2\n\nThe battery plays for 14 hours.", "# K3\n\nThe battery plays for 14 hours.", false},
		"step added":        {"How do I reset it?", steps, steps + "\n3. Pair it again.", false},
		"exception added":   {"Are returns free?", "Returns are free for members.", "Returns are free for members. This does not apply to sale items.", false},
		"name spelt apart":  {"Is WiFi OK for 2 phones?", "The Wi-Fi serves two phones.", "The Wi-Fi serves two phones. We ship on Mondays.", true},
		"page emptied":      {"Are returns free?", "Returns are free for members.", "", false},
	} {
		t.Run(name, func(t *testing.T) {
			base, _ := update(t, kb.Base{}, pages("a", c.before), always(c.question))
			base.Pairs[0].Status = kb.Approved
			base, _ = update(t, base, pages("a", c.after), always(""))
			if _, _, ok := base.Pairs[0].Published(); ok != c.stands {
				t.Errorf("published: %v, want %v", ok, c.stands)
			}
			if base, _ = update(t, base, pages("a", c.before), always("")); base.Pairs[0].Stale {
				t.Error("still stale after the edit was undone")
			}
		})
	}
}

func TestPagesThatAreAbsentRemovedOrRenamed(t *testing.T) {
	const returns, shipping = "Returns are free for members.", "Parcels leave within two days."
	base, _ := update(t, kb.Base{}, pages("a", returns, "b", shipping), echo)
	base, _ = update(t, base, pages("a", returns), echo)
	wantPublished(t, base, returns, shipping)

	removed, _ := update(t, base, kb.Revision{Removed: []string{"b"}}, echo)
	wantPublished(t, removed, returns)
	back, report := update(t, removed, pages("b", shipping), echo)
	if wantPublished(t, back, returns, shipping); report.Asked > 0 || len(report.Restored) != 1 {
		t.Errorf("a page that came back: %+v", report)
	}

	move := pages("c", shipping)
	move.Removed = []string{"b"}
	renamed, report := update(t, base, move, echo)
	if len(renamed.Pairs) != 2 || renamed.Pairs[1].Source != "c" || report.Asked > 0 {
		t.Errorf("a page that was renamed: %+v", renamed.Pairs)
	}
}

func TestReviewsFollowAPageThatMoved(t *testing.T) {
	const returns, shipping = "Returns are free for members.", "Parcels leave within two days."
	base, _ := update(t, kb.Base{}, pages("a", "# Kelo\n\n"+returns+" "+shipping+" The plan costs $5 a month."), echo)
	base.Pairs[0].EditedAnswer = "Members pay nothing."
	removed, _ := update(t, base, kb.Revision{Removed: []string{"a"}}, echo)

	move := pages("b", "# Kelo\n\n"+returns+" "+shipping+" The plan costs $9 a month.")
	move.Missing = []string{"a"}
	for _, from := range []kb.Base{base, removed} {
		next, _ := update(t, from, move, echo)
		wantPublished(t, next, "Members pay nothing.", shipping, "The plan costs $9 a month.")
	}
	next, _ := update(t, base, kb.Revision{Missing: []string{"a"}}, echo)
	wantPublished(t, next, "Members pay nothing.", shipping, "The plan costs $5 a month.")

	replaced := pages("b", "# Brio\n\n"+returns+" "+shipping)
	replaced.Removed = []string{"a"}
	next, _ = update(t, base, replaced, echo)
	wantPublished(t, next, returns, shipping)
}

func TestLikePagesThatMoveTogether(t *testing.T) {
	const common = "## Returns\n\nReturns are free for members.\n\n## Post\n\nParcels leave within two days.\n\n## Size\n\n"
	base, _ := update(t, kb.Base{}, pages("a", common+"Oak desks are 90 cm wide.", "b", common+"Pine desks are 70 cm wide."), echo)
	move := pages("new/a", common+"Oak desks are 90 cm wide.", "new/b", common+"Pine desks are 70 cm wide.")
	move.Removed = []string{"a", "b"}
	next, report := update(t, base, move, echo)
	if len(report.Moved) != len(base.Pairs) || len(report.Added) > 0 || next.Pairs[0].Source != "new/a" {
		t.Errorf("%+v", report)
	}
}

func TestARewriteGoesStaleWithItsSubject(t *testing.T) {
	const text = "\n\nThe battery plays for 14 hours."
	base, _ := update(t, kb.Base{}, pages("a", "# K2"+text), always("How long does the battery play?"))
	base.Pairs[0].EditedAnswer = "The K2 plays for 14 hours."
	base, _ = update(t, base, pages("a", "# K3"+text), always(""))
	wantPublished(t, base)
}

func TestARejectionFollowsItsQuote(t *testing.T) {
	const text = "Returns are free for club members."
	base, _ := update(t, kb.Base{}, pages("a", text), always("Are returns free?"))
	base.Pairs[0].Status = kb.Rejected
	base, _ = update(t, base, pages("a", "", "b", "# Help\n\n"+text), always("Must I pay to send it back?"))
	wantPublished(t, base)

	base, _ = update(t, kb.Base{}, shop(2), echo)
	base.Pairs[1].Status = kb.Rejected // the warranty, which every product has
	revision := kb.Revision{Documents: shop(3).Documents[1:], Removed: []string{"k0"}}
	if _, report := update(t, base, revision, echo); len(report.Added) != 2 {
		t.Errorf("a new product got only %+v", report.Added)
	}
}

func TestARepeatTakesOverFromAStalePair(t *testing.T) {
	const text = "Returns are free for members."
	base, report := update(t, kb.Base{}, pages("a", "# Kelo\n\n"+text, "b", "# Brio\n\n"+text), always("Are returns free?"))
	if wantPublished(t, base, text); report.Repeats != 1 {
		t.Errorf("%d repeats", report.Repeats)
	}
	base, _ = update(t, base, pages("b", "# Brio\n\n"+text, "a", "# Kelo"), always("Are returns free?"))
	if wantPublished(t, base, text); base.Pairs[1].Source != "b" {
		t.Errorf("%+v", base.Pairs)
	}
}

func TestARepeatOnAPageThatComesBack(t *testing.T) {
	const returns, shipping = "Returns are free for members.", "Parcels leave within two days."
	base, _ := update(t, kb.Base{}, pages("a", returns, "b", returns+" "+shipping), echo)
	base, _ = update(t, base, pages("a", "", "b", ""), echo)
	base, _ = update(t, base, pages("b", returns+" "+shipping), echo)
	wantPublished(t, base, shipping, returns)
}

func TestLikeProductsKeepTheirOwnAnswers(t *testing.T) {
	const warranty = "\n\nThe warranty runs for 2 years."
	site := pages("a", "# oak desk"+warranty, "b", "# walnut desk"+warranty, "c", "# oak desk Pro"+warranty)
	base, _ := update(t, kb.Base{}, site, asker(func(p document.Passage, _ string) string {
		return "How long is the warranty of the " + p.Title + "?"
	}))
	if len(base.Pairs) != 3 {
		t.Errorf("%+v", base.Pairs)
	}

	const top = "The top is cut from solid %s and finished by hand with natural oil."
	base, report := update(t, kb.Base{}, pages("a", fmt.Sprintf(top, "oak"), "b", fmt.Sprintf(top, "walnut")), always("What is the top made of?"))
	if len(base.Pairs) != 2 || len(report.Conflicts) != 1 || len(report.Conflicts[0]) != 2 {
		t.Fatalf("%+v", report)
	}
	for _, base.Pairs[0].EditedQuestion = range []string{"What is the oak desk's top made of?", "Is the top made?"} {
		if _, report = update(t, base, kb.Revision{}, echo); len(report.Conflicts) > 0 {
			t.Errorf("a rewrite left %+v", report.Conflicts)
		}
	}
}

func TestARejectedPairDoesNotComeBack(t *testing.T) {
	const text = "Returns are free for club members."
	base, _ := update(t, kb.Base{}, pages("a", text), always("Are returns free?"))
	base.Pairs[0].Status = kb.Rejected
	reworded := asker(func(_ document.Passage, answer string) string {
		if strings.HasPrefix(answer, "Parcels") {
			return "When do parcels leave?"
		}
		return "Must I pay to send it back?"
	})
	for _, edited := range []string{text, "Returns are always free for club members."} {
		next, _ := update(t, base, pages("a", "Parcels leave within two days. "+edited), reworded)
		wantPublished(t, next, "Parcels leave within two days.")
	}
	for _, revision := range []kb.Revision{pages("b", text), pages("a", "Sending a parcel back costs nothing.")} {
		next, _ := update(t, base, revision, always("Are the returns free?"))
		wantPublished(t, next)
	}
}

func TestAPersonsWorkIsKept(t *testing.T) {
	const text = "## Returns\n\nReturns are free for members. Refunds take five working days."
	base, _ := update(t, kb.Base{}, pages("a", text), echo)
	base.Pairs[0].Answer = "Members pay nothing."
	base.Pairs[1].EditedAnswer, base.Pairs[1].Answer = "About a week.", "Refunds take five days."
	base.Pairs[1].Short = &kb.Phrase{Text: "five", Start: strings.Index(text, "five"), End: strings.Index(text, "five") + 4}
	base.Pairs = append(base.Pairs, kb.Pair{ID: "own", Question: "Who do I call?", Answer: "Call the shop.", Source: "a"})

	moved := "Welcome to the shop and its help.\n\n" + text
	base, _ = update(t, base, pages("a", moved), echo)
	wantPublished(t, base, "Members pay nothing.", "About a week.", "Call the shop.")
	if base.Pairs[1].Extra["typed_answer"] != "Refunds take five days." {
		t.Errorf("the words typed beside a rewrite were lost: %+v", base.Pairs[1])
	}
	if short := base.Pairs[1].Short; base.Pairs[0].Answer != "Returns are free for members." || moved[short.Start:short.End] != "five" {
		t.Errorf("%+v", base.Pairs)
	}
}

func TestAFailedPageIsTakenUpAgain(t *testing.T) {
	site := shop(3)
	base, _ := update(t, kb.Base{}, site, echo)
	for i := range site.Documents {
		site.Documents[i].Text = strings.Replace(site.Documents[i].Text, "hours.", "hours. Charging takes one night.", 1)
		site.Documents[i].Text = strings.Replace(site.Documents[i].Text, "2 years", "3 years", 1)
	}
	broken := errors.New("broken")
	failed, report, err := kb.Update(t.Context(), base, site, func(ctx context.Context, doc document.Document, p []document.Passage, e []kb.Pair) (_, _ []kb.Pair, _ error) {
		if doc.ID == "k1" {
			return nil, nil, broken
		}
		return echo(ctx, doc, p, e)
	})
	if !errors.Is(err, broken) || len(report.Added) != 4 || len(report.Stale) != 3 {
		t.Fatalf("%v: %+v", err, report)
	}
	if _, report = update(t, failed, site, echo); report.Asked != 2 || len(report.Added) != 2 {
		t.Errorf("%+v", report)
	}
}

func TestResumingGivesTheSameBase(t *testing.T) {
	site := shop(6)
	want, _ := update(t, kb.Base{}, site, echo)
	stopped, saves := site, 0
	stopped.Checkpoint = func(kb.Base) error {
		if saves++; saves == 2 {
			return errors.New("disk full")
		}
		return nil
	}
	partial, _, err := kb.Update(t.Context(), kb.Base{}, stopped, echo)
	got, report := update(t, partial, site, echo)
	if diff := cmp.Diff(want, got); err == nil || diff != "" || report.Asked != 12 {
		t.Error(err, report.Asked, diff)
	}
}

func TestUpdateRefuses(t *testing.T) {
	const text = "Returns are free for members."
	misquote := func(context.Context, document.Document, []document.Passage, []kb.Pair) (_, _ []kb.Pair, _ error) {
		return []kb.Pair{{Question: "Why?", Answer: "No.", End: 999}}, nil, nil
	}
	for want, revision := range map[string]kb.Revision{
		"has no ID":        pages("", text),
		"two documents":    pages("a", text, "a", text),
		"and removed":      {Documents: pages("a", text).Documents, Removed: []string{"a"}},
		"not the document": pages("a", text),
	} {
		if base, _, err := kb.Update(t.Context(), kb.Base{}, revision, misquote); !strings.Contains(fmt.Sprint(err), want) || len(base.Pairs) > 0 {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

// Whatever the edits, each sentence that is on the site is published, and no other.
func TestRandomEdits(t *testing.T) {
	blocks := []string{"## Basic", "## Pro", "The plan costs $5 a month.", "The plan costs $9 a month.",
		"Returns are free for members.", "Parcels leave within two days.", "Welcome to the shop and its help."}
	rapid.Check(t, func(t *rapid.T) {
		var base kb.Base
		for range 4 {
			text := rapid.SliceOfN(rapid.SampledFrom(blocks), 0, 6)
			a, b := strings.Join(text.Draw(t, "a"), "\n\n"), strings.Join(text.Draw(t, "b"), "\n\n")
			base, _ = update(t, base, pages("a", a, "b", b), echo)
			for _, sentence := range blocks[2:6] {
				published := slices.ContainsFunc(base.Pairs, func(p kb.Pair) bool { return !p.Stale && p.Answer == sentence })
				if published != strings.Contains(a+b, sentence) {
					t.Fatalf("%q published: %v, in %+v", sentence, published, base)
				}
			}
		}
	})
}

// A catalogue says one sentence in every section, and a new title changes them all.
func TestWorkGrowsInStepWithAPage(t *testing.T) {
	allocations := func(sections int) float64 {
		var text strings.Builder
		for i := range sections {
			fmt.Fprintf(&text, "\n\n## K%d\n\nThe warranty runs for 2 years.", i)
		}
		base, _ := update(t, kb.Base{}, pages("a", "# Speakers"+text.String()), echo)
		retitled := pages("a", "# Our Speakers"+text.String())
		return testing.AllocsPerRun(1, func() { update(t, base, retitled, always("")) })
	}
	if few, many := allocations(20), allocations(200); many > 15*few {
		t.Errorf("ten times the sections took %.0f times the allocations", many/few)
	}
}

func BenchmarkUpdateUnchanged(b *testing.B) {
	for _, n := range []int{100, 1000, 10000} {
		b.Run(fmt.Sprint(n, "pages"), func(b *testing.B) {
			site := shop(n)
			base, _, _ := kb.Update(b.Context(), kb.Base{}, site, echo)
			for b.Loop() {
				if _, report, err := kb.Update(b.Context(), base, site, echo); err != nil || report.Asked > 0 {
					b.Fatal(report.Asked, err)
				}
			}
		})
	}
}
