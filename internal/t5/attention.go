package t5

import (
	"github.com/tphakala/simd/f16"
	"github.com/tphakala/simd/f32"

	"github.com/protege-qg/protege/internal/tensors"
)

// The decoder's attention is softmax(q·kᵀ + bias)·v for each head. It is done here and not in a
// graph, so that each row reads only its own tokens and no cache is padded, masked or moved.

// readAll lets rows attend to the whole of a context. A head is widened once for all of them.
func (s *step) readAll(m memory, queries, found tensors.Matrix) {
	size := len(m.keys) / m.heads
	tokens := size / headSize
	wide, weights := s.wide[:size], tensors.Matrix{Rows: queries.Rows, Cols: tokens, Data: s.weights}
	for head := range m.heads {
		f16.ToFloat32Slice(wide, m.keys[head*size:][:size])
		for i := range queries.Rows {
			f32.DotProductStrided(weights.Row(i), wide, queries.Row(i)[head*headSize:], tokens, headSize, headSize)
			tensors.Softmax(weights.Row(i))
		}
		f16.ToFloat32Slice(wide, m.values[head*size:][:size])
		for i := range queries.Rows {
			f32.DotProductStrided(found.Row(i)[head*headSize:], wide, weights.Row(i), headSize, tokens, tokens)
		}
	}
}

// readOwn lets one row attend to tokens that no other reads. The bias is [heads, tokens], or nil.
func (s *step) readOwn(m memory, query, bias, found []float32) {
	inner := m.heads * headSize
	tokens := len(m.keys) / inner
	wide, weights := s.wide[:len(m.keys)], tensors.Matrix{Rows: m.heads, Cols: tokens, Data: s.weights}
	f16.ToFloat32Slice(wide, m.keys)
	for head := range m.heads {
		f32.DotProductStrided(weights.Row(head), wide[head*headSize:], query[head*headSize:], tokens, headSize, inner)
	}
	f32.Add(weights.Data[:len(bias)], weights.Data, bias)
	for head := range m.heads {
		tensors.Softmax(weights.Row(head))
	}
	f16.ToFloat32Slice(wide, m.values)
	clear(found)
	for token := range tokens {
		for head := range m.heads {
			f32.AddScaled(found[head*headSize:][:headSize], weights.Data[head*tokens+token], wide[token*inner+head*headSize:])
		}
	}
}
