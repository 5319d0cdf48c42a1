// Package answerability estimates, with a small BERT, the probability that a pair is good:
// that its question is fluent, stands alone, is worth asking and is answered by its quote.
package answerability

import (
	"context"
	"math"

	"golang.org/x/sync/errgroup"

	"github.com/protege-qg/protege/internal/backend"
	"github.com/protege-qg/protege/internal/bert"
	"github.com/protege-qg/protege/internal/evidence"
	weights "github.com/protege-qg/protege/internal/weights/answerability"
	"github.com/protege-qg/protege/models"
	"github.com/protege-qg/protege/selectkb"
)

// Floor is the score below which [Model.Selector] returns no pair, unless a request sets its own.
const Floor = 0.5

// A Model scores pairs. It is safe for concurrent use, and closes with its runtime.
type Model struct {
	bert    *bert.MiniLM
	threads int
}

// Open loads the model, converting it on first use.
func Open(ctx context.Context, rt *models.Runtime) (*Model, error) {
	m, err := bert.OpenCrossEncoder(ctx, rt, weights.Adapter)
	if err != nil {
		return nil, err
	}
	return &Model{m, backend.Threads(rt)}, nil
}

// Close frees the model before its runtime does. It is safe to repeat.
func (m *Model) Close() error { return m.bert.Close() }

// Selector returns the default selector: [selectkb.Greedy], with m's scores as relevance.
func (m *Model) Selector() selectkb.Selector {
	return selectkb.Greedy{Relevance: m.Score, Floor: Floor}
}

// Score is a [selectkb.Relevance] function.
func (m *Model) Score(ctx context.Context, candidates []selectkb.Candidate) ([]float64, error) {
	scores := make([]float64, len(candidates))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(m.threads)
	for i, c := range candidates {
		group.Go(func() error {
			ids, types := evidence.Tokens(m.bert.Tokenizer, evidence.Pair{Question: c.Question, Answer: c.Answer, Title: c.Title, Heading: c.Heading})
			logits, err := m.bert.Encoder.Run(ctx, ids, types)
			if err == nil {
				scores[i] = 1 / (1 + math.Exp(-float64(logits[0])))
			}
			return err
		})
	}
	return scores, group.Wait()
}
