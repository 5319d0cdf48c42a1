// Command examples writes the generator's training examples, with the tokenizer and the
// input code that run in production. docs/training.md says how to use it.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/protege-qg/protege/internal/unigram"
)

// ownShares are for files given without a mix. They keep every kind of prompt in practice.
var ownShares = shares{Keywords: 0.04, Entities: 0.04, NoPrompt: 0.02, Untitled: 0.12}

type command struct {
	Files     []string `arg:"" help:"Pages, FAQs (.csv), passages (.jsonl, .jsonl.gz) or mixes (.json)."`
	Tokenizer string   `required:"" type:"existingfile" help:"Flan-T5's tokenizer.json."`
	Data      string   `help:"The folder of the data sets that a mix names."`
	Plain     bool     `help:"For evaluation: keep every title, and prompt every question with its answer."`
	Baseline  string   `enum:",beam,prompt" default:"" help:"Write for one of the paper's baselines: beam has no prompts, and prompt joins each to its passage."`
	Seed      uint64   `help:"Seeds the choice of prompts."`
}

func main() {
	var c command
	parsed := kong.Parse(&c, kong.Name("examples"), kong.Description("Write training examples to standard output."))
	parsed.FatalIfErrorf(c.run(context.Background(), os.Stdout, os.Stderr))
}

func (c command) run(ctx context.Context, out, log io.Writer) error {
	data, err := os.ReadFile(c.Tokenizer)
	if err != nil {
		return err
	}
	tokenizer, err := unigram.Parse(data)
	if err != nil {
		return err
	}
	sources, err := c.sources(ctx)
	if err != nil {
		return err
	}
	w := writer{out: out, tokenizer: tokenizer, baseline: c.Baseline, random: rand.New(rand.NewPCG(c.Seed, 0))}
	for _, s := range sources {
		if c.Plain {
			s.shares = shares{}
		}
		chosen, err := s.choose(ctx)
		if err != nil {
			return err
		}
		before := w.questions
		for range max(1, s.Repeat) {
			if err := w.write(chosen, s.shares); err != nil {
				return err
			}
		}
		_, _ = fmt.Fprintf(log, "%s: %d questions on %d of %d passages\n", s.File, w.questions-before, len(chosen), len(s.passages))
	}
	if w.questions == 0 {
		return errors.New("found no question with a quoted answer; give an FAQ as CSV, or pages whose headings are questions")
	}
	return nil
}

// sources reads the files: each entry of each mix is a source, and all other files together are one.
func (c command) sources(ctx context.Context) ([]source, error) {
	var sources []source
	var own []string
	for _, file := range c.Files {
		if !strings.EqualFold(filepath.Ext(file), ".json") {
			own = append(own, file)
			continue
		}
		mix, err := readMix(file, c.Data)
		if err != nil {
			return nil, err
		}
		sources = append(sources, mix...)
	}
	if len(own) == 0 {
		return sources, nil
	}
	passages, err := readOwn(ctx, own)
	return append(sources, source{File: "your files", shares: ownShares, passages: passages}), err
}
