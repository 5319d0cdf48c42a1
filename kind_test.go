package protege_test

import (
	"context"
	"fmt"

	"github.com/protege-qg/protege"
	"github.com/protege-qg/protege/document"
	"github.com/protege-qg/protege/generate"
	"github.com/protege-qg/protege/generate/quiz"
	"github.com/protege-qg/protege/prompts"
	"github.com/protege-qg/protege/selectkb"
)

func ExampleProtege_Ask_onlyDefinitions() {
	fixed := generate.Func(func(context.Context, []generate.Input) ([][]generate.Question, error) {
		return [][]generate.Question{{{Prompt: 0, Text: "What is a mesh?"}, {Prompt: 1, Text: "How much does a mesh cost?"}}}, nil
	})
	ctx, floor := context.Background(), 0.0
	p, err := protege.New(ctx, protege.Options{Prompter: prompts.Answers(), Generator: fixed, Selector: selectkb.Greedy{}})
	if err != nil {
		panic(err)
	}
	defer p.Close()

	doc := document.FromText("mesh", "A mesh is a network that has several routers. A mesh costs about $200.")
	result, err := p.Ask(ctx, doc, protege.Request{Kind: quiz.Definition, Floor: &floor})
	if err != nil {
		panic(err)
	}
	fmt.Println(result.Pairs[0].Question)
	fmt.Println(result.Summary())
	// Output:
	// What is a mesh?
	// 1 pair from 1 passage; dropped: 1 another kind of question
}
