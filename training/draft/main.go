// Command draft writes the generator's raw questions on a file of passages, as pairs to be
// judged. docs/training.md says how to use it.
package main

import (
	"context"
	"encoding/json"
	"os"
	"slices"

	"github.com/alecthomas/kong"

	"github.com/protege-qg/protege/generate"
	"github.com/protege-qg/protege/internal/dataset"
	"github.com/protege-qg/protege/models"
	"github.com/protege-qg/protege/prompts"
	"github.com/protege-qg/protege/prompts/cagnn"
)

const passagesAtOnce = 100

type command struct {
	Passages string `arg:"" type:"existingfile" help:"A file of passages."`
	Model    string `default:"base" help:"base, small or an adapter."`
	Rules    bool   `help:"Prompt with prompts.Answers in place of the default."`
}

func main() {
	var c command
	parsed := kong.Parse(&c, kong.Name("draft"), kong.Description("Write pairs to standard output."))
	parsed.FatalIfErrorf(c.run(context.Background()))
}

func (c command) run(ctx context.Context) error {
	passages, err := dataset.Read(c.Passages)
	if err != nil {
		return err
	}
	rt, err := models.Open(ctx, models.Options{Download: true})
	if err != nil {
		return err
	}
	defer rt.Close()
	prompter := prompts.Answers()
	if !c.Rules {
		if prompter, err = cagnn.Open(ctx, rt); err != nil {
			return err
		}
	}
	generator, err := generate.Open(ctx, rt, generate.Options{Model: c.Model})
	if err != nil {
		return err
	}
	for some := range slices.Chunk(passages, passagesAtOnce) {
		if err := write(ctx, prompter, generator, some); err != nil {
			return err
		}
	}
	return nil
}

func write(ctx context.Context, prompter prompts.Prompter, generator generate.Generator, passages []dataset.Passage) (err error) {
	inputs := make([]generate.Input, len(passages))
	for i, p := range passages {
		inputs[i].Passage = p.Passage
		if inputs[i].Prompts, err = prompter.Prompts(ctx, p.Passage); err != nil {
			return err
		}
	}
	questions, err := generator.Generate(ctx, inputs)
	out := json.NewEncoder(os.Stdout)
	for i, own := range questions {
		for _, q := range own {
			answer := inputs[i].Prompts[q.Prompt].Answer
			pair := dataset.Pair{Passage: passages[i].ID, Answer: [2]int{answer.Start, answer.End}, Question: q.Text}
			pair.LogProb, pair.Confidence = q.LogProb, q.Confidence
			if err := out.Encode(pair); err != nil {
				return err
			}
		}
	}
	return err
}
