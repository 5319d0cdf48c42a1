package main

import (
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"log"
	"os"
	"slices"

	"github.com/protege-qg/protege"
	"github.com/protege-qg/protege/document"
)

type generated struct{ Selected, Dropped []string }

// generate returns the questions for each passage, by its ID. A passage that Protege refuses has none.
func generate(ctx context.Context, pool []passage, model, cache string) (_ map[string]generated, err error) {
	questions := map[string]generated{}
	if data, err := os.ReadFile(cache); err == nil {
		if err := json.Unmarshal(data, &questions); err != nil {
			return nil, err
		}
	} else if !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	todo := slices.DeleteFunc(slices.Clone(pool), func(p passage) bool { _, ok := questions[p.ID]; return ok })
	if len(todo) == 0 {
		return questions, nil
	}
	err = ask(ctx, todo, model, questions)
	if cache != "" {
		data, jsonErr := json.Marshal(questions)
		err = errors.Join(err, jsonErr, os.WriteFile(cache, data, 0o600))
	}
	return questions, err
}

func ask(ctx context.Context, passages []passage, model string, questions map[string]generated) error {
	p, err := protege.New(ctx, protege.Options{Download: true, Model: model})
	if err != nil {
		return err
	}
	defer p.Close()
	docs := func(yield func(document.Document, error) bool) {
		for _, passage := range passages {
			doc := document.FromText(passage.ID, passage.Text)
			if doc.Title = passage.Title; !yield(doc, nil) {
				return
			}
		}
	}
	for result, err := range p.Corpus(ctx, docs, protege.Request{}) {
		if errors.Is(err, protege.ErrNotEnglish) || errors.Is(err, document.ErrNotText) {
			log.Print(err)
		} else if err != nil {
			return err
		}
		var g generated
		for _, pair := range result.Pairs {
			g.Selected = append(g.Selected, pair.Question)
		}
		for _, dropped := range result.Dropped {
			g.Dropped = append(g.Dropped, dropped.Question)
		}
		questions[result.Document.ID] = g
	}
	return nil
}
