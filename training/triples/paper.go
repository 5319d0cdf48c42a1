package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/protege-qg/protege/internal/dataset"
	"github.com/protege-qg/protege/internal/facts"
	"github.com/protege-qg/protege/triples"
)

// An item is a set of facts with its reference question.
type item struct {
	triples.Set
	Question string
}

func (it item) write(out io.Writer) error {
	in := facts.Input(it.Set)
	return write(out, it.Source, in.Passage, in.Prompts[0].Answer, qa{Question: it.Question})
}

// readItems reads a data set of triples, leaving out the few rows that name no answer.
func readItems(path string) ([]item, error) {
	rows, err := dataset.Lines[json.RawMessage](path)
	if err != nil {
		return nil, err
	}
	var items []item
	for _, row := range rows {
		var asked struct {
			Question string
			Answers  []string
		}
		if err := json.Unmarshal(row, &asked); err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		sets, err := triples.Read(bytes.NewReader(row), triples.Options{})
		if err != nil {
			return nil, fmt.Errorf("%s: %.40s: %w", path, row, err)
		}
		if len(asked.Answers) > 0 {
			items = append(items, item{sets[0], plainQuotes.Replace(asked.Question)})
		}
	}
	return items, nil
}

// T5 has no token for the backquotes with which WebQuestions opens a quotation.
var plainQuotes = strings.NewReplacer("``", `"`, "''", `"`)

// lower returns the item in lower case, as the paper's questions are.
func (it item) lower() item {
	it.Triples, it.Question = slices.Clone(it.Triples), strings.ToLower(it.Question)
	for i, t := range it.Triples {
		it.Triples[i] = triples.Triple{Subject: strings.ToLower(t.Subject), Predicate: strings.ToLower(t.Predicate), Object: strings.ToLower(t.Object)}
	}
	return it
}

type paperCommand struct {
	Files []string `arg:"" help:"Data sets of triples and questions (.jsonl.gz)."`
}

func (c paperCommand) Run(out io.Writer) error {
	for _, file := range c.Files {
		items, err := readItems(file)
		if err != nil {
			return err
		}
		for _, it := range items {
			if err := it.lower().write(out); err != nil {
				return err
			}
		}
	}
	return nil
}
