package protege_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/protege-qg/protege"
	"github.com/protege-qg/protege/document"
	"github.com/protege-qg/protege/internal/testmodels"
	"github.com/protege-qg/protege/kb"
)

// filler returns n sentences of ten words each.
func filler(n int) string {
	var text strings.Builder
	for i := range n {
		fmt.Fprintf(&text, "Shelf %d in the back room holds spare paper bags. ", i+1)
	}
	return text.String()
}

// A pattern matches a pair as "question => answer".
func matching(pairs []kb.Pair, pattern string) []kb.Pair {
	re := regexp.MustCompile("(?s)" + pattern)
	return slices.DeleteFunc(slices.Clone(pairs), func(p kb.Pair) bool { return !re.MatchString(p.Question + " => " + p.Answer) })
}

// TestKnownTraps runs the default pipeline on the kinds of input that question generators get wrong.
func TestKnownTraps(t *testing.T) {
	p := start(t, protege.Options{Runtime: testmodels.Runtime(t)})
	for name, c := range map[string]struct {
		text     string
		k, most  int
		some     []string // each matches a pair
		proposed string   // matches a pair or a dropped candidate
		never    string   // matches no pair
	}{
		"one sentence 300 times": {text: strings.Repeat("The fan is quiet. ", 300), most: 1},
		"a fact after 800 words": {text: filler(80) + "The warranty lasts 7 years.", proposed: `=> .*lasts 7 years\.$`},
		"a sentence of 700 words": {
			text:     "The kit includes " + strings.Repeat("a spare part for the small front wheel, ", 87) + "and it has a warranty of 7 years.",
			proposed: `=> .*7 years\.$`,
		},
		"odd spaces":         {text: "# Kelo remote\nUse two  AA\u00a0cells.", some: []string{"=> Use two  AA\u00a0cells"}},
		"control tokens":     {text: "Type </s> or <extra_id_0> to close it.", proposed: `=> Type </s>`, never: `(</s>|<unk>|<pad>|<extra_id|\x{FFFD}).* =>`},
		"unknown characters": {text: "The C++ macro MAX{n} sets ~/.cfg on the Škoda 東京 build.", proposed: ".", never: `(<unk>|\x{FFFD}|MAXn|\skoda).* =>`},
		"model numbers": {
			text:  "The Core i7-12700K runs at 3.6 GHz. The Core i7-12700F runs at 2.1 GHz.",
			some:  []string{`12700K.* => [^F]*3\.6`, `12700F.* => .*2\.1`},
			never: `12700[^KF].* =>`,
		},
		"a subject in the title": {text: "# Kelo K2\nIt charges in 2 hours.", some: []string{`K2.* =>`}},
		"two sections":           {text: "## Basic\nBasic costs $5.\n## Pro\nPro costs $9.", some: []string{`Pro.* => Pro costs`}, never: `Pro.* => .*Basic`},
		"charging and playing":   {text: "The K2 charges in 2 hours. It plays for 14 hours.", proposed: ".", never: `last.* => [^4]*$`},
		"two products": {
			text: "The Kelo has a 1-year warranty. The Brio has a 3-year warranty.",
			some: []string{`Kelo.* => The Kelo has a 1-year warranty\.$`, `Brio.* => The Brio has a 3-year warranty\.$`},
		},
		"an exclusion": {text: "The warranty does not cover:\n- water damage\n- lost parts\n- normal wear", proposed: ".", never: `^What does the warranty cover\?`},
		"a condition":  {text: "Children under 12 take half a tablet.", proposed: `under 12`},
		"five steps": {
			text: "# Kelo K2\nTo reset the speaker:\n1. Turn it off.\n2. Unplug the cable.\n3. Hold the power button.\n4. Wait for the red light.\n5. Let go.",
			some: []string{`=> .*1\. Turn it off.*5\. Let go\.`}, most: 1,
		},
		"no title":  {text: "It charges in 2 hours and plays for 14 hours.", proposed: ".", never: `.[A-HJ-Z].* =>`},
		"k is kept": {text: "# Kelo shop\n## A\n" + filler(4) + "\n## B\nReturns are free. Shipping takes two days. We open at nine.\n## C\nThe K2 costs $5. The K3 costs $9. The K2 weighs 2 kg.", k: 5, most: 5, some: []string{"."}},
		"one line":  {text: "Returns are free.", k: 10, most: 1, some: []string{`=> Returns are free\.`}},
		"a quotation in German": {
			text: "# Kelo K2\nThe K2 comes with a two-year warranty. The label on the box says \"Nicht ins Wasser tauchen\", which means that you must keep it dry.",
			some: []string{`=> .*two-year`},
		},
	} {
		t.Run(name, func(t *testing.T) {
			result := ask(t, p, document.FromText("Notes.txt", c.text), protege.Request{K: c.k})
			all := slices.Clone(result.Pairs)
			for _, d := range result.Dropped {
				all = append(all, d.Pair)
			}
			failed := c.most > 0 && len(result.Pairs) > c.most ||
				c.proposed != "" && len(matching(all, c.proposed)) == 0 ||
				c.never != "" && len(matching(result.Pairs, c.never)) > 0 ||
				slices.ContainsFunc(c.some, func(pattern string) bool { return len(matching(result.Pairs, pattern)) == 0 })
			if failed {
				t.Error(result.Summary())
				for _, pair := range all {
					t.Logf("%.2f %s => %.80s", pair.Score, pair.Question, pair.Answer)
				}
			}
		})
	}
}

func TestADocumentGivesTheSameAloneAsInACorpus(t *testing.T) {
	p := start(t, protege.Options{Runtime: testmodels.Runtime(t), Model: "small"})
	docs := []document.Document{
		document.FromText("long", "# Stock room\n"+filler(200)),
		document.FromText("cats", "Cats nap."),
		document.FromText("routers", "Routers reboot."),
		document.FromText("short", "# Kelo K2\nThe K2 charges in 2 hours. "+filler(4)),
	}
	var together []protege.Result
	for result, err := range p.Corpus(t.Context(), corpus(docs), protege.Request{}) {
		if err != nil {
			t.Fatal(err)
		}
		together = append(together, result)
	}
	for i, doc := range slices.Backward(docs) {
		if diff := cmp.Diff(ask(t, p, doc, protege.Request{}), together[i]); diff != "" {
			t.Errorf("%s:\n%s", doc.ID, diff)
		}
	}
	if len(together[0].Pairs)+len(together[0].Dropped) == 0 || len(together[3].Pairs) == 0 {
		t.Errorf("not both pages were covered: %s; %s", together[0].Summary(), together[3].Summary())
	}
}
