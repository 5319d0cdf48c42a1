// Command sample writes the default pipeline's pairs on whole pages as JSON Lines, each with the
// passage that a judge needs. docs/quality.md gives the method.
package main

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"log"
	"os"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/protege-qg/protege"
	"github.com/protege-qg/protege/document"
	"github.com/protege-qg/protege/document/read"
	"github.com/protege-qg/protege/generate"
	"github.com/protege-qg/protege/kb"
	"github.com/protege-qg/protege/models"
	"github.com/protege-qg/protege/prompts"
)

type sample struct {
	Files []string `arg:"" help:"Pages."`
	Model string   `default:"base" help:"base, small or an adapter."`
	Rules bool     `help:"Prompt with prompts.Answers in place of the default."`
}

type record struct {
	kb.Pair
	Context string `json:"context"`
	K       int    `json:"k"`     // of the request that returned it
	Words   int    `json:"words"` // on the page
}

func main() {
	var s sample
	kong.Parse(&s)
	if err := s.run(context.Background()); err != nil {
		log.Fatal(err)
	}
}

func (s sample) run(ctx context.Context) error {
	rt, err := models.Open(ctx, models.Options{Download: true})
	if err != nil {
		return err
	}
	defer rt.Close()
	model, err := generate.Open(ctx, rt, generate.Options{Model: s.Model})
	if err != nil {
		return err
	}
	defer model.Close()
	options := protege.Options{Runtime: rt, Generator: remembering(model)}
	if s.Rules {
		options.Prompter = prompts.Answers()
	}
	p, err := protege.New(ctx, options)
	if err != nil {
		return err
	}
	defer p.Close()
	for doc, err := range read.All(ctx, s.Files, read.Options{}) {
		if err != nil {
			return err
		}
		if err := cmp.Or(write(ctx, p, doc, 10), write(ctx, p, doc, 0)); err != nil {
			return err
		}
	}
	return nil
}

// remembering spares the second request for a page its generation. It is for one caller at a time.
func remembering(model generate.Generator) generate.Func {
	known := map[string][][]generate.Question{}
	return func(ctx context.Context, inputs []generate.Input) (_ [][]generate.Question, err error) {
		key := fmt.Sprint(inputs[0].Passage.Source, " ", inputs[0].Passage.Offset)
		if known[key] == nil {
			known[key], err = model.Generate(ctx, inputs)
		}
		return known[key], err
	}
}

func write(ctx context.Context, p *protege.Protege, doc document.Document, k int) error {
	result, err := p.Ask(ctx, doc, protege.Request{K: k})
	if err != nil {
		return err
	}
	log.Printf("%s, %d words, k = %d: %s", doc.ID, len(strings.Fields(doc.Text)), k, result.Summary())
	passages := doc.Passages()
	for _, pair := range result.Pairs {
		i := slices.IndexFunc(passages, func(p document.Passage) bool { return pair.Start < p.Offset+len(p.Text) })
		if err := json.NewEncoder(os.Stdout).Encode(record{pair, passages[i].Text, k, len(strings.Fields(doc.Text))}); err != nil {
			return err
		}
	}
	return nil
}
