package main

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"strings"

	"github.com/protege-qg/protege"
	"github.com/protege-qg/protege/document"
	"github.com/protege-qg/protege/kb"
)

type askCommand struct {
	Files []string `arg:"" name:"file" help:"Files, folders or URLs; - is standard input."`
	selectionFlags
	Format  string `default:"text" placeholder:"NAME" help:"text (the default), jsonl, csv, markdown, jsonld, doc2query or html."`
	Dropped bool   `help:"List each dropped question and its reason on standard error."`
	modelFlags
	readFlags
}

func (a *askCommand) Run(ctx context.Context, c *console) (err error) {
	request, err := a.request()
	if err != nil {
		return err
	}
	out, err := kb.NewWriter(c.out, a.Format)
	if err != nil {
		return err
	}
	err = a.each(ctx, c, a.documents(ctx, c, a.Files), request, func(_ *protege.Protege, result protege.Result) error {
		c.notef("%s: %s", result.Document.ID, result.Summary())
		if a.Dropped {
			for _, d := range result.Dropped {
				c.notef("  %s: %s", d.Reason, d.Question)
			}
		}
		return out.Write(result.Pairs, result.Document)
	})
	if closeErr := out.Close(); closeErr != nil && (err == nil || errors.Is(err, errReported)) {
		return closeErr
	}
	return err
}

// each asks of every document and hands its result to use. A document that fails is reported,
// and the rest go on. No model is loaded until there is a document to use it on.
func (f modelFlags) each(ctx context.Context, c *console, docs iter.Seq2[document.Document, error], request protege.Request, use func(*protege.Protege, protege.Result) error) error {
	var outcome error
	fail := func(err error) {
		c.notef("protege: %v", err)
		outcome = errReported
	}
	next, stop := iter.Pull(readable(docs, fail))
	defer stop()
	first, ok := next()
	if !ok {
		return outcome
	}
	p, err := f.open(ctx, c, protege.Options{Observe: c.longDocuments})
	if err != nil {
		return err
	}
	defer p.Close()
	all := func(yield func(document.Document, error) bool) {
		for doc, ok := first, true; ok; doc, ok = next() {
			if !yield(doc, nil) {
				return
			}
		}
	}
	for result, err := range p.Corpus(ctx, all, request) {
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if err != nil {
			fail(err)
		} else if err := use(p.Protege, result); err != nil {
			return err
		}
	}
	return outcome
}

// readable yields the documents that have English text, and hands the others' errors to fail.
func readable(docs iter.Seq2[document.Document, error], fail func(error)) iter.Seq[document.Document] {
	return func(yield func(document.Document) bool) {
		for doc, err := range docs {
			if err != nil {
				fail(err)
			} else if strings.TrimSpace(doc.Text) == "" {
				fail(fmt.Errorf("%s: it is empty, or holds no text to ask about", doc.ID))
			} else if err := doc.Check(); err != nil {
				fail(fmt.Errorf("%s: %w", doc.ID, err))
			} else if !yield(doc) {
				return
			}
		}
	}
}
