package main

import (
	"context"
	"errors"
	"io"

	"github.com/protege-qg/protege"
	"github.com/protege-qg/protege/generate/quiz"
)

type quizCommand struct {
	Files  []string    `arg:"" name:"file" help:"Files, folders or URLs; - is standard input."`
	Types  []quiz.Type `placeholder:"TYPE" help:"Any of cloze, factoid, definition, explanation, multiple-choice, true-false and matching. The default is all."`
	K      int         `short:"k" placeholder:"N" help:"The most items of each type from one page. The default is no limit."`
	Seed   uint64      `placeholder:"N" help:"Another seed gives another order, and makes other statements false."`
	Format quiz.Format `default:"markdown" placeholder:"NAME" help:"markdown (the default), jsonl or gift."`
	modelFlags
	readFlags
}

func (q *quizCommand) Run(ctx context.Context, c *console) error {
	options := quiz.Options{Types: q.Types, K: q.K, Seed: q.Seed}
	if err := errors.Join(options.Check(), quiz.Write(io.Discard, q.Format, nil)); err != nil {
		return err
	}
	// A sentence serves for a cloze item even if its question came out badly.
	request := protege.Request{Floor: new(0.0)}
	var items []quiz.Item
	err := q.each(ctx, c, q.documents(ctx, c, q.Files), request, func(p *protege.Protege, result protege.Result) error {
		made, err := p.Quiz(ctx, result.Document, result.Pairs, options)
		if err != nil {
			return err
		}
		c.notef("%s: items: %d, on %s", result.Document.ID, len(made.Items), result.Summary())
		for _, u := range made.Unsupported {
			c.notef("  no %s: %s", u.Type, u.Reason)
		}
		items = append(items, made.Items...)
		return nil
	})
	// What the other pages gave is written even if one failed.
	if writeErr := quiz.Write(c.out, q.Format, items); writeErr != nil {
		return writeErr
	}
	return err
}
