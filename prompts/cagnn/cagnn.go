// Package cagnn finds what in a passage is worth asking about, with the context-aware
// auto-encoded graph network of Dara et al. (2023). docs/cagnn.md lists the departures
// from the paper.
package cagnn

import (
	"context"
	"fmt"
	"slices"

	"github.com/protege-qg/protege/document"
	"github.com/protege-qg/protege/internal/gnn"
	weights "github.com/protege-qg/protege/internal/weights/cagnn"
	"github.com/protege-qg/protege/models"
	"github.com/protege-qg/protege/prompts"
)

// maxSentences bounds one graph, since co-attention takes time as their square.
const maxSentences = 40

// A Prompter is a learned [prompts.Prompter]. It is safe for concurrent use.
type Prompter struct{ model *gnn.Model }

// Open loads the network, and the encoder that gives it word vectors.
func Open(ctx context.Context, rt *models.Runtime) (*Prompter, error) {
	model, err := gnn.Open(ctx, rt, weights.Weights)
	if err != nil {
		return nil, fmt.Errorf("cagnn: %w", err)
	}
	return &Prompter{model}, nil
}

// Close frees the encoder before its runtime does. It is safe to repeat.
func (p *Prompter) Close() error { return p.model.Close() }

// Prompts proposes runs of whole sentences that each make one answer, in order and
// without overlap. A prompt's Score is the probability that a question would be
// written for exactly that run, and its Short is set when one phrase stands out.
// If the passage has no Sentences, its Text is split here.
func (p *Prompter) Prompts(ctx context.Context, passage document.Passage) ([]prompts.Prompt, error) {
	if len(passage.Sentences) == 0 {
		passage.Sentences = document.Sentences(passage.Text)
	}
	if err := checkSentences(passage); err != nil {
		return nil, err
	}
	var all []prompts.Prompt
	for sentences := range slices.Chunk(passage.Sentences, maxSentences) {
		part := passage
		part.Sentences = sentences
		g, scores, err := p.model.Score(ctx, part)
		if err != nil {
			return nil, fmt.Errorf("cagnn: %w", err)
		}
		if len(g.Words) == 0 {
			continue
		}
		found, err := scored{part, g, scores}.propose(ctx)
		if err != nil {
			return nil, fmt.Errorf("cagnn: %w", err)
		}
		all = append(all, found...)
	}
	return all, nil
}

func checkSentences(passage document.Passage) error {
	end := 0
	for i, s := range passage.Sentences {
		if s.Start < end || s.End < s.Start || s.End > len(passage.Text) {
			return fmt.Errorf("cagnn: sentence %d, bytes %d to %d, is out of order or outside the passage's %d bytes; "+
				"leave Sentences empty, or take passages from Document.Passages", i, s.Start, s.End, len(passage.Text))
		}
		end = s.End
	}
	return nil
}
