// Package selectkb picks, from a generator's candidates, the pairs that make a
// relevant and diverse knowledge base.
package selectkb

import (
	"context"

	"github.com/protege-qg/protege/document"
	"github.com/protege-qg/protege/kb"
)

// A Candidate is a pair that has yet to be chosen, with the evidence about it.
type Candidate struct {
	kb.Pair
	Passage     *document.Passage // the passage that holds the answer
	LogProb     float64           // the generator's mean log-probability, or 0 if unknown
	PromptScore float64           // the prompter's belief in the answer, or 0 if unknown
	Unfinished  bool              // the generator was cut off
}

// A Request says what to select. Its zero value asks for every pair that is good and new.
type Request struct {
	K        int       // the most pairs to return; 0 sets no limit
	Eta      *float64  // η, the weight of diversity against relevance, in [0, 1]; nil is 0.5
	Floor    *float64  // the score below which no pair is returned, in [0, 1]; nil is the selector's own
	Existing []kb.Pair // pairs that the caller has already, and that are not to be repeated
}

// A Reason says why a candidate was dropped.
type Reason string

// Dropped is a candidate that was not chosen.
type Dropped struct {
	kb.Pair
	Reason Reason `json:"reason"`
}

// A Result accounts for every candidate.
type Result struct {
	Pairs   []kb.Pair // in the order chosen
	Dropped []Dropped
}

// A Selector chooses among the candidates of one document. It may be called from
// several goroutines at once.
type Selector interface {
	Select(ctx context.Context, candidates []Candidate, request Request) (Result, error)
}

// Func adapts a function to a [Selector].
type Func func(ctx context.Context, candidates []Candidate, request Request) (Result, error)

// Select calls f.
func (f Func) Select(ctx context.Context, candidates []Candidate, request Request) (Result, error) {
	return f(ctx, candidates, request)
}
