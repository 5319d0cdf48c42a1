package main

import (
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"

	"github.com/protege-qg/protege/internal/dataset"
	"github.com/protege-qg/protege/internal/t5input"
	"github.com/protege-qg/protege/internal/unigram"
	"github.com/protege-qg/protege/prompts"
)

// An example is a line of output. protege_training/examples.py reads it.
type example struct {
	ID        string     `json:"id"`
	Context   []int32    `json:"context"`
	Questions []question `json:"questions"`
}

type question struct {
	t5input.Prompt
	Target []int32 `json:"target"`
	Answer [2]int  `json:"answer"` // in bytes of the passage
	Marks  string  `json:"marks,omitempty"`
}

type writer struct {
	out       io.Writer
	tokenizer *unigram.Tokenizer
	random    *rand.Rand
	questions int // written so far
}

// write writes one example for each passage.
func (w *writer) write(passages []dataset.Passage, s shares) error {
	lines := json.NewEncoder(w.out)
	for _, p := range passages {
		e, err := w.example(s.untitle(w.random, p), s)
		if err != nil {
			return fmt.Errorf("passage %s: %w", p.ID, err)
		}
		if err := lines.Encode(e); err != nil {
			return err
		}
		w.questions += len(e.Questions)
	}
	return nil
}

func (w *writer) example(p dataset.Passage, s shares) (example, error) {
	list := make([]prompts.Prompt, len(p.QAs))
	for i, qa := range p.QAs {
		list[i] = s.oracle(w.random, qa)
	}
	in, err := t5input.New(w.tokenizer, p.Passage, list)
	if err != nil {
		return example{}, err
	}
	e := example{ID: p.ID, Context: in.Context}
	for i, qa := range p.QAs {
		target, answer := unigram.IDs(w.tokenizer.Encode(qa.Question)), qa.Answers[0].Span
		e.Questions = append(e.Questions, question{in.Prompts[i], target, [2]int{answer.Start, answer.End}, qa.Marks})
	}
	return e, nil
}
