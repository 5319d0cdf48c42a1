// Command answerability writes the answerability model's examples, with the tokenizer and
// the features that run in production. docs/training.md says how to use it.
package main

import (
	"bufio"
	"encoding/json"
	"os"
	"slices"

	"github.com/alecthomas/kong"

	"github.com/protege-qg/protege/internal/bert"
	"github.com/protege-qg/protege/internal/dataset"
	"github.com/protege-qg/protege/internal/evidence"
	"github.com/protege-qg/protege/kb"
	"github.com/protege-qg/protege/selectkb"
)

type command struct {
	Passages  []string `arg:"" type:"existingfile" help:"Files of passages."`
	Vocab     string   `required:"" type:"existingfile" help:"The cross-encoder's vocab.txt."`
	Pairs     string   `type:"existingfile" help:"Judged or graded pairs on them. Without it, their own questions are written, some with the wrong quote."`
	Calibrate bool     `help:"Keep only the pairs that would reach a selector, and add their features."`
}

// An example is a line of output. protege_training/answerability.py reads it.
type example struct {
	IDs      []int64            `json:"ids"`
	Types    []int64            `json:"types"`
	Marks    string             `json:"marks,omitempty"`
	Grades   []float64          `json:"grades,omitempty"`
	Page     string             `json:"page,omitempty"` // its pairs stay together in cross-validation
	Features map[string]float64 `json:"features,omitempty"`
}

func main() {
	var c command
	parsed := kong.Parse(&c, kong.Name("answerability"), kong.Description("Write the answerability model's examples to standard output."))
	parsed.FatalIfErrorf(c.run())
}

func (c command) run() error {
	tokenizer, err := bert.LoadTokenizer(c.Vocab)
	if err != nil {
		return err
	}
	passages, err := c.read()
	if err != nil {
		return err
	}
	out := bufio.NewWriter(os.Stdout)
	for _, p := range passages {
		for _, qa := range p.QAs {
			seen := evidence.Pair{
				Question: qa.Question, Answer: qa.Answers[0].Text, Title: p.Title, Heading: p.Heading,
				LogProb: qa.LogProb, Confidence: qa.Confidence,
			}
			e := example{Marks: qa.Marks, Grades: qa.Grades}
			e.IDs, e.Types = evidence.Tokens(tokenizer, seen)
			if c.Calibrate {
				if !screened(p, qa) {
					continue
				}
				e.Page, e.Features = p.Title, evidence.Features(seen)
			}
			if err := json.NewEncoder(out).Encode(e); err != nil {
				return err
			}
		}
	}
	return out.Flush()
}

func (c command) read() (passages []dataset.Passage, _ error) {
	for _, file := range c.Passages {
		more, err := dataset.Read(file)
		if err != nil {
			return nil, err
		}
		passages = slices.Concat(passages, more)
	}
	if c.Pairs == "" {
		return synthesize(passages), nil
	}
	return dataset.WithPairs(passages, c.Pairs)
}

// screened reports whether a pair would reach a selector.
func screened(p dataset.Passage, qa dataset.QA) bool {
	answer := qa.Answers[0]
	pair := kb.Pair{Question: qa.Question, Answer: answer.Text, Start: answer.Span.Start, End: answer.Span.End}
	kept, _ := selectkb.Screen([]selectkb.Candidate{{Pair: pair, Passage: &p.Passage}})
	return len(kept) > 0
}
