package wording

import (
	"context"
	"slices"
	"sync"

	"github.com/protege-qg/protege/generate"
	"github.com/protege-qg/protege/internal/backend"
	"github.com/protege-qg/protege/internal/bert"
	"github.com/protege-qg/protege/internal/tensors"
)

// floor is the least cosine of a wording and its question.
const floor = 0.8

// A Meaning compares questions by their all-MiniLM-L6-v2 embeddings. It loads the model when it is
// first needed, and is safe for concurrent use.
type Meaning struct {
	rt *backend.Runtime

	mu     sync.Mutex
	model  *bert.MiniLM
	closed bool
}

// NewMeaning returns a Meaning that runs on rt. With none, all questions are alike to it.
func NewMeaning(rt *backend.Runtime) *Meaning { return &Meaning{rt: rt} }

// Close frees the model, if it was loaded.
func (m *Meaning) Close() error {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.closed = true; m.model == nil {
		return nil
	}
	return m.model.Close()
}

func (m *Meaning) open(ctx context.Context) (_ *bert.MiniLM, err error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.closed {
		return nil, backend.ErrClosed
	}
	if m.model == nil {
		m.model, err = bert.OpenMiniLM(ctx, m.rt)
	}
	return m.model, err
}

// Embed returns a text's embedding, of length 1.
func (m *Meaning) Embed(ctx context.Context, text string) ([]float32, error) {
	if m.rt == nil {
		return []float32{1}, nil
	}
	model, err := m.open(ctx)
	if err != nil {
		return nil, err
	}
	return model.Embed(ctx, text)
}

// Top returns the indexes of up to k questions for one answer, chosen to differ; the first is
// questions[0]. With no reference to be relevant to, a question's merit is its mean cosine with all.
func (m *Meaning) Top(ctx context.Context, questions []string, k int) ([]int, error) {
	const weight = 6 // set on the development splits of WebQuestions and PathQuestions
	if k == 1 {
		return choose(questions, nil, k), nil
	}
	embeddings, merit := make([][]float32, len(questions)), make([]float64, len(questions))
	for i, question := range questions {
		var err error
		if embeddings[i], err = m.Embed(ctx, question); err != nil {
			return nil, err
		}
	}
	for i, a := range embeddings {
		for _, b := range embeddings {
			merit[i] += weight * float64(tensors.Dot(a, b)) / float64(len(embeddings))
		}
	}
	return choose(questions, merit, k), nil
}

// Best returns up to n of the candidates that keep a question's meaning, chosen to differ.
func (m *Meaning) Best(ctx context.Context, question string, candidates []generate.Question, n int) ([]string, error) {
	asked, err := m.Embed(ctx, question)
	if err != nil {
		return nil, err
	}
	texts := []string{question}
	for _, c := range candidates {
		if slices.Contains(texts, c.Text) || !Keeps(question, c.Text) {
			continue
		}
		said, err := m.Embed(ctx, c.Text)
		if err != nil {
			return nil, err
		}
		if tensors.Dot(asked, said) >= floor {
			texts = append(texts, c.Text)
		}
	}
	var best []string
	for _, i := range choose(texts, nil, 1+min(n, len(texts)))[1:] {
		best = append(best, texts[i])
	}
	return best, nil
}
