package quizdraft

import (
	"context"
	"math"

	"github.com/protege-qg/protege/document"
)

// A Reading is a draft, or a part of one, written out for a [Reviewer]. After a change to how
// readings are written, train the reviewer again.
type Reading struct {
	Item   string // a question; or a claim, with its gap or its change in brackets
	Topic  string
	Answer string // a question's key, or its quote with the key in brackets
}

// A Reviewer is a language model that reads drafts, where the check sees only their surface.
type Reviewer interface {
	// Review returns, for each reading, the log-odds that it is usable.
	Review(ctx context.Context, readings []Reading) ([]float64, error)
}

// What counts in a reviewed draft's log-odds, as fitted on pages that neither model learned from.
const (
	checkWeight  = 0.64
	reviewWeight = 0.31
	hintWeight   = 0.84
	reviewedBias = 0.25
)

// worthReading is the least chance, by the check, at which a reviewer is asked.
const worthReading = 0.5

// Reviewed returns the drafts to which the check and r together give at least that chance.
func (p *Page) Reviewed(ctx context.Context, r Reviewer, drafter Drafter, least float64) ([]Draft, error) {
	drafts := p.Likely(drafter, worthReading)
	if err := p.review(ctx, r, drafts); err != nil {
		return nil, err
	}
	kept := drafts[:0]
	for _, d := range drafts {
		worst := math.Inf(1)
		for _, reading := range d.Readings {
			worst = min(worst, p.reviews[reading])
		}
		if d.Chance = chance(checkWeight*d.checked + reviewWeight*worst + hintWeight*d.hint + reviewedBias); d.Chance >= least {
			kept = append(kept, d)
		}
	}
	return kept, nil
}

// review has r read what no earlier draft of the page has had read.
func (p *Page) review(ctx context.Context, r Reviewer, drafts []Draft) error {
	var unread []Reading
	for _, d := range drafts {
		for _, reading := range d.Readings {
			if _, ok := p.reviews[reading]; !ok {
				unread, p.reviews[reading] = append(unread, reading), math.Inf(-1)
			}
		}
	}
	if len(unread) == 0 {
		return nil
	}
	odds, err := r.Review(ctx, unread)
	for i := range odds {
		p.reviews[unread[i]] = odds[i]
	}
	return err
}

// bracketed returns text with inside, in brackets, in the place of span.
func bracketed(text string, span document.Span, inside string) string {
	return text[:span.Start] + " [" + inside + "] " + text[span.End:]
}

func marked(text string, span document.Span) string { return bracketed(text, span, span.Of(text)) }

// gapReading serves every draft that hides that part of a claim, so that it is read only once.
func gapReading(s sentence, span document.Span, topic string) Reading {
	return Reading{Item: "gap: " + marked(s.text, span), Topic: topic}
}

// read gives d the reading of its question with an answer.
func (d *Draft) read(answer string) { d.Readings = []Reading{{d.Question, d.Topic, answer}} }
