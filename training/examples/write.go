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
	baseline  string
	questions int // written so far
}

// write writes the examples of each passage.
func (w *writer) write(passages []dataset.Passage, s shares) error {
	for _, p := range passages {
		if err := w.passage(s.untitle(w.random, p), s); err != nil {
			return fmt.Errorf("passage %s: %w", p.ID, err)
		}
	}
	return nil
}

// passage draws prompts whatever the baseline, so that one seed gives every system the same data.
func (w *writer) passage(p dataset.Passage, s shares) (err error) {
	list := make([]prompts.Prompt, len(p.QAs))
	for i, qa := range p.QAs {
		list[i] = s.oracle(w.random, qa)
	}
	switch w.baseline {
	case "beam":
		clear(list)
	case "prompt":
		for i, prompt := range list {
			one := dataset.Passage{ID: p.ID, QAs: p.QAs[i : i+1]}
			if one.Passage, err = t5input.Join(p.Passage, prompt); err != nil {
				return err
			}
			if err := w.example(one, []prompts.Prompt{{}}); err != nil {
				return err
			}
		}
		return nil
	}
	return w.example(p, list)
}

func (w *writer) example(p dataset.Passage, list []prompts.Prompt) error {
	in, err := t5input.New(w.tokenizer, p.Passage, list)
	if err != nil {
		return err
	}
	e := example{ID: p.ID, Context: in.Context}
	for i, qa := range p.QAs {
		target, answer := unigram.IDs(w.tokenizer.Encode(qa.Question)), qa.Answers[0].Span
		e.Questions = append(e.Questions, question{in.Prompts[i], target, [2]int{answer.Start, answer.End}, qa.Marks})
	}
	w.questions += len(e.Questions)
	return json.NewEncoder(w.out).Encode(e)
}
