package t5

import (
	"context"
	"slices"

	"github.com/protege-qg/protege/internal/backend"
	"github.com/protege-qg/protege/internal/t5input"
	"github.com/protege-qg/protege/internal/unigram"
)

func (s size) encoderPorts() (inputs, outputs []string) {
	inputs = []string{"tokens", "bias"}
	for _, side := range sides {
		inputs = append(inputs, side.String()+".rows", side.String()+".bias")
		outputs = append(outputs, s.cacheNames(side.String())...)
	}
	return inputs, outputs
}

func (s size) cacheNames(owner string) (names []string) {
	for i := range s.depth {
		names = append(names, cacheName(owner, i, key), cacheName(owner, i, value))
	}
	return names
}

// Add encodes a passage and its prompts into a new lane. The input must be within the
// package's limits, and [Batch.Fits] must allow it.
func (b *Batch) Add(ctx context.Context, in t5input.Input) (*Lane, error) {
	p := pack(in)
	lane := &Lane{shortlist: b.shortlist, rows: p.rows, Confidence: make([]float64, len(p.rows)), past: make([][]float32, 2*b.depth)}
	for _, s := range sides {
		lane.lengths[s] = len(p.picks[s])
	}
	var index int
	index, lane.offset = b.gap(lane.lengths[contextSide] + lane.lengths[promptSide])

	b.scratch.reset()
	embedded := b.scratch.take(len(p.tokens) * b.width)
	if err := b.embeddings.read(embedded, p.tokens); err != nil {
		return nil, err
	}
	shared := b.bias(p.sequences, len(p.tokens))
	contextBias := shared
	if len(p.sequences) > 1 {
		contextBias = b.bias(p.sequences[:1], lane.lengths[contextSide])
	}
	inputs := []backend.Tensor{
		backend.NewTensor(embedded, 1, len(p.tokens), b.width), shared,
		backend.NewTensor(p.picks[contextSide], lane.lengths[contextSide]), contextBias,
		backend.NewTensor(p.picks[promptSide], lane.lengths[promptSide]), b.bias(p.promptLengths, lane.lengths[promptSide]),
	}
	if err := b.encoder.Run(ctx, inputs, b.appendCaches(nil, lane)); err != nil {
		return nil, err
	}
	if err := b.allowOwnTokens(lane, p.tokens); err != nil {
		return nil, err
	}
	b.lanes = slices.Insert(b.lanes, index, lane)
	return lane, nil
}

// packed is an input as the encoder's graph takes it.
type packed struct {
	tokens        []int32    // the context, then each free-text prompt
	sequences     []int      // their lengths
	picks         [2][]int64 // which of the shared encoder's states each side takes
	promptLengths []int
	rows          []row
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
		start := len(p.picks[promptSide])
		switch {
		case len(prompt.IDs) > 0:
			pick(promptSide, len(p.tokens), len(p.tokens)+len(prompt.IDs))
			p.tokens, p.sequences = append(p.tokens, prompt.IDs...), append(p.sequences, len(prompt.IDs))
		case prompt.Len() > 0:
			pick(promptSide, prompt.Start, prompt.End)
		default:
			pick(promptSide, 0, 1) // attention needs a key, although MIXUP will ignore it
		}
		end := len(p.picks[promptSide])
		p.promptLengths = append(p.promptLengths, end-start)
		p.rows = append(p.rows, row{prompt: len(p.rows), last: unigram.Pad, prompted: prompt.Len() > 0, start: start, end: end})
	}
	return p
}

// PromptTokens returns how many tokens a prompt counts towards [MaxInput].
func PromptTokens(p t5input.Prompt) int { return max(p.Len(), 1) }

func promptTokens(in t5input.Input) (n int) {
	for _, prompt := range in.Prompts {
		n += PromptTokens(prompt)
	}
	return n
}

func (b *Batch) bias(lengths []int, total int) backend.Tensor {
	bias := b.scratch.take(b.heads * total * total)
	b.positions.packed(bias, lengths, total)
	return backend.NewTensor(bias, 1, b.heads, total, total)
}

// appendCaches appends a lane's keys and values for the context and then for the prompts.
func (b *Batch) appendCaches(list []backend.Tensor, lane *Lane) []backend.Tensor {
	b.memory.used = lane.offset * b.tokenFloats()
	for _, tokens := range lane.lengths {
		for range 2 * b.depth {
			list = append(list, backend.NewTensor(b.memory.take(tokens*b.inner()), 1, b.heads, tokens, headSize))
		}
	}
	return list
}

// allowOwnTokens lets a lane's questions copy any word of its passage and prompts.
func (b *Batch) allowOwnTokens(lane *Lane, tokens []int32) error {
	lane.own = slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(tokens))), func(token int32) bool {
		_, listed := slices.BinarySearch(b.shortlist, token)
		return listed
	})
	lane.ownHead = make([]float32, len(lane.own)*b.width)
	return b.head.read(lane.ownHead, lane.own)
}
