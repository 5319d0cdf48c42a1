package t5

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/protege-qg/protege/internal/backend"
	"github.com/protege-qg/protege/internal/onnx"
	"github.com/protege-qg/protege/internal/t5input"
	"github.com/protege-qg/protege/internal/unigram"
)

func (s size) encoderPorts() (inputs, outputs []string) {
	inputs = []string{"tokens", "bias"}
	for _, side := range sides {
		inputs = append(inputs, side.String()+".rows", side.String()+".bias")
		for i := range s.depth {
			outputs = append(outputs, cacheName(side, i, "keys"), cacheName(side, i, "values"))
		}
	}
	return inputs, outputs
}

func cacheName(s side, layer int, part string) string { return fmt.Sprint(s, ".", layer, ".", part) }

// Encode reads a new lane's passage and prompts into its caches.
func (r *Runner) Encode(ctx context.Context, lane *Lane) error {
	if err := lane.allocate(); err != nil {
		return err
	}
	return r.encoder.Hold(ctx, func(ctx context.Context) error {
		r.scratch.reset()
		p := pack(lane.input)
		inputs, err := r.encoderInputs(p)
		if err != nil {
			return err
		}
		outputs := slices.Concat(lane.caches[contextSide].tensors(contextSide), lane.caches[promptSide].tensors(promptSide))
		if err := r.encoder.RunHeld(ctx, inputs, outputs); err != nil {
			return err
		}
		return r.allowOwnTokens(lane, p.tokens)
	})
}

// packed is an input as the encoder's graph takes it.
type packed struct {
	tokens        []int32    // the context, then each free-text prompt
	sequences     []int      // their lengths
	picks         [2][]int64 // which of the shared encoder's states each side takes
	promptLengths []int
}

func pack(in t5input.Input) packed {
	p := packed{tokens: slices.Clone(in.Context), sequences: []int{len(in.Context)}}
	pick := func(s side, start, end int) {
		for i := start; i < end; i++ {
			p.picks[s] = append(p.picks[s], int64(i))
		}
	}
	pick(contextSide, 0, len(in.Context))
	for _, prompt := range in.Prompts {
		switch {
		case len(prompt.IDs) > 0:
			pick(promptSide, len(p.tokens), len(p.tokens)+len(prompt.IDs))
			p.tokens, p.sequences = append(p.tokens, prompt.IDs...), append(p.sequences, len(prompt.IDs))
		case prompt.Len() > 0:
			pick(promptSide, prompt.Start, prompt.End)
		default:
			pick(promptSide, 0, 1) // attention needs a key, although MIXUP will ignore it
		}
		p.promptLengths = append(p.promptLengths, PromptTokens(prompt))
	}
	return p
}

func (r *Runner) encoderInputs(p packed) ([]backend.Tensor, error) {
	embedded := r.scratch.floats(len(p.tokens) * r.width)
	context, prompts := p.picks[contextSide], p.picks[promptSide]
	shared := r.bias(p.sequences, len(p.tokens))
	contextBias := shared
	if len(p.sequences) > 1 {
		contextBias = r.bias(p.sequences[:1], len(context))
	}
	return []backend.Tensor{
		backend.NewTensor(embedded, 1, len(p.tokens), r.width), shared,
		backend.NewTensor(context, len(context)), contextBias,
		backend.NewTensor(prompts, len(prompts)), r.bias(p.promptLengths, len(prompts)),
	}, onnx.Lookup(r.embeddings, embedded, p.tokens)
}

func (r *Runner) bias(lengths []int, total int) backend.Tensor {
	bias := r.scratch.floats(r.heads * total * total)
	r.positions.packed(bias, lengths, total)
	return backend.NewTensor(bias, 1, r.heads, total, total)
}

// allowOwnTokens lets a lane's questions copy any word of its passage and prompts. A word that
// opens a sentence or a heading is also needed in lower case, which has other tokens.
func (r *Runner) allowOwnTokens(lane *Lane, tokens []int32) (err error) {
	lower := unigram.IDs(r.Tokenizer.Encode(strings.ToLower(lane.input.Text)))
	lane.own = slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(append(lower, tokens...)))), func(token int32) bool {
		_, listed := slices.BinarySearch(r.shortlist, token)
		return listed
	})
	lane.ownHead, err = r.headOf(lane.own)
	return err
}
