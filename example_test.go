package protege_test

import (
	"context"
	"fmt"
	"log"

	"github.com/protege-qg/protege"
	"github.com/protege-qg/protege/document"
	"github.com/protege-qg/protege/generate"
	"github.com/protege-qg/protege/prompts"
	"github.com/protege-qg/protege/selectkb"
)

func Example() {
	ctx := context.Background()
	p, err := protege.New(ctx, protege.Options{Download: true})
	if err != nil {
		log.Fatal(err)
	}
	defer p.Close()

	doc := document.FromText("brio-g2", "# Brio G2 kettle\nDescale the kettle once a month.")
	result, _ := p.Ask(ctx, doc, protege.Request{K: 10})
	for _, pair := range result.Pairs {
		fmt.Println(pair.Question)
		fmt.Println(doc.Text[pair.Start:pair.End])
	}
	// Output:
	// How often should I descale the Brio G2 kettle?
	// Descale the kettle once a month.
}

// With these three stages replaced, no model is loaded, which suits a handler's tests.
func ExampleNew_withoutModels() {
	canned := generate.Func(func(context.Context, []generate.Input) ([][]generate.Question, error) {
		return [][]generate.Question{{{Text: "Are returns free?"}, {Text: "Returns are free."}}}, nil
	})
	ctx := context.Background()
	p, err := protege.New(ctx, protege.Options{Prompter: prompts.Windows(1), Generator: canned, Selector: selectkb.Greedy{}})
	if err != nil {
		log.Fatal(err)
	}
	defer p.Close()

	result, _ := p.Ask(ctx, document.FromText("returns", "Returns are free."), protege.Request{})
	fmt.Println(result.Pairs[0].Question, result.Pairs[0].Answer)
	fmt.Println(result.Summary())
	// Output:
	// Are returns free? Returns are free.
	// 1 pair from 1 passage; dropped: 1 not a question
}
