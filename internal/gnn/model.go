package gnn

import (
	"context"
	"fmt"
	"slices"

	"github.com/protege-qg/protege/document"
	"github.com/protege-qg/protege/internal/backend"
	"github.com/protege-qg/protege/internal/bert"
)

// A Model is the tuned encoder and the network that reads its states. It is safe for concurrent use.
type Model struct {
	runtime *backend.Runtime
	encoder *bert.MiniLM
	network *network
}

// Open loads a model from the safetensors file that training wrote, which holds
// both the encoder's adapter and the network.
func Open(ctx context.Context, rt *backend.Runtime, weights []byte) (*Model, error) {
	network, err := load(weights)
	if err != nil {
		return nil, err
	}
	encoder, err := bert.OpenTunedMiniLM(ctx, rt, "cagnn", weights)
	if err != nil {
		return nil, err
	}
	return &Model{rt, encoder, network}, nil
}

// Close frees the encoder before its runtime does. It is safe to repeat.
func (m *Model) Close() error { return m.encoder.Close() }

// Score returns the graph of a passage and its scores, which are empty if it has no words.
func (m *Model) Score(ctx context.Context, passage document.Passage) (g *Graph, scores Scores, err error) {
	if g = Build(m.encoder.Tokenizer, passage); len(g.Words) == 0 {
		return g, scores, nil
	}
	vectors, err := m.wordVectors(ctx, g)
	if err != nil {
		return nil, scores, fmt.Errorf("encoding the passage: %w", err)
	}
	err = backend.Compute(ctx, m.runtime, func() error {
		scores = m.network.score(g, vectors)
		return nil
	})
	return g, scores, err
}

// wordVectors returns, for each word, the mean state of its tokens.
func (m *Model) wordVectors(ctx context.Context, g *Graph) ([][]float32, error) {
	var states [][]float32
	for _, w := range g.windows {
		flat, err := m.encoder.Encoder.Run(ctx, w.ids, w.types)
		if err != nil {
			return nil, err
		}
		states = append(states, slices.Collect(slices.Chunk(flat, encoderWidth))[w.text.From:w.text.To]...)
	}
	vectors := make([][]float32, len(g.Words))
	for i, w := range g.Words {
		if vectors[i] = make([]float32, encoderWidth); w.tokens.Len() > 0 { // the tokenizer drops some characters
			vectors[i] = mean(states[w.tokens.From:w.tokens.To])
		}
	}
	return vectors, nil
}
