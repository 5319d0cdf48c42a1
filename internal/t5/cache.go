package t5

import (
	"slices"

	"github.com/tphakala/simd/f16"

	"github.com/protege-qg/protege/internal/backend"
)

// A cache is the keys and values that one attention reads, for each decoder layer. They are
// float16, since fetching them is much of what attention costs.
type cache struct {
	tokens int
	layers []memory
}

// A memory is one layer of a cache. The context's is laid out for [step.readAll], a head at a
// time: keys as [heads, tokens, headSize] and values as [heads, headSize, tokens]. The others
// are laid out for [step.readOwn], a token at a time: both as [tokens, heads·headSize].
type memory struct {
	heads        int
	keys, values []f16.Float16
}

// newCache takes from r the room for some tokens, given each layer's heads.
func newCache(r *region, heads [][]int, tokens int) cache {
	c := cache{tokens: tokens}
	for _, kept := range heads {
		n := tokens * len(kept) * headSize
		c.layers = append(c.layers, memory{len(kept), r.halves(n), r.halves(n)})
	}
	return c
}

// tokenBytes is what one token takes in a cache, given each layer's heads.
func tokenBytes(heads [][]int) int { return 2 * 2 * headSize * len(slices.Concat(heads...)) }

// tensors returns each layer's keys and then its values, for the encoder to write.
func (c cache) tensors(s side) (all []backend.Tensor) {
	for _, m := range c.layers {
		if s == contextSide {
			all = append(all, backend.NewTensor(m.keys, m.heads, c.tokens, headSize), backend.NewTensor(m.values, m.heads, headSize, c.tokens))
		} else {
			all = append(all, backend.NewTensor(m.keys, 1, c.tokens, m.heads*headSize), backend.NewTensor(m.values, 1, c.tokens, m.heads*headSize))
		}
	}
	return all
}

// of returns the part of a memory that holds a run of tokens.
func (m memory) of(tokens run) memory {
	start, end := tokens.start*m.heads*headSize, tokens.end*m.heads*headSize
	return memory{m.heads, m.keys[start:end], m.values[start:end]}
}

// A run is the tokens from start up to end.
type run struct{ start, end int }
