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

// Linear returns x·wᵀ: [..., w.Cols] -> [..., w.Rows].
//
// In a [Quantized] graph each row of x gets its own scale, so that its result does not depend
// on the rows beside it, and each output of w gets its own too.
func (g *Graph) Linear(x Value, w tensors.Matrix) Value {
	if g.precision == Float {
		return g.FloatLinear(x, w)
	}
	weights, scales := quantize(w)
	r := g.round(x)
	y := g.Op(Microsoft+"MatMulIntegerToFloat", r.rows, Const(g, weights, w.Cols, w.Rows), g.Scalar(1), g.Vector(scales), r.zero)
	// The operator could apply the peaks itself, but rounds differently when there is one row.
	return g.Op("Mul", y, r.peaks)
}

// rounded stands for (rows - zero)·peaks/maxInput.
type rounded struct{ rows, zero, peaks Value }

// round gives x in 8 bits, once however many layers read it.
func (g *Graph) round(x Value) rounded {
	r, ok := g.rounded[x]
	if !ok {
		r.zero = Const(g, []uint8{128})
		r.peaks = g.Op("Max", g.Op("ReduceMax", g.Op("Abs", x), g.Ints(-1)), g.Scalar(1e-20))
		r.rows = g.Op("QuantizeLinear", g.Op("Mul", x, g.Op("Div", g.Scalar(maxInput), r.peaks)), g.Scalar(1), r.zero)
		g.rounded[x] = r
	}
	return r
}

// FloatLinear is [Graph.Linear] in float32, whatever the graph's precision.
func (g *Graph) FloatLinear(x Value, w tensors.Matrix) Value {
	return g.Op("MatMul", x, Const(g, transpose(w.Data, w.Rows, w.Cols), w.Cols, w.Rows))
}

// Weights keep to 7 bits: without VNNI, the runtime adds pairs of products in 16 bits, and would saturate.
const (
	maxInput  = 127
	maxWeight = 63
)

// quantize returns wᵀ in 7 bits, and for each of w's rows what a product of 1 stands for, if the
// input's peak is 1.
func quantize(w tensors.Matrix) (weights []int8, scales []float32) {
	weights, scales = make([]int8, len(w.Data)), make([]float32, w.Rows)
	for i := range w.Rows {
		step := peak(w.Row(i)) / maxWeight
		for j, v := range w.Row(i) {
			weights[i*w.Cols+j] = int8(math.RoundToEven(float64(v / step)))
		}
		scales[i] = step / maxInput
	}
	return transpose(weights, w.Rows, w.Cols), scales
}

// peak returns the largest magnitude in row, and never 0.
func peak(row []float32) float32 {
	largest := 1e-12
	for _, v := range row {
		if magnitude := math.Abs(float64(v)); magnitude > largest {
			largest = magnitude
		}
	}
	return float32(largest)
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
