package gnn

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/blas/blas32"
)

// A linear layer computes weight·x + bias.
type linear struct {
	weight []float32 // [outputs, inputs]
	bias   []float32 // [outputs]
}

// apply joins the parts into one input.
func (l linear) apply(parts ...[]float32) []float32 {
	x, y := slices.Concat(parts...), slices.Clone(l.bias)
	for i := range y {
		y[i] += dot(l.weight[i*len(x):(i+1)*len(x)], x)
	}
	return y
}

// A cell is one step of an LSTM. It makes the input, forget, candidate and output
// gates, in PyTorch's order.
type cell struct{ input, hidden linear }

func (c cell) width() int { return len(c.input.bias) / 4 }

// step returns the next hidden state, and updates memory in place.
func (c cell) step(x, hidden, memory []float32) []float32 {
	gates, n := c.input.apply(x), c.width()
	addScaled(gates, 1, c.hidden.apply(hidden))
	next := make([]float32, n)
	for i := range next {
		memory[i] = sigmoid(gates[n+i])*memory[i] + sigmoid(gates[i])*tanh(gates[2*n+i])
		next[i] = sigmoid(gates[3*n+i]) * tanh(memory[i])
	}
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
	weights := make([]float64, len(keys))
	for i, key := range keys {
		weights[i] = float64(dot(query, key)) / math.Sqrt(float64(len(query)))
	}
	top, total := slices.Max(weights), 0.0
	for i := range weights {
		weights[i] = math.Exp(weights[i] - top)
		total += weights[i]
	}
	sum := make([]float32, len(values[0]))
	for i, value := range values {
		addScaled(sum, float32(weights[i]/total), value)
	}
	return sum
}

func mean(rows [][]float32) []float32 {
	sum := make([]float32, len(rows[0]))
	for _, row := range rows {
		addScaled(sum, 1/float32(len(rows)), row)
	}
	return sum
}

// plus returns a + b.
func plus(a, b []float32) []float32 {
	sum := slices.Clone(a)
	addScaled(sum, 1, b)
	return sum
}

// relu works in place.
func relu(x []float32) []float32 {
	for i := range x {
		x[i] = max(x[i], 0)
	}
	return x
}

func sigmoid(x float32) float32 { return float32(1 / (1 + math.Exp(-float64(x)))) }
func tanh(x float32) float32    { return 2*sigmoid(2*x) - 1 }

func vector(x []float32) blas32.Vector { return blas32.Vector{N: len(x), Inc: 1, Data: x} }
func dot(a, b []float32) float32       { return blas32.Dot(vector(a), vector(b)) }

// addScaled adds scale·x to sum.
func addScaled(sum []float32, scale float32, x []float32) {
	blas32.Axpy(scale, vector(x), vector(sum))
}
