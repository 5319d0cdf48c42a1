package protege_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"iter"
	"log/slog"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/protege-qg/protege"
	"github.com/protege-qg/protege/document"
	"github.com/protege-qg/protege/generate"
	"github.com/protege-qg/protege/prompts"
	"github.com/protege-qg/protege/selectkb"
)

// says is a generator that gives the same questions for every passage's first prompt.
func says(texts ...string) generate.Func {
	return func(_ context.Context, inputs []generate.Input) ([][]generate.Question, error) {
		questions := make([][]generate.Question, len(inputs))
		for i := range inputs {
			for _, text := range texts {
				questions[i] = append(questions[i], generate.Question{Text: text, Model: "canned"})
			}
		}
		return questions, nil
	}
}

func always(list ...prompts.Prompt) prompts.Func {
	return func(context.Context, document.Passage) ([]prompts.Prompt, error) { return list, nil }
}

// modelFree fills in stages that need no model, with a cache that has none to offer.
func modelFree(t *testing.T, options protege.Options) *protege.Protege {
	t.Helper()
	if options.Prompter == nil {
		options.Prompter = prompts.Windows(1)
	}
	if options.Generator == nil {
		options.Generator = says("Are returns free?")
	}
	options.Selector, options.Cache = selectkb.Greedy{}, t.TempDir()
	return start(t, options)
}

func start(t testing.TB, options protege.Options) *protege.Protege {
	t.Helper()
	p, err := protege.New(t.Context(), options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := p.Close(); err != nil {
			t.Error(err)
		}
	})
	return p
}

// ask also checks that every answer is the quote that its offsets name.
func ask(t testing.TB, p *protege.Protege, doc document.Document, request protege.Request) protege.Result {
	t.Helper()
	result, err := p.Ask(t.Context(), doc, request)
	if err != nil {
		t.Fatal(err)
	}
	for _, pair := range result.Pairs {
		if quote := doc.Text[pair.Start:pair.End]; quote != pair.Answer || quote == "" {
			t.Errorf("the answer %q is not the quote %q", pair.Answer, quote)
		}
	}
	return result
}

func corpus(docs []document.Document) iter.Seq2[document.Document, error] {
	return func(yield func(document.Document, error) bool) {
		for _, doc := range docs {
			if !yield(doc, nil) {
				return
			}
		}
	}
}

var returns = document.FromText("returns", "# Shop\n\nShipping takes two days. Returns are free.")

func TestAPairCarriesItsOrigin(t *testing.T) {
	var seen map[string]string
	p := modelFree(t, protege.Options{Prompter: prompts.Func(func(_ context.Context, passage document.Passage) ([]prompts.Prompt, error) {
		seen = passage.Meta
		return []prompts.Prompt{{Text: "returns", From: "mine"}}, nil
	})})
	a, b := returns, returns
	a.ID, a.Meta, b.ID = "a", map[string]string{"sku": "7"}, "b"
	other, pair := ask(t, p, b, protege.Request{}).Pairs[0], ask(t, p, a, protege.Request{}).Pairs[0]
	got := []string{pair.Source, other.Source, pair.Title, pair.Prompter, pair.Model, pair.Meta["sku"], seen["sku"], pair.Answer}
	if diff := cmp.Diff([]string{"a", "b", "Shop", "mine", "canned", "7", "7", "Returns are free."}, got); diff != "" {
		t.Error(diff)
	}
	if pair.ID == other.ID {
		t.Errorf("two sources share the ID %q", pair.ID)
	}
}

func TestAnExtraPrompterAddsToTheOther(t *testing.T) {
	var from []string
	p := modelFree(t, protege.Options{
		Prompter: always(prompts.Prompt{Text: "shipping", From: "first"}), ExtraPrompter: always(prompts.Prompt{Text: "returns", From: "extra"}),
		Generator: generate.Func(func(ctx context.Context, inputs []generate.Input) ([][]generate.Question, error) {
			for _, prompt := range inputs[0].Prompts {
				from = append(from, prompt.From)
			}
			return says()(ctx, inputs)
		}),
	})
	ask(t, p, returns, protege.Request{})
	if diff := cmp.Diff([]string{"first", "extra"}, from); diff != "" {
		t.Error(diff)
	}
}

func TestFaultyQuestionsAreDroppedAndCounted(t *testing.T) {
	p := modelFree(t, protege.Options{Generator: says("", "What is a a a a a", "Shipping is fast.", "How long does shipping take?")})
	result := ask(t, p, returns, protege.Request{K: 10})
	if len(result.Pairs) != 1 || len(result.Dropped) != 3 || !strings.HasPrefix(result.Summary(), "1 pair from 1 passage; dropped: ") {
		t.Errorf("got %s", result.Summary())
	}
	if dist1, _ := result.Scores.Get("dist1"); dist1 != 1 {
		t.Errorf("scores are %v", result.Scores)
	}
}

func TestAPageKeepsItsOwnQuestion(t *testing.T) {
	doc := document.FromText("faq", "# Shop\n\n## Is it free?\n\nYes. Parcels to Canada cost nothing.")
	pairs := ask(t, modelFree(t, protege.Options{Generator: says()}), doc, protege.Request{}).Pairs
	if len(pairs) != 1 || pairs[0].Question != "Is it free?" || pairs[0].Answer != "Yes. Parcels to Canada cost nothing." {
		t.Errorf("got %+v", pairs)
	}
}

func TestNothingToAskAboutHasAReason(t *testing.T) {
	p := modelFree(t, protege.Options{})
	for text, want := range map[string]string{
		"":                                     "no text",
		"```go\nfunc main() { run(1) }\n```\n": "no prose",
		"Home | Shop | About | Contact\n":      "no prose",
	} {
		if result := ask(t, p, document.FromText("page", text), protege.Request{}); len(result.Pairs) > 0 || !strings.Contains(result.Summary(), want) {
			t.Errorf("%q gave %s", text, result.Summary())
		}
	}
}

func TestAStagesFaultIsAnError(t *testing.T) {
	gives := func(questions [][]generate.Question, err error) generate.Func {
		return func(context.Context, []generate.Input) ([][]generate.Question, error) { return questions, err }
	}
	for want, options := range map[string]protege.Options{
		"out of ink":         {Generator: gives(nil, errors.New("out of ink"))},
		"0 lists":            {Generator: gives(nil, nil)},
		"answered prompt 9":  {Generator: gives([][]generate.Question{{{Prompt: 9}}}, nil)},
		"the span [0, 9999)": {Prompter: always(prompts.Prompt{Answer: document.Span{End: 9999}})},
		"panicked: oops":     {Prompter: prompts.Func(func(context.Context, document.Passage) ([]prompts.Prompt, error) { panic("oops") })},
	} {
		_, err := modelFree(t, options).Ask(t.Context(), returns, protege.Request{})
		if err == nil || !strings.HasPrefix(err.Error(), "returns: ") || !strings.Contains(err.Error(), want) {
			t.Errorf("got error %v, want one with %q", err, want)
		}
	}
}

func TestErrorsToBranchOn(t *testing.T) {
	p := modelFree(t, protege.Options{})
	german := document.FromText("de", "Der Wasserkocher fasst zwei Liter und schaltet sich nach dem Kochen von selbst aus. Sie können ihn zurückgeben.")
	if _, err := p.Ask(t.Context(), german, protege.Request{}); !errors.Is(err, protege.ErrNotEnglish) {
		t.Errorf("German gave %v", err)
	}
	if _, err := p.Ask(t.Context(), document.Document{Text: strings.Repeat("So long. ", 20<<20)}, protege.Request{}); !errors.Is(err, protege.ErrTooLarge) {
		t.Errorf("180 MB gave %v", err)
	}
	if err := errors.Join(p.Close(), p.Close()); err != nil {
		t.Error(err)
	}
	if _, err := p.Ask(t.Context(), returns, protege.Request{}); !errors.Is(err, protege.ErrClosed) {
		t.Errorf("a call after Close gave %v", err)
	}
	t.Setenv("HF_HOME", t.TempDir())
	t.Setenv("HF_HUB_CACHE", t.TempDir())
	if _, err := protege.New(t.Context(), protege.Options{Cache: t.TempDir()}); !errors.Is(err, protege.ErrModelMissing) {
		t.Errorf("an empty cache gave %v", err)
	}
}

func TestBadOptionsAreNamed(t *testing.T) {
	for want, options := range map[string]protege.Options{
		"Threads is -1":  {Threads: -1},
		"MaxCalls is -1": {MaxCalls: -1},
		"not both":       {Model: "small", Generator: says()},
	} {
		if _, err := protege.New(t.Context(), options); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got error %v, want one with %q", err, want)
		}
	}
}

func TestAWaitingCallIsLimitedAndEndedByClose(t *testing.T) {
	entered, ended := make(chan struct{}), make(chan error)
	p := modelFree(t, protege.Options{MaxCalls: 1, Generator: generate.Func(func(ctx context.Context, _ []generate.Input) ([][]generate.Question, error) {
		close(entered)
		<-ctx.Done()
		return nil, ctx.Err()
	})})
	go func() {
		_, err := p.Ask(t.Context(), returns, protege.Request{})
		ended <- err
	}()
	<-entered
	if _, err := p.Ask(t.Context(), returns, protege.Request{}); !errors.Is(err, protege.ErrBusy) {
		t.Errorf("a second call gave %v", err)
	}
	if err := errors.Join(p.Close(), <-ended); !errors.Is(err, protege.ErrClosed) {
		t.Errorf("the first call gave %v", err)
	}
}

func TestProgressIsObservedAndLogged(t *testing.T) {
	var events []string
	var log bytes.Buffer
	p := modelFree(t, protege.Options{
		Threads: 1,
		Observe: func(e protege.Event) { events = append(events, fmt.Sprintf("%s %d/%d", e.Stage, e.Done, e.Total)) },
		Logger:  slog.New(slog.NewTextHandler(&log, &slog.HandlerOptions{Level: slog.LevelDebug})),
	})
	ask(t, p, document.FromText("long", strings.Repeat("## Returns\n\nReturns are free.\n\n", 50)), protege.Request{})
	if diff := cmp.Diff([]string{"prompt 48/50", "generate 48/50", "prompt 50/50", "generate 50/50", "select 50/50"}, events); diff != "" {
		t.Error(diff)
	}
	if n := strings.Count(log.String(), "source=long"); n != len(events) {
		t.Errorf("logged %d events:\n%s", n, &log)
	}
}

func TestCorpusKeepsOrderAndGoesOnPastErrors(t *testing.T) {
	const n = 100
	read := 0
	docs := func(yield func(document.Document, error) bool) {
		for i := range n {
			read = i
			doc, err := returns, []error{nil, nil, errors.New("unreadable")}[read%3]
			if doc.ID = fmt.Sprint(read); !yield(doc, err) {
				return
			}
		}
	}
	p := modelFree(t, protege.Options{Threads: 2})
	var got, want []string
	for result, err := range p.Corpus(t.Context(), docs, protege.Request{}) {
		i := len(got)
		got = append(got, fmt.Sprint(result.Document.ID, " ", result.Passages == 1, err != nil))
		want = append(want, fmt.Sprint(i, " ", i%3 != 2, i%3 == 2))
	}
	if len(got) != n || !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
	for range p.Corpus(t.Context(), docs, protege.Request{}) {
		break
	}
	if read > 16 {
		t.Errorf("read %d documents for one result", read)
	}
}
