package t5

import (
	"slices"

	"github.com/x448/float16"

	"github.com/protege-qg/protege/internal/backend"
)

// A cache is the keys and values that one attention of every decoder layer reads. It is float16,
// since reading it is most of what attention costs, and laid out as the operator takes it.
type cache struct {
	heads             [][]int // by layer
	sequences, tokens int
	// tensors has each layer's keys and then its values, as [sequences, heads, tokens, headSize].
	// Each may be longer than that, to leave room for more tokens.
	tensors [][]float16.Float16
}

// newCache takes from r the room for some sequences of up to the given number of tokens.
func newCache(r *region, heads [][]int, sequences, tokens int) cache {
	c := cache{heads: heads, sequences: sequences, tokens: tokens}
	for i := range 2 * len(heads) {
		c.tensors = append(c.tensors, r.halves(sequences*c.sequenceSize(i)))
	}
	return c
}

// tokenBytes is the most that one token takes in a cache.
func (s size) tokenBytes() int { return 2 * 2 * s.depth * s.inner() }

// sequenceSize is how many numbers one sequence has in a tensor.
func (c *cache) sequenceSize(tensor int) int { return len(c.heads[tensor/2]) * c.tokens * headSize }

// layer returns a layer's keys and values.
func (c *cache) layer(i int) []backend.Tensor {
	view := func(data []float16.Float16) backend.Tensor {
		return backend.NewTensor(data[:c.sequences*c.sequenceSize(2*i)], c.sequences, len(c.heads[i]), c.tokens, headSize)
	}
	return []backend.Tensor{view(c.tensors[2*i]), view(c.tensors[2*i+1])}
}

// push moves a layer's tokens apart to make room for the last one of each sequence, which
// c.tokens counts already. Its keys and values are [sequences, heads, headSize].
func (c *cache) push(layer int, keys, values []float16.Float16) {
	before := (c.tokens - 1) * headSize
	for i, last := range [][]float16.Float16{keys, values} {
		data := c.tensors[2*layer+i]
		for head := c.sequences*len(c.heads[layer]) - 1; head >= 0; head-- {
			moved := data[head*c.tokens*headSize:]
			copy(moved, data[head*before:][:before])
			copy(moved[before:], last[head*headSize:][:headSize])
		}
	}
}

// keepSequences drops all but the given sequences, which are in ascending order.
func (c *cache) keepSequences(kept []int) {
	for i, data := range c.tensors {
		n := c.sequenceSize(i)
		for to, from := range kept {
			copy(data[to*n:], data[from*n:][:n])
		}
	}
	c.sequences = len(kept)
}

// keepTokens drops all but the given runs of tokens, which are in ascending order.
func (c *cache) keepTokens(kept []run) {
	for i, data := range c.tensors {
		to := data
		for head := range slices.Chunk(data[:c.sequences*c.sequenceSize(i)], c.tokens*headSize) {
			for _, r := range kept {
				to = to[copy(to, head[r.start*headSize:r.end*headSize]):]
			}
		}
	}
	c.tokens = 0
	for _, r := range kept {
		c.tokens += r.end - r.start
	}
}

// A run is the tokens or rows from start up to end.
type run struct{ start, end int }
