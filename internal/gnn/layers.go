package gnn

import (
	"math"
	"slices"

	"github.com/tphakala/simd/f32"

	"github.com/protege-qg/protege/internal/tensors"
)

// A linear layer computes weight·x + bias.
type linear struct {
	weight []float32 // [outputs, inputs]
	bias   []float32 // [outputs]
}

// apply joins the parts into one input.
func (l linear) apply(parts ...[]float32) []float32 {
	x, y := slices.Concat(parts...), make([]float32, len(l.bias))
	tensors.Matrix{Rows: len(y), Cols: len(x), Data: l.weight}.Apply(y, x)
	f32.Add(y, y, l.bias)
	return y
}

// A cell is one step of an LSTM. It makes the input, forget, candidate and output
// gates, in PyTorch's order.
type cell struct{ input, hidden linear }

func (c cell) width() int { return len(c.input.bias) / 4 }

// step returns the next hidden state, and updates memory in place.
func (c cell) step(x, hidden, memory []float32) []float32 {
	gates, n := c.input.apply(x), c.width()
	f32.AddScaled(gates, 1, c.hidden.apply(hidden))
	input, forget, candidate, output := gates[:n], gates[n:2*n], gates[2*n:3*n], gates[3*n:]
	f32.SigmoidInPlace(gates[:2*n])
	tanh(candidate, candidate)
	f32.SigmoidInPlace(output)
	tensors.Multiply(memory, forget)
	f32.MulAdd(memory, input, candidate)
	next := make([]float32, n)
	tanh(next, memory)
	tensors.Multiply(next, output)
	return next
}

// scan returns the hidden state after each element of the sequence.
func (c cell) scan(sequence [][]float32) [][]float32 {
	states := make([][]float32, len(sequence))
	hidden, memory := make([]float32, c.width()), make([]float32, c.width())
	for i, x := range sequence {
		hidden = c.step(x, hidden, memory)
		states[i] = hidden
	}
	return states
}

// A biLSTM reads a sequence from both ends.
type biLSTM struct{ ahead, back cell }

func (l biLSTM) apply(sequence [][]float32) [][]float32 {
	reversed := slices.Clone(sequence)
	slices.Reverse(reversed)
	states, back := l.ahead.scan(sequence), l.back.scan(reversed)
	for i := range states {
		states[i] = slices.Concat(states[i], back[len(back)-1-i])
	}
	return states
}

// attend returns the mean of the values, weighted by softmax(query·key / √width).
// With no keys it is a vector of zeros as wide as the query.
func attend(query []float32, keys, values [][]float32) []float32 {
	if len(keys) == 0 {
		return make([]float32, len(query))
	}
	weights := make([]float32, len(keys))
	for i, key := range keys {
		weights[i] = tensors.Dot(query, key) / float32(math.Sqrt(float64(len(query))))
	}
	tensors.Softmax(weights)
	sum := make([]float32, len(values[0]))
	for i, value := range values {
		f32.AddScaled(sum, weights[i], value)
	}
	return sum
}

func mean(rows [][]float32) []float32 {
	sum := make([]float32, len(rows[0]))
	for _, row := range rows {
		f32.AddScaled(sum, 1/float32(len(rows)), row)
	}
	return sum
}

// plus returns a + b.
func plus(a, b []float32) []float32 {
	sum := slices.Clone(a)
	f32.AddScaled(sum, 1, b)
	return sum
}

// relu works in place.
func relu(x []float32) []float32 {
	f32.ReLUInPlace(x)
	return x
}

func sigmoid(x float32) float32 { return float32(1 / (1 + math.Exp(-float64(x)))) }

// tanh sets y to 2σ(2x) - 1, since the library promises no accuracy for its own.
func tanh(y, x []float32) {
	f32.Scale(y, x, 2)
	f32.SigmoidInPlace(y)
	f32.Affine(y, y, 2, -1)
}
