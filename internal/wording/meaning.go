package wording

import (
	"context"
	"slices"
	"strings"

	"github.com/protege-qg/protege/generate"
	"github.com/protege-qg/protege/internal/backend"
	"github.com/protege-qg/protege/internal/bert"
	"github.com/protege-qg/protege/internal/tensors"
)

// These were set on the development split of webfaq.
const (
	floor     = 0.88 // the least cosine of a wording and its question
	termFloor = 0.4  // the least cosine of a word and the one that replaces it
)

// A Meaning compares questions by their all-MiniLM-L6-v2 embeddings. It loads the model when it is
// first needed, and is safe for concurrent use.
type Meaning struct {
	*bert.Lazy
	rt *backend.Runtime
}

// NewMeaning returns a Meaning that runs on rt. With none, all questions are alike to it.
func NewMeaning(rt *backend.Runtime) *Meaning {
	return &Meaning{bert.NewLazy(func(ctx context.Context) (*bert.MiniLM, error) { return bert.OpenMiniLM(ctx, rt) }), rt}
}

// Embed returns a text's embedding, of length 1.
func (m *Meaning) Embed(ctx context.Context, text string) ([]float32, error) {
	if m.rt == nil {
		return []float32{1}, nil
	}
	model, err := m.Open(ctx)
	if err != nil {
		return nil, err
	}
	return model.Embed(ctx, text)
}

func (m *Meaning) embedAll(ctx context.Context, texts []string) (embeddings [][]float32, err error) {
	embeddings = make([][]float32, len(texts))
	for i, text := range texts {
		if embeddings[i], err = m.Embed(ctx, text); err != nil {
			return nil, err
		}
	}
	return embeddings, nil
}

// Top returns the indexes of up to k questions for one answer, chosen to differ; the first is
// questions[0]. With no reference to be relevant to, a question's merit is its mean cosine with all.
func (m *Meaning) Top(ctx context.Context, questions []string, k int) ([]int, error) {
	const weight = 6 // set on the development splits of WebQuestions and PathQuestions
	if k == 1 {
		return choose(questions, nil, k), nil
	}
	embeddings, err := m.embedAll(ctx, questions)
	if err != nil {
		return nil, err
	}
	merit := make([]float64, len(questions))
	for i, a := range embeddings {
		for _, b := range embeddings {
			merit[i] += weight * float64(tensors.Dot(a, b)) / float64(len(embeddings))
		}
	}
	return choose(questions, merit, k), nil
}

// Best returns up to n of the candidates that keep a question's meaning, chosen to differ and to
// be likely.
func (m *Meaning) Best(ctx context.Context, question string, candidates []generate.Question, n int) ([]string, error) {
	asked, err := m.Embed(ctx, question)
	if err != nil {
		return nil, err
	}
	texts, merit := []string{question}, []float64{0}
	for _, c := range candidates {
		repeats := slices.ContainsFunc(texts, func(text string) bool { return Same(text, c.Text) })
		if repeats || !likely(c) || !Keeps(question, c.Text) {
			continue
		}
		said, err := m.Embed(ctx, c.Text)
		if err != nil {
			return nil, err
		}
		kept, err := m.keepsTerms(ctx, question, c.Text)
		if err != nil {
			return nil, err
		}
		if kept && tensors.Dot(asked, said) >= floor {
			texts, merit = append(texts, c.Text), append(merit, c.LogProb)
		}
	}
	var best []string
	for _, i := range choose(texts, merit, 1+min(n, len(texts)))[1:] {
		best = append(best, texts[i])
	}
	return best, nil
}

// likely reports whether the generator was sure enough of a wording, for the rest are often garbled.
// A short one copies fewer tokens, which lowers its mean.
func likely(wording generate.Question) bool {
	const least, leastIfShort, short = -0.42, -0.5, 7
	return wording.LogProb >= least || wording.LogProb >= leastIfShort && len(strings.Fields(wording.Text)) <= short
}
