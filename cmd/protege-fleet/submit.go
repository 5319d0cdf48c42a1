package main

import (
	"context"
	"errors"
	"fmt"
	"hash/maphash"
	"iter"
	"strings"

	"github.com/protege-qg/protege"
	"github.com/protege-qg/protege/cmd/protege-fleet/internal/queue"
	"github.com/protege-qg/protege/document"
	"github.com/protege-qg/protege/document/read"
	"github.com/protege-qg/protege/document/read/pdf"
	"github.com/protege-qg/protege/internal/printable"
)

// The size of a transaction: few commits, yet no long wait for a SQLite worker.
const (
	batchDocuments = 200
	batchBytes     = 8 << 20
)

type submitCommand struct {
	Files []string `arg:"" name:"file" help:"Files, folders or URLs; - is standard input."`
	modelFlag
	K       int      `short:"k" placeholder:"N" help:"The most pairs for each document (default: all that are good and new)."`
	Eta     *float64 `placeholder:"X" help:"The weight of diversity against relevance, from 0 to 1 (default: 0.5)."`
	Floor   *float64 `placeholder:"X" help:"The least score that a pair may have, from 0 to 1."`
	Select  string   `placeholder:"CSS" help:"Read only these parts of an HTML page."`
	Exclude string   `placeholder:"CSS" help:"Leave out these parts of a page."`
}

func request(s queue.Settings) protege.Request {
	return protege.Request{K: s.K, Eta: s.Eta, Floor: s.Floor}
}

func (s *submitCommand) Run(ctx context.Context, c *console, database address) error {
	settings := queue.Settings{K: s.K, Eta: s.Eta, Floor: s.Floor}
	model, err := s.identify()
	if err := errors.Join(err, request(settings).Validate()); err != nil {
		return err
	}
	q, err := queue.Open(ctx, string(database), true)
	if err != nil {
		return err
	}
	defer q.Close()

	var counts queue.Submitted
	refused := 0
	docs := read.All(ctx, s.Files, read.Options{Select: s.Select, Exclude: s.Exclude, PDF: pdf.Read, Stdin: c.in})
	for batch := range batches(docs, func(err error) { refused++; c.notef("protege-fleet: %v", err) }) {
		if err = q.Submit(ctx, model, settings, batch, &counts); err != nil {
			err = fmt.Errorf("%w; run the same command again, which skips what is queued", err)
			break
		}
	}
	c.notef("%s", summary(counts))
	if err == nil && refused > 0 {
		return fmt.Errorf("%s could not be queued", printable.Count(refused, "document"))
	}
	return err
}

func summary(n queue.Submitted) string {
	text := printable.Count(n.Queued, "document") + " queued"
	for _, part := range []struct {
		n    int
		text string
	}{{n.Known, "with a text that is done or queued already"}, {n.Retried, "queued again after failing"}, {n.Replaced, "in place of an earlier version"}} {
		if part.n > 0 {
			text += fmt.Sprint("; ", part.n, " ", part.text)
		}
	}
	return text
}

// batches groups the documents that can be asked about, and hands the others' errors to refuse.
func batches(docs iter.Seq2[document.Document, error], refuse func(error)) iter.Seq[[]document.Document] {
	return func(yield func([]document.Document) bool) {
		var batch []document.Document
		bytes, seen := 0, sources{}
		for doc, err := range docs {
			if err == nil {
				err = seen.admit(doc)
			}
			if err != nil {
				refuse(err)
				continue
			}
			batch, bytes = append(batch, doc), bytes+len(doc.Text)
			if len(batch) == batchDocuments || bytes >= batchBytes {
				if !yield(batch) {
					return
				}
				batch, bytes = nil, 0
			}
		}
		if len(batch) > 0 {
			yield(batch)
		}
	}
}

// maxSource keeps a source within what PostgreSQL can index.
const maxSource = 2600

// sources holds a hash of the text of each source in one submission.
type sources map[string]uint64

var seed = maphash.MakeSeed()

func (seen sources) admit(doc document.Document) error {
	if len(doc.ID) > maxSource {
		return fmt.Errorf("%.60s...: its name is over %d bytes; submit it as JSON Lines with a shorter id", doc.ID, maxSource)
	}
	if strings.TrimSpace(doc.Text) == "" {
		return fmt.Errorf("%s: it is empty, or holds no text to ask about", doc.ID)
	}
	if err := doc.Check(); err != nil {
		return fmt.Errorf("%s: %w", doc.ID, err)
	}
	hash := maphash.String(seed, doc.Text)
	if before, ok := seen[doc.ID]; ok && before != hash {
		return fmt.Errorf("%s: an earlier document has this id and another text; give each its own", doc.ID)
	}
	seen[doc.ID] = hash
	return nil
}
