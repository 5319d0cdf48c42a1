package kb

import (
	"context"
	"errors"
	"fmt"
	"maps"

	"github.com/protege-qg/protege/document"
)

// A Base is a knowledge base in memory. Its zero value is an empty one.
type Base struct {
	Pairs []Pair
	// Memos, by source, spare an update from asking again about passages that gave it
	// nothing new. Store them with the pairs; losing them costs time, but no pair.
	Memos map[string][]Memo
}

// A Memo records that a passage gave no pair, or gave some that were left out as repeats.
type Memo struct {
	Passage string   `json:"passage"`           // as [Pair.Passage]
	Repeats []string `json:"repeats,omitempty"` // the IDs of the pairs repeated; when one goes stale, the passage is asked about again
}

// A Revision is the present state of some or all of a site.
type Revision struct {
	// Documents are pages as they are now, each with an ID of its own. The pairs of
	// a page that is neither here nor in Removed are left as they are.
	Documents []document.Document
	// Removed holds the IDs of pages that no longer exist.
	Removed []string
	// Missing holds the IDs of pages that were not found, but may still exist. If one is among
	// Documents under a new ID, its pairs follow it. Otherwise they are left as they are.
	Missing []string
	// Checkpoint, if set, is called after each page that was asked about, with a base from
	// which a later update can resume. It must not keep or change it. An error ends the update.
	Checkpoint func(Base) error
}

// An AskFunc makes pairs for some passages of doc. Existing holds the page's pairs that are
// published or rejected. Repeats are any further pairs that it left out for repeating others.
// Its error should name the page. It is called from several goroutines at once.
type AskFunc func(ctx context.Context, doc document.Document, passages []document.Passage, existing []Pair) (pairs, repeats []Pair, err error)

// Update brings base up to date with a revision, and returns the result; base is not changed.
//
// It asks only about passages that are new or changed. A pair whose answer still stands keeps its
// ID and gets its new offsets; any other is marked stale, until its answer returns. No pair is
// ever dropped, and no new one repeats a published pair or rewords a rejected one.
//
// The result is valid even with an error, and should be stored: it holds the pages that were
// finished, and the next update takes up the rest. A page that fails does not stop the others.
func Update(ctx context.Context, base Base, revision Revision, ask AskFunc) (Base, Report, error) {
	if err := checkRevision(revision, ask); err != nil {
		return base, Report{}, err
	}
	u := newUpdate(base)
	u.remove(revision)
	pages := u.locate(ctx, revision.Documents)
	err := errors.Join(u.extend(ctx, u.changed(pages), ask, revision.Checkpoint), context.Cause(ctx))
	u.report.compare(base.Pairs, u.Pairs)
	return u.Base, u.report, err
}

func checkRevision(revision Revision, ask AskFunc) error {
	if ask == nil {
		return errors.New("kb: Update needs a function that makes pairs")
	}
	seen := map[string]bool{}
	for i, doc := range revision.Documents {
		if doc.ID == "" {
			return fmt.Errorf("kb: document %d has no ID; an update needs one to find its pairs", i)
		}
		if seen[doc.ID] {
			return fmt.Errorf("kb: two documents have the ID %q; give each its own", doc.ID)
		}
		seen[doc.ID] = true
	}
	for _, id := range revision.Removed {
		if seen[id] {
			return fmt.Errorf("kb: %q is both a document and removed; leave it out of one", id)
		}
	}
	return nil
}

type update struct {
	Base
	bySource map[string][]int // indexes into Pairs
	byID     map[string]int
	known    *known // built when first needed
	report   Report
}

func newUpdate(base Base) *update {
	u := &update{bySource: map[string][]int{}, byID: map[string]int{}}
	u.Memos = map[string][]Memo{}
	maps.Copy(u.Memos, base.Memos)
	for _, p := range base.Pairs {
		u.append(p)
	}
	return u
}

func (u *update) append(p Pair) {
	u.bySource[p.Source] = append(u.bySource[p.Source], len(u.Pairs))
	u.byID[p.ID] = len(u.Pairs)
	u.Pairs = append(u.Pairs, p)
}

// locate finds every pair in its page, or marks it stale. It is done for all pages before
// any is asked about, so that text that moved between pages is no repeat of itself.
func (u *update) locate(ctx context.Context, docs []document.Document) []*page {
	var pages []*page
	for _, doc := range docs {
		if ctx.Err() != nil {
			break
		}
		pg := newPage(doc)
		for _, i := range u.bySource[doc.ID] {
			if key, ok := pg.locate(&u.Pairs[i]); ok {
				pg.homes[i] = key
			}
		}
		u.report.Passages += len(pg.passages)
		pages = append(pages, pg)
	}
	return pages
}
