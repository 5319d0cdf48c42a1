package onnx

import (
	"math"
	"slices"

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
	inputs := []Value{x, Const(g, weights, w.Cols, w.Rows), g.Vector(scales)}
	if w.Rows%run != 0 || w.Cols%run != 0 {
		return g.quantizedLinear(inputs)
	}
	return g.call("Linear", (*Graph).quantizedLinear, inputs) // which package linear may have a kernel for
}

func (g *Graph) quantizedLinear(inputs []Value) Value {
	x, weights, scales := inputs[0], inputs[1], inputs[2]
	one, zero := g.Scalar(1), Const(g, []uint8{128})
	peaks := g.Op("Max", g.Op("ReduceMax", g.Op("Abs", x), g.Ints(-1)), g.Scalar(1e-20))
	rounded := g.Op("QuantizeLinear", g.Op("Mul", x, g.Op("Div", g.Scalar(maxInput), peaks)), one, zero)
	// The operator could apply the peaks itself, but rounds differently when there is one row.
	return g.Op("Mul", g.Op(Microsoft+"MatMulIntegerToFloat", rounded, weights, one, scales, zero), peaks)
}

// FloatLinear is [Graph.Linear] in float32, whatever the graph's precision.
func (g *Graph) FloatLinear(x Value, w tensors.Matrix) Value {
	return g.Op("MatMul", x, Const(g, transpose(w.Data, w.Rows, w.Cols), w.Cols, w.Rows))
}

// Without VNNI, products are added in 16 bits: two at a time by ONNX Runtime, and by package
// linear half of a run of inputs at a time. These bounds keep both from overflowing.
const (
	maxInput  = 127
	maxWeight = 63
	run       = 16
	maxHalf   = math.MaxInt16/maxInput - run/4 // the sum of a half's magnitudes, before each gains up to ½ by rounding
)

// quantize returns wᵀ in 7 bits, and for each of w's rows what a product of 1 stands for, if the
// input's peak is 1.
func quantize(w tensors.Matrix) (weights []int8, scales []float32) {
	weights, scales = make([]int8, len(w.Data)), make([]float32, w.Rows)
	for i := range w.Rows {
		step := smallestStep(w.Row(i))
		for j, v := range w.Row(i) {
			weights[i*w.Cols+j] = int8(math.RoundToEven(float64(v / step)))
		}
		scales[i] = step / maxInput
	}
	return transpose(weights, w.Rows, w.Cols), scales
}

// smallestStep returns the finest rounding that keeps a row within the bounds. The one on halves
// binds for about one row in a hundred.
func smallestStep(row []float32) float32 {
	peak, largestHalf := 1e-12, 0.0
	for part := range slices.Chunk(row, run) {
		var halves [2]float64 // of inputs 0, 1, 4, 5, ... and of 2, 3, 6, 7, ...
		for j, v := range part {
			magnitude := math.Abs(float64(v))
			if halves[j/2%2] += magnitude; magnitude > peak {
				peak = magnitude
			}
		}
		largestHalf = max(largestHalf, halves[0], halves[1])
	}
	return float32(max(peak/maxWeight, largestHalf/maxHalf))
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
