package t5

import (
	"context"
	"fmt"
	"slices"

	"github.com/protege-qg/protege/internal/attention"
	"github.com/protege-qg/protege/internal/backend"
	"github.com/protege-qg/protege/internal/onnx"
	"github.com/protege-qg/protege/internal/t5input"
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

// Encode reads a new lane's passage and prompts into the cache.
func (r *Runner) Encode(ctx context.Context, lane *Lane) error {
	return r.encoder.Hold(ctx, func(ctx context.Context) error {
		r.scratch.reset()
		p := pack(lane.input)
		inputs, err := r.encoderInputs(p)
		if err != nil {
			return err
		}
		slots := [2][]int32{contextSide: lane.context}
		for _, row := range lane.rows {
			slots[promptSide] = append(slots[promptSide], row.prompt...)
		}
		if err := r.fill(ctx, inputs, slots); err != nil {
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

// fill runs the encoder, and stores each side's keys and values in its slots.
func (r *Runner) fill(ctx context.Context, inputs []backend.Tensor, slots [2][]int32) error {
	var results []attention.Cache // by side, then by layer
	var outputs []backend.Tensor
	for _, s := range sides {
		for range r.depth {
			n := len(slots[s])
			c := attention.Cache{Keys: r.scratch.halves(n * r.inner()), Values: r.scratch.halves(n * r.inner())}
			results = append(results, c)
			outputs = append(outputs, backend.NewTensor(c.Keys, 1, n, r.inner()), backend.NewTensor(c.Values, 1, n, r.inner()))
		}
	}
	if err := r.encoder.RunHeld(ctx, inputs, outputs); err != nil {
		return err
	}
	for i, c := range results {
		r.cache.layers[i%r.depth].Store(slots[i/r.depth], c.Keys, c.Values)
	}
	return nil
}

// allowOwnTokens lets a lane's questions copy any word of its passage and prompts.
func (r *Runner) allowOwnTokens(lane *Lane, tokens []int32) error {
	lane.own = slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(tokens))), func(token int32) bool {
		_, listed := slices.BinarySearch(r.shortlist, token)
		return listed
	})
	lane.ownHead = make([]float32, len(lane.own)*r.width)
	return onnx.Lookup(r.head, lane.ownHead, lane.own)
}
