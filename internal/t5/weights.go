package t5

import (
	"slices"

	"github.com/protege-qg/protege/internal/tensors"
)

// weights merges an adapter into the frozen model, a layer at a time.
type weights struct {
	shape
	frozen, adapter *tensors.File
	smooth          bool
}

// matrix returns W + scale·b·a, or W alone if the adapter leaves the layer frozen.
func (w weights) matrix(l layer, outputs, inputs axis) tensors.Matrix {
	m := w.frozen.Matrix(l.frozen+".weight", outputs.whole, inputs.whole).Keep(outputs.kept, inputs.kept)
	if w.adapter.Has(l.name + ".a") {
		rank := min(w.adapter.Len(l.name+".a"), w.width) // a larger one is refused by the reads below
		b, a := w.adapter.Matrix(l.name+".b", m.Rows, rank), w.adapter.Matrix(l.name+".a", rank, m.Cols)
		m.AddProduct(w.adapter.Vector(l.name+".scale", 1)[0], b, a)
	}
	return m
}

func (w weights) normWeight(l layer) []float32 {
	v := w.frozen.Vector(l.frozen+".weight", w.width)
	if w.adapter.Has(l.name + ".gain") {
		tensors.Multiply(v, w.adapter.Vector(l.name+".gain", w.width))
	}
	return v
}

// gates returns the factors on a top block's two branches, and nil for any other block.
func (w weights) gates(b block) (attention, feedForward []float32) {
	if !b.gated {
		return nil, nil
	}
	gates := w.adapter.Matrix(b.name+".gate", 2, w.width)
	return gates.Row(0), gates.Row(1)
}

// smoothing returns the [tensors.Smoothing] of the n channels that a layer reads.
func (w weights) smoothing(reader layer, n int) (shrink, grow []float32) {
	if !w.smooth || reader == (layer{}) {
		ones := slices.Repeat([]float32{1}, n)
		return ones, ones
	}
	return tensors.Smoothing(w.adapter.Vector(reader.name+".peak", n))
}

func (w weights) mixQuery(b block, s side) []float32 {
	query := w.adapter.Matrix(b.name+".mix_query", len(sides), w.inner()).Keep([]int{int(s)}, w.columns(b.cross[s]).kept).Data
	_, grow := w.smoothing(b.cross[s].o, len(query))
	tensors.Multiply(query, grow)
	return query
}

// head returns the output layer's rows for some tokens.
func (w weights) head(tokens []int32) tensors.Matrix {
	all := w.frozen.Matrix(headTensor, vocabularySize, w.width)
	m := tensors.Matrix{Rows: len(tokens), Cols: w.width}
	for _, token := range tokens {
		m.Data = append(m.Data, all.Row(int(token))...)
	}
	return m
}
