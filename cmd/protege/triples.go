package main

import (
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/protege-qg/protege"
	"github.com/protege-qg/protege/internal/printable"
	"github.com/protege-qg/protege/kb"
	"github.com/protege-qg/protege/triples"
)

type triplesCommand struct {
	Files    []string `arg:"" name:"file" help:"CSV tables, N-Triples or JSON Lines, gzipped or not; - is standard input."`
	K        int      `short:"k" default:"1" placeholder:"N" help:"The most questions for each answer (default: 1)."`
	Subject  string   `placeholder:"COLUMN" help:"The column that names a table's rows (default: Name, Product, Title or the like, else the first)."`
	Hops     int      `default:"1" placeholder:"1|2" help:"2 also asks about chains of two facts."`
	Floor    *float64 `placeholder:"X" help:"The least score that a pair may have, from 0 to 1 (default: 0.3)."`
	Wordings int      `placeholder:"N" help:"Give each pair up to N other wordings of its question."`
	Format   string   `default:"text" placeholder:"NAME" help:"text (the default), jsonl, csv, markdown, jsonld, doc2query or html."`
	Dropped  bool     `help:"List each dropped question and its reason on standard error."`
	modelFlags
}

// setsAtOnce fills the generator's batches, and still shows results as they come.
const setsAtOnce = 256

func (t *triplesCommand) Run(ctx context.Context, c *console) error {
	request := protege.Request{K: t.K, Floor: t.Floor, Wordings: t.Wordings}
	out, err := kb.NewWriter(c.out, t.Format)
	if err = errors.Join(err, request.Validate()); err != nil {
		return err
	}
	var sets []triples.Set
	for _, name := range t.Files {
		more, err := t.read(c, name)
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		sets = append(sets, more...)
	}
	p, err := t.open(ctx, c, protege.Options{})
	if err != nil {
		return err
	}
	defer p.Close()
	page := subjectWriter{out: out}
	done, pairs, unasked := 0, 0, 0
	for chunk := range slices.Chunk(sets, setsAtOnce) {
		results, err := p.AskFacts(ctx, chunk, request)
		if err != nil {
			return errors.Join(err, page.close())
		}
		for _, result := range results {
			if pairs += len(result.Pairs); len(result.Pairs) == 0 {
				unasked++
			}
			t.explain(c, result)
			if err := page.add(result); err != nil {
				return err
			}
		}
		done += len(chunk)
		c.notef("%s for %d of %s; %d had no good question", printable.Count(pairs, "pair"), done, printable.Count(len(sets), "answer"), unasked)
	}
	return page.close()
}

func (t *triplesCommand) read(c *console, name string) ([]triples.Set, error) {
	in := c.in
	if name != "-" {
		file, err := os.Open(name)
		if err != nil {
			return nil, errors.Unwrap(err) // the caller names the file
		}
		defer file.Close()
		in = file
	}
	if strings.HasSuffix(name, ".gz") {
		var err error
		if in, err = gzip.NewReader(in); err != nil {
			return nil, err
		}
	}
	sets, err := triples.Read(in, triples.Options{Source: name, Subject: t.Subject, Hops: t.Hops})
	if err == nil && len(sets) == 0 {
		err = errors.New("it holds no facts")
	}
	return sets, err
}

func (t *triplesCommand) explain(c *console, result protege.Result) {
	if !t.Dropped {
		return
	}
	c.notef("%s", printable.Line(result.Document.Text))
	for _, d := range result.Dropped {
		c.notef("  %s: %s", d.Reason, d.Question)
	}
}

// A subjectWriter writes the pairs of one subject together, as those of a page are.
type subjectWriter struct {
	out     *kb.Writer
	subject string
	pairs   []kb.Pair
}

func (w *subjectWriter) add(result protege.Result) (err error) {
	if result.Document.Title != w.subject {
		err, w.pairs = w.out.Write(w.pairs), nil
	}
	w.subject, w.pairs = result.Document.Title, append(w.pairs, result.Pairs...)
	return err
}

func (w *subjectWriter) close() error { return errors.Join(w.out.Write(w.pairs), w.out.Close()) }
