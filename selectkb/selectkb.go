// Package selectkb picks, from a generator's candidates, the pairs that make a
// relevant and diverse knowledge base.
package selectkb

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/protege-qg/protege/document"
	"github.com/protege-qg/protege/generate/quiz"
	"github.com/protege-qg/protege/kb"
)

// A Candidate is a pair that has yet to be chosen, with the evidence about it.
type Candidate struct {
	kb.Pair
	Passage     *document.Passage // the passage that holds the answer
	LogProb     float64           // the generator's mean log-probability, or 0 if unknown
	Confidence  float64           // the generator's own estimate that the pair is good, or 0 if unknown
	PromptScore float64           // the prompter's belief in the answer, or 0 if unknown
	Unfinished  bool              // the generator was cut off
	Authored    bool              // the page itself asks the question
}

// A Request says what to select. Its zero value asks for every pair that is good and new.
type Request struct {
	K        int       // the most pairs to return; 0 sets no limit
	Eta      *float64  // η, the weight of diversity against relevance, in [0, 1]; nil is 0.5
	Floor    *float64  // the score below which no pair is returned, in [0, 1]; nil is the selector's own
	Existing []kb.Pair // pairs that the caller has already, and that are not to be repeated
	// Kind limits Ask to [quiz.Definition], [quiz.Explanation] or [quiz.Factoid] questions.
	// A Selector need not heed it, as it is given no others.
	Kind quiz.Type
	// Wordings is the most other ways to ask it that Ask gives each pair. A Selector ignores it.
	Wordings int
}

// Validate returns an error that names the first field out of range.
func (r Request) Validate() error {
	switch {
	case r.K < 0:
		return fmt.Errorf("selectkb: k is %d; give a positive number, or 0 for no limit", r.K)
	case r.Wordings < 0:
		return fmt.Errorf("selectkb: wordings is %d; give a positive number, or 0 for none", r.Wordings)
	case r.Eta != nil && outsideUnit(*r.Eta):
		return fmt.Errorf("selectkb: eta is %v; give a number from 0 to 1", *r.Eta)
	case r.Floor != nil && outsideUnit(*r.Floor):
		return fmt.Errorf("selectkb: the floor is %v; give a number from 0 to 1", *r.Floor)
	case !slices.Contains([]quiz.Type{"", quiz.Definition, quiz.Explanation, quiz.Factoid}, r.Kind):
		return fmt.Errorf("selectkb: the kind is %q; give definition, explanation or factoid, or make a quiz for the other types", r.Kind)
	}
	return nil
}

func outsideUnit(x float64) bool { return x < 0 || x > 1 || math.IsNaN(x) }

// A Reason says why a candidate was dropped.
type Reason string

// The reasons that [Screen] gives.
const (
	Empty        Reason = "empty"
	Unfinished   Reason = "unfinished"
	Garbled      Reason = "garbled" // a control token, or a name with characters missing
	Stutter      Reason = "repeats itself"
	Statement    Reason = "not a question"
	Invented     Reason = "name or number not in the passage"
	WrongSubject Reason = "quote is about something else"
	Inverted     Reason = "quote says the opposite"
	Dependent    Reason = "does not stand alone"
	NoAnswer     Reason = "quote gives no answer" // there is none, or it only asks or introduces
)

// OtherKind is the reason that Ask gives for a question that is not of [Request.Kind].
const OtherKind Reason = "another kind of question"

// GivesAway is the reason that AskFacts gives for a question that holds its own answer.
const GivesAway Reason = "gives its answer away"

// The reasons that [Greedy] gives.
const (
	LowScore Reason = "score under the floor"
	Repeat   Reason = "repeats a chosen pair"
	Exists   Reason = "repeats an existing pair"
	BeyondK  Reason = "not in the top k"
)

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
