package onnx

import (
	"math"

	"github.com/protege-qg/protege/internal/tensors"
)

// Scalar adds a float32 constant.
func (g *Graph) Scalar(v float32) Value { return Const(g, []float32{v}) }

// Vector adds a float32 constant of one dimension.
func (g *Graph) Vector(v []float32) Value { return Const(g, v, len(v)) }

// Ints adds the int64 list that an operator takes as a shape or as axes.
func (g *Graph) Ints(v ...int64) Value { return Const(g, v, len(v)) }

// Reshape gives x a new shape, in which 0 keeps a dimension and -1 takes what is left.
func (g *Graph) Reshape(x Value, shape ...int64) Value { return g.Op("Reshape", x, g.Ints(shape...)) }

// Linear returns x·wᵀ: [..., w.Cols] -> [..., w.Rows].
//
// In a [Quantized] graph each row of x gets its own scale, so that its result does not depend
// on the rows beside it, and each output of w gets its own too. Weights keep to 7 bits: without
// VNNI, the 8-bit kernel adds pairs of products in 16 bits and would saturate.
func (g *Graph) Linear(x Value, w tensors.Matrix) Value {
	if g.precision == Float {
		return g.FloatLinear(x, w)
	}
	weights, scales := quantize(w)
	q := g.quantize(x)
	y := g.Op(Microsoft+"MatMulIntegerToFloat", q.rows, Const(g, weights, w.Cols, w.Rows), q.step, g.Vector(scales), q.zero)
	// The operator could apply the peaks itself, but rounds differently when there is one row.
	return g.Op("Mul", y, q.peaks)
}

// FloatLinear is [Graph.Linear] in float32, whatever the graph's precision.
func (g *Graph) FloatLinear(x Value, w tensors.Matrix) Value {
	return g.Op("MatMul", x, Const(g, transpose(w.Data, w.Rows, w.Cols), w.Cols, w.Rows))
}

// quantized stands for (rows - zero)·step·peaks.
type quantized struct{ rows, zero, step, peaks Value }

// quantize rounds x once, however many layers read it.
func (g *Graph) quantize(x Value) quantized {
	q, ok := g.quantized[x]
	if !ok {
		q.zero, q.step = Const(g, []uint8{128}), g.Scalar(1.0/127)
		q.peaks = g.Op("Max", g.Op("ReduceMax", g.Op("Abs", x), g.Ints(-1)), g.Scalar(1e-20))
		q.rows = g.Op("QuantizeLinear", g.Op("Div", x, q.peaks), q.step, q.zero)
		g.quantized[x] = q
	}
	return q
}

// quantize returns wᵀ in 7 bits, and the scale of each of w's rows.
func quantize(w tensors.Matrix) (weights []int8, scales []float32) {
	weights, scales = make([]int8, len(w.Data)), make([]float32, w.Rows)
	for i := range w.Rows {
		peak := 1e-12
		for _, v := range w.Row(i) {
			if a := math.Abs(float64(v)); a > peak {
				peak = a
			}
		}
		scales[i] = float32(peak / 63)
		for j, v := range w.Row(i) {
			weights[i*w.Cols+j] = int8(math.RoundToEven(float64(v / scales[i])))
		}
	}
	return transpose(weights, w.Rows, w.Cols), scales
}

func transpose[T any](data []T, rows, cols int) []T {
	const tile = 16 // rows read side by side, so that writes fill whole cache lines
	out := make([]T, len(data))
	for first := 0; first < rows; first += tile {
		for j := range cols {
			for i := first; i < min(first+tile, rows); i++ {
				out[j*rows+i] = data[i*cols+j]
			}
		}
	}
	return out
}
