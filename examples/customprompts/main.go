// Command customprompts asks only about what a shop cares for: sentences that give a price or a
// deadline, and the terms in its own dictionary.
//
//	go run ./examples/customprompts examples/kettle.md
package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"regexp"

	"github.com/protege-qg/protege"
	"github.com/protege-qg/protege/document"
	"github.com/protege-qg/protege/document/read"
	"github.com/protege-qg/protege/prompts"
)

var priceOrDeadline = regexp.MustCompile(`[$€£]\d|within \d+ days`)

// terms is a prompt strategy: it names the spans that questions should ask for.
func terms(_ context.Context, passage document.Passage) (list []prompts.Prompt, _ error) {
	for _, sentence := range passage.Sentences {
		if priceOrDeadline.MatchString(sentence.Of(passage.Text)) {
			list = append(list, prompts.Prompt{Answer: sentence, From: "terms"})
		}
	}
	return list, nil
}

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: customprompts FILE")
	}
	if err := run(context.Background(), os.Args[1]); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, path string) error {
	doc, err := read.File(path)
	if err != nil {
		return err
	}
	// Set ExtraPrompter instead, to keep the default's prompts too.
	prompter := prompts.Join(prompts.Func(terms), prompts.Entities([]string{"hold mode", "dishwasher"}))
	p, err := protege.New(ctx, protege.Options{Download: true, Prompter: prompter})
	if err != nil {
		return err
	}
	defer p.Close()

	result, err := p.Ask(ctx, doc, protege.Request{})
	if err != nil {
		return err
	}
	for _, pair := range result.Pairs {
		fmt.Printf("[%s] %s\n    %s\n", pair.Prompter, pair.Question, pair.Answer)
	}
	return nil
}
