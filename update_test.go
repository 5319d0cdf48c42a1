package protege_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"strings"
	"testing"

	"github.com/protege-qg/protege"
	"github.com/protege-qg/protege/document"
	"github.com/protege-qg/protege/generate"
	"github.com/protege-qg/protege/kb"
	"github.com/protege-qg/protege/prompts"
	"github.com/protege-qg/protege/selectkb"
)

// asksThePrice asks what the subject of each passage's heading costs.
var asksThePrice = generate.Func(func(_ context.Context, inputs []generate.Input) ([][]generate.Question, error) {
	questions := make([][]generate.Question, len(inputs))
	for i, in := range inputs {
		questions[i] = []generate.Question{{Text: "How much does " + in.Passage.Heading + " cost?"}}
	}
	return questions, nil
})

func ExampleProtege_Update() {
	ctx := context.Background()
	p, err := protege.New(ctx, protege.Options{Prompter: prompts.Answers(), Generator: asksThePrice, Selector: selectkb.Greedy{}})
	if err != nil {
		log.Fatal(err)
	}
	defer p.Close()

	var base kb.Base // from your database
	for _, price := range []string{"$9", "$12"} {
		page := document.FromText("plans", "## Basic\nBasic costs $5 a month.\n## Pro\nPro costs "+price+" a month.")
		var report kb.Report
		base, report, err = p.Update(ctx, base, kb.Revision{Documents: []document.Document{page}}, protege.Request{})
		fmt.Println("asked about", report.Asked, "of", report.Passages, "passages; error:", err)
	}
	for _, pair := range base.Pairs {
		fmt.Println(pair.Question, pair.Answer, "stale:", pair.Stale)
	}
	// Unordered output:
	// asked about 2 of 2 passages; error: <nil>
	// asked about 1 of 2 passages; error: <nil>
	// How much does Basic cost? Basic costs $5 a month. stale: false
	// How much does Pro cost? Pro costs $9 a month. stale: true
	// How much does Pro cost? Pro costs $12 a month. stale: false
}

func TestUpdateCountsExistingPairsTowardsK(t *testing.T) {
	p := modelFree(t, protege.Options{Generator: asksThePrice})
	var base kb.Base
	text := ""
	for i, plan := range []string{"Basic", "Pro", "Team"} {
		text += fmt.Sprintf("## %s\n%[1]s costs $%d a month.\n", plan, 5+i)
		var err error
		base, _, err = p.Update(t.Context(), base, kb.Revision{Documents: []document.Document{document.FromText("plans", text)}}, protege.Request{K: 2})
		if err != nil || len(base.Pairs) != min(i+1, 2) {
			t.Fatalf("%d plans gave %+v, %v", i+1, base.Pairs, err)
		}
	}
}

func TestUpdateGoesOnPastAPageAndWithinMaxCalls(t *testing.T) {
	p := modelFree(t, protege.Options{Generator: asksThePrice, MaxCalls: 1})
	docs := []document.Document{document.FromText("de", strings.Repeat("Die Rückgabe ist für alle Kunden kostenlos und dauert nicht lange. ", 5))}
	for i := range 20 {
		docs = append(docs, document.FromText(fmt.Sprint(i), fmt.Sprintf("## K%d\nK%[1]d costs $5 a month.", i)))
	}
	base, _, err := p.Update(t.Context(), kb.Base{}, kb.Revision{Documents: docs}, protege.Request{})
	if !errors.Is(err, protege.ErrNotEnglish) || len(base.Pairs) != 20 {
		t.Errorf("%d pairs, and %v", len(base.Pairs), err)
	}
}
