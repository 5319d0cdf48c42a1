package protege

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/protege-qg/protege/document"
	"github.com/protege-qg/protege/internal/printable"
	"github.com/protege-qg/protege/kb"
	"github.com/protege-qg/protege/metrics"
	"github.com/protege-qg/protege/selectkb"
)

// A Result is what came of one document.
type Result struct {
	Document document.Document
	Pairs    []kb.Pair          // in the order chosen
	Dropped  []selectkb.Dropped // every other candidate, with its reason
	Scores   metrics.Scores     // of the Pairs' questions
	Passages int                // how many were read
}

// Summary accounts for the result in a line, as in "2 pairs from 1 passage; dropped: 1 empty".
// With no pairs, it says why.
func (r Result) Summary() string {
	switch {
	case r.Passages == 0 && strings.TrimSpace(r.Document.Text) == "":
		return "no pairs: there is no text"
	case r.Passages == 0:
		return "no pairs: there is no prose to ask about, only such things as headings, menus or code"
	case len(r.Pairs)+len(r.Dropped) == 0:
		return "no pairs: found nothing to ask about in " + printable.Count(r.Passages, "passage")
	}
	summary := printable.Count(len(r.Pairs), "pair") + " from " + printable.Count(r.Passages, "passage")
	if len(r.Dropped) == 0 {
		return summary
	}
	counts := map[selectkb.Reason]int{}
	for _, d := range r.Dropped {
		counts[d.Reason]++
	}
	var reasons []string
	commonestFirst := func(a, b selectkb.Reason) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) }
	for _, reason := range slices.SortedFunc(maps.Keys(counts), commonestFirst) {
		reasons = append(reasons, fmt.Sprint(counts[reason], " ", reason))
	}
	return summary + "; dropped: " + strings.Join(reasons, ", ")
}

// An Event says that a stage has done more of a document.
type Event struct {
	Source      string        // the document's ID
	Stage       string        // "prompt", "generate" or "select"
	Done, Total int           // passages
	Took        time.Duration // by this part of the stage's work, with any wait for a thread
}

// report passes on an event for work that began at start.
func (p *Protege) report(ctx context.Context, e Event, start time.Time) {
	e.Took = time.Since(start)
	if p.observe != nil {
		p.observe(e)
	}
	if p.logger != nil {
		p.logger.DebugContext(ctx, "protege: "+e.Stage, "source", e.Source, "done", e.Done, "total", e.Total, "took", e.Took)
	}
}
