package selectkb

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/protege-qg/protege/internal/repeat"
	"github.com/protege-qg/protege/internal/words"
	"github.com/protege-qg/protege/kb"
)

const (
	defaultEta = 0.5

	// maxOpeningShare is the most of K that questions with one opening, such as "What is",
	// may take while there are others to choose.
	maxOpeningShare = 0.4
)

// A Relevance function scores each candidate in [0, 1]. The scores become the pairs' own.
type Relevance func(ctx context.Context, candidates []Candidate) ([]float64, error)

// Greedy is the [Selector] of PROTEGE (Puranik et al., 2023, section 2.3). It adds, one at
// a time, the pair that most raises
//
//	η·diversity(S) + (1 − η)·Σ relevance(q), q in S
//
// which is submodular, and so is brought within 1 − 1/e of its best (Nemhauser et al., 1978).
// Ties go to the earlier candidate. A pair's relevance is how far its score has come from the floor
// towards 1, so that it spans the same range as diversity, however high the floor is.
//
// Beyond the paper, it passes over a pair that is under the floor or repeats another, and puts
// off one whose opening words already have 40% of K. Its zero value is ready to use, and needs no model.
type Greedy struct {
	Relevance Relevance // nil keeps the Score that each candidate has
	Diversity Diversity // nil is [NGrams]
	Floor     float64   // for requests that set none
}

// Select chooses among candidates, which it leaves unchanged.
func (g Greedy) Select(ctx context.Context, candidates []Candidate, request Request) (Result, error) {
	if request.Floor == nil {
		request.Floor = &g.Floor
	}
	if request.Eta == nil {
		request.Eta = new(defaultEta)
	}
	if err := request.Validate(); err != nil {
		return Result{}, err
	}
	scores, err := g.scores(ctx, candidates)
	if err != nil {
		return Result{}, err
	}

	var low []Dropped
	pairs := make([]kb.Pair, 0, len(candidates))
	for i, c := range candidates {
		if c.Score = scores[i]; c.Score < *request.Floor {
			low = append(low, Dropped{c.Pair, LowScore})
		} else {
			pairs = append(pairs, c.Pair)
		}
	}
	result, err := choose(ctx, pairs, g.objective(pairs, request), request)
	if err != nil {
		return Result{}, err
	}
	result.Dropped = append(result.Dropped, low...)
	return result, nil
}

func (g Greedy) scores(ctx context.Context, candidates []Candidate) ([]float64, error) {
	if g.Relevance == nil {
		g.Relevance = ownScores
	}
	scores, err := g.Relevance(ctx, candidates)
	if err != nil {
		return nil, fmt.Errorf("selectkb: scoring: %w", err)
	}
	if len(scores) != len(candidates) {
		return nil, fmt.Errorf("selectkb: %d scores for %d candidates; Relevance must give one to each", len(scores), len(candidates))
	}
	if i := slices.IndexFunc(scores, outsideUnit); i >= 0 {
		return nil, fmt.Errorf("selectkb: %q has score %v; scale scores to [0, 1]", candidates[i].Question, scores[i])
	}
	return scores, nil
}

func ownScores(_ context.Context, candidates []Candidate) ([]float64, error) {
	scores := make([]float64, len(candidates))
	for i := range candidates {
		scores[i] = candidates[i].Score
	}
	return scores, nil
}

// objective builds equation 6 over pairs, with the request's existing pairs already covered.
func (g Greedy) objective(pairs []kb.Pair, request Request) Objective {
	if g.Diversity == nil {
		g.Diversity = NGrams
	}
	diversity := g.Diversity(slices.Concat(pairs, request.Existing))
	for i := range request.Existing {
		diversity.Add(len(pairs) + i)
	}
	relevance := make([]float64, len(pairs))
	for i, p := range pairs {
		if floor := *request.Floor; p.Score > floor {
			relevance[i] = (p.Score - floor) / (1 - floor)
		}
	}
	return blend{*request.Eta, diversity, relevance}
}

// blend weighs diversity against relevance.
type blend struct {
	eta       float64
	diversity Objective
	relevance []float64
}

func (b blend) Gain(i int) float64 { return b.eta*b.diversity.Gain(i) + (1-b.eta)*b.relevance[i] }
func (b blend) Add(i int)          { b.diversity.Add(i) }

// choose takes pairs in order of gain until it has K, and gives every other a reason.
func choose(ctx context.Context, pairs []kb.Pair, f Objective, request Request) (Result, error) {
	limit, perOpening := len(pairs), len(pairs)
	if request.K > 0 {
		limit, perOpening = request.K, max(2, int(maxOpeningShare*float64(request.K)))
	}
	var result Result
	seen, openings := newMemory(pairs, request.Existing), map[string]int{}
	reasons, waiting := make([]Reason, len(pairs)), make([]int, len(pairs))
	for i := range pairs {
		reasons[i], waiting[i] = BeyondK, i
	}
	for ; len(waiting) > 0 && len(result.Pairs) < limit; perOpening = limit {
		queue := newQueue(f, waiting)
		for waiting = nil; queue.Len() > 0 && len(result.Pairs) < limit; {
			if err := ctx.Err(); err != nil {
				return Result{}, err
			}
			i := queue.best()
			if openings[opening(pairs[i].Question)] >= perOpening {
				waiting = append(waiting, i)
			} else if reasons[i] = seen.admit(pairs[i]); reasons[i] == "" {
				f.Add(i)
				openings[opening(pairs[i].Question)]++
				result.Pairs = append(result.Pairs, pairs[i])
			}
		}
	}
	result.Dropped = slices.Grow(result.Dropped, len(pairs)-len(result.Pairs))
	for i, reason := range reasons {
		if reason != "" {
			result.Dropped = append(result.Dropped, Dropped{pairs[i], reason})
		}
	}
	return result, nil
}

// opening returns a question's first two words.
func opening(question string) string {
	first := words.Split(strings.ToLower(question))
	if len(first) < 2 {
		return ""
	}
	if word, _, ok := strings.Cut(strings.ReplaceAll(first[0].Text, "’", "'"), "'s"); ok {
		return word + " is"
	}
	return first[0].Text + " " + first[1].Text
}

// A memory holds the pairs that are not to be repeated. Within a page no question is listed
// twice; another page may ask the same of its own subject.
type memory struct{ chosen, thisPage, otherPages repeat.Set }

func newMemory(pairs, existing []kb.Pair) *memory {
	var m memory
	for _, p := range existing {
		if p.Source == "" || len(pairs) > 0 && p.Source == pairs[0].Source {
			m.thisPage.Add(p.Question, p.Answer)
		} else {
			m.otherPages.Add(p.Question, p.Answer)
		}
	}
	return &m
}

// admit remembers p if it is new, and otherwise says why it is not.
func (m *memory) admit(p kb.Pair) Reason {
	has := func(s *repeat.Set) bool {
		_, found := s.Find(p.Question, p.Answer)
		return found || s != &m.otherPages && s.Asked(p.Question, p.Answer)
	}
	switch {
	case has(&m.thisPage), has(&m.otherPages):
		return Exists
	case has(&m.chosen):
		return Repeat
	}
	m.chosen.Add(p.Question, p.Answer)
	return ""
}
