// Package answerability estimates, with a small BERT, the probability that a pair is good:
// that its question is fluent, stands alone, is worth asking and is answered by its quote.
package answerability

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/protege-qg/protege/internal/backend"
	"github.com/protege-qg/protege/internal/bert"
	"github.com/protege-qg/protege/internal/evidence"
	weights "github.com/protege-qg/protege/internal/weights/answerability"
	"github.com/protege-qg/protege/models"
	"github.com/protege-qg/protege/selectkb"
)

// The default floor is highFloor, but falls as far as lowFloor to give a page fewPairs pairs:
// a long page can spare its doubtful ones, where a short one would be left with nothing.
const (
	highFloor = 0.75
	lowFloor  = 0.5
	fewPairs  = 5
)

// hopeless is the score under which even a page's own question gets no benefit of the doubt.
const hopeless = 0.3

// A Model scores pairs. It is safe for concurrent use.
type Model struct {
	bert    *bert.MiniLM
	weights map[string]map[string]float64 // by kind of generator, then by feature
	rt      *models.Runtime
}

// Open loads the model, converting it on first use.
func Open(ctx context.Context, rt *models.Runtime) (_ *Model, err error) {
	m := &Model{rt: rt}
	if err := json.Unmarshal(weights.Combiner, &m.weights); err != nil {
		return nil, fmt.Errorf("answerability: %w", err)
	}
	if m.bert, err = bert.OpenCrossEncoder(ctx, rt, "answerability", weights.Adapter); err != nil {
		return nil, err
	}
	return m, nil
}

// Close frees the model before its runtime does. It is safe to repeat.
func (m *Model) Close() error { return m.bert.Close() }

// Selector returns the default selector: [selectkb.Greedy], with m's scores as relevance.
// Unless a request sets a floor, it is 0.75, or as low as 0.5 on a page that would otherwise
// have fewer than five pairs.
func (m *Model) Selector() selectkb.Selector {
	return selectkb.Func(func(ctx context.Context, candidates []selectkb.Candidate, request selectkb.Request) (selectkb.Result, error) {
		if err := request.Validate(); err != nil {
			return selectkb.Result{}, err
		}
		scores, err := m.Score(ctx, candidates)
		if err != nil {
			return selectkb.Result{}, err
		}
		wanted := fewPairs
		for _, p := range request.Existing {
			if len(candidates) > 0 && p.Source == candidates[0].Source {
				wanted--
			}
		}
		scored := func(context.Context, []selectkb.Candidate) ([]float64, error) { return scores, nil }
		return selectkb.Greedy{Relevance: scored, Floor: floor(scores, wanted)}.Select(ctx, candidates, request)
	})
}

// floor returns the highest default floor that wanted scores reach.
func floor(scores []float64, wanted int) float64 {
	switch {
	case wanted <= 0:
		return highFloor
	case wanted > len(scores):
		return lowFloor
	}
	return min(max(slices.Sorted(slices.Values(scores))[len(scores)-wanted], lowFloor), highFloor)
}

// Score is a [selectkb.Relevance] function. A candidate's score depends on no other's. It is
// calibrated for candidates that have passed [selectkb.Screen].
func (m *Model) Score(ctx context.Context, candidates []selectkb.Candidate) ([]float64, error) {
	return backend.Map(ctx, m.rt, candidates, m.score)
}

func pairOf(c selectkb.Candidate) evidence.Pair {
	p := evidence.Pair{Question: c.Question, Answer: c.Answer, Title: c.Title, Heading: c.Heading, LogProb: c.LogProb, Confidence: c.Confidence}
	if c.Passage != nil {
		p.Title, p.Heading = c.Passage.Title, c.Passage.Heading
	}
	if math.IsNaN(p.LogProb) || p.LogProb > 0 {
		p.LogProb = 0
	}
	if !(p.Confidence > 0 && p.Confidence <= 1) {
		p.Confidence = 0
	}
	return p
}

func (m *Model) score(ctx context.Context, c selectkb.Candidate) (float64, error) {
	p := pairOf(c)
	logits, err := m.logits(ctx, p)
	if err != nil {
		return 0, err
	}
	features := evidence.Features(p)
	features["good"] = float64(logits[0])
	weights, sum := m.weights[evidence.Kind(p)], 0.0
	for _, name := range slices.Sorted(maps.Keys(features)) { // in one order, for one rounding
		sum += weights[name] * features[name]
	}
	score := 1 / (1 + math.Exp(-sum))
	// An author's own question is mostly good even where the model has doubts.
	if score > hopeless && c.Authored {
		score = max(score, highFloor)
	}
	return score, nil
}

// logits returns those of "good", and of the marks fluent, stands alone, passage answers,
// quote answers and worth asking.
func (m *Model) logits(ctx context.Context, p evidence.Pair) ([]float32, error) {
	ids, types := evidence.Tokens(m.bert.Tokenizer, p)
	return m.bert.Encoder.Run(ctx, ids, types)
}
