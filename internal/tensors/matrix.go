package tensors

import (
	"math"
	"slices"

	"github.com/tphakala/simd/f32"
	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas32"
)

// A Matrix holds its rows one after another. As a layer's weight it is laid out as in
// PyTorch: a row for each output and a column for each input. Its methods work in place.
type Matrix struct {
	Rows, Cols int
	Data       []float32
}

// Row returns row i, without copying it.
func (m Matrix) Row(i int) []float32 { return m.Data[i*m.Cols : (i+1)*m.Cols] }

// Slice returns the rows from start up to end, without copying them.
func (m Matrix) Slice(start, end int) Matrix {
	return Matrix{end - start, m.Cols, m.Data[start*m.Cols : end*m.Cols]}
}

// Apply sets y to m·x.
func (m Matrix) Apply(y, x []float32) { f32.DotProductStrided(y, m.Data, x, m.Rows, m.Cols, m.Cols) }

// Keep returns the given rows and columns, which are in ascending order, in m's memory.
func (m Matrix) Keep(rows, cols []int) Matrix {
	kept := m.Data[:0]
	for _, i := range rows {
		row := m.Row(i)
		for _, j := range cols {
			kept = append(kept, row[j])
		}
	}
	return Matrix{len(rows), len(cols), kept}
}

// AddProduct adds scale·b·a to m, which merges a LoRA update (Hu et al., 2021) into its weight.
func (m Matrix) AddProduct(scale float32, b, a Matrix) {
	if a.Rows > 0 {
		blas32.Gemm(blas.NoTrans, blas.NoTrans, scale, b.general(), a.general(), 1, m.general())
	}
}

func (m Matrix) general() blas32.General {
	return blas32.General{Rows: m.Rows, Cols: m.Cols, Stride: m.Cols, Data: m.Data}
}

// ScaleRows multiplies row i by factors[i].
func (m Matrix) ScaleRows(factors []float32) {
	for i, factor := range factors {
		f32.Scale(m.Row(i), m.Row(i), factor)
	}
}

// ScaleCols multiplies column j by factors[j].
func (m Matrix) ScaleCols(factors []float32) {
	for i := range m.Rows {
		Multiply(m.Row(i), factors)
	}
}

// Multiply multiplies v[i] by factors[i].
func Multiply(v, factors []float32) { f32.Mul(v, v, factors) }

// Dot returns the inner product of two vectors of one length.
func Dot(a, b []float32) float32 { return f32.DotProduct(a, b) }

// Softmax turns logits into probabilities.
func Softmax(v []float32) {
	f32.AddScalar(v, v, -f32.Max(v))
	f32.ExpInPlace(v)
	f32.Scale(v, v, 1/f32.Sum(v))
}

// Smoothing moves outliers from a layer's input into its weight, where 8 bits cope with them
// better (Xiao et al., 2023). Given each input channel's peak magnitude, it returns the factors
// that shrink the input's channels and those that grow the weight's columns to make up for it:
//
//	grow = √max(peak, median(peak) / 4),  shrink = 1 / grow
func Smoothing(peaks []float32) (shrink, grow []float32) {
	sorted := slices.Sorted(slices.Values(peaks))
	least := max(sorted[(len(sorted)-1)/2]/4, 1e-6)
	shrink, grow = make([]float32, len(peaks)), make([]float32, len(peaks))
	for i, peak := range peaks {
		grow[i] = float32(math.Sqrt(float64(max(peak, least))))
		shrink[i] = 1 / grow[i]
	}
	return shrink, grow
}
