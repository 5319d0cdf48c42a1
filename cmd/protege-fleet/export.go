package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"

	"github.com/protege-qg/protege/cmd/protege-fleet/internal/queue"
	"github.com/protege-qg/protege/internal/printable"
	"github.com/protege-qg/protege/internal/repeat"
	"github.com/protege-qg/protege/kb"
)

type exportCommand struct {
	Format      string `default:"jsonl" placeholder:"NAME" help:"jsonl (the default), text, csv, markdown, jsonld, doc2query or html."`
	KeepRepeats bool   `help:"Keep pairs that repeat another page's. This takes no memory for each pair."`
}

func (e *exportCommand) Run(ctx context.Context, c *console, database address) error {
	buffer := bufio.NewWriter(c.out)
	out, err := kb.NewWriter(buffer, e.Format)
	if err != nil {
		return err
	}
	q, err := queue.Open(ctx, string(database), false)
	if err != nil {
		return err
	}
	defer q.Close()
	// Taken first, so that an export is never called whole for work that ended while it ran.
	status, err := q.Status(ctx)
	if err != nil {
		return err
	}

	// An FAQ is one list for visitors, in which a page's twin would only say it all again.
	filter := repeatFilter{kept: map[string][]int32{}, keepTwins: e.Format != "markdown" && e.Format != "jsonld"}
	var documents, pairs, repeats int
	err = q.Results(ctx, e.Format == "html", func(r queue.Result) error {
		kept := r.Pairs
		if !e.KeepRepeats {
			kept = filter.apply(r)
		}
		documents, pairs, repeats = documents+1, pairs+len(kept), repeats+len(r.Pairs)-len(kept)
		return out.Write(kept, r.Document)
	})
	if err := errors.Join(err, out.Close(), buffer.Flush()); err != nil {
		return err
	}
	c.notef("%s from %s; %s left out", printable.Count(pairs, "pair"), printable.Count(documents, "document"), printable.Count(repeats, "repeat"))
	if left := status.Running + status.Waiting; left+status.Failed > 0 {
		return fmt.Errorf("the export lacks %d unfinished and %d failed documents; see `protege-fleet status`", left, status.Failed)
	}
	return nil
}

// A repeatFilter leaves out the pairs that an earlier page has given.
// Twins, the sources of one page, are not repeats of each other.
type repeatFilter struct {
	seen      repeat.Set
	kept      map[string][]int32 // for each page, which of its pairs
	keepTwins bool
}

func (f *repeatFilter) apply(r queue.Result) (pairs []kb.Pair) {
	kept, twin := f.kept[r.Key]
	if twin && !f.keepTwins {
		return nil
	}
	if !twin {
		for i, p := range r.Pairs {
			if _, found := f.seen.Find(p.Question, p.Answer); !found {
				f.seen.Add(p.Question, p.Answer)
				kept = append(kept, int32(i))
			}
		}
		f.kept[r.Key] = kept
	}
	for _, i := range kept {
		pairs = append(pairs, r.Pairs[i])
	}
	return pairs
}
