package t5

import (
	"context"
	"iter"

	"github.com/protege-qg/protege/internal/onnx"
	"github.com/protege-qg/protege/internal/tensors"
)

// A builder adds T5's layers to a graph.
//
// T5's activations have outlier channels that 8 bits cannot hold. Smoothing tames them at no
// cost in time: whatever layer makes a channel shrinks it, and each that reads it grows it back.
type builder struct {
	*onnx.Graph
	weights
	ctx context.Context
}

// smoothed is a value whose channels have been shrunk, with the factors that restore them.
type smoothed struct {
	onnx.Value
	grow []float32
}

// layers counts the layers of a stack, and stops early if the work is cancelled.
func (b builder) layers() iter.Seq[int] {
	return func(yield func(int) bool) {
		for i := range b.depth {
			if b.ctx.Err() != nil || !yield(i) {
				return
			}
		}
	}
}

func (b builder) add(x, y onnx.Value) onnx.Value { return b.Op("Add", x, y) }

// norm is T5's root-mean-square norm, smoothed for the layer that reads it.
func (b builder) norm(x onnx.Value, l, reader layer) smoothed {
	shrink, grow := b.smoothing(reader, b.width)
	weight := b.normWeight(l)
	tensors.Multiply(weight, shrink)
	epsilon, axis := onnx.Attr{Name: "epsilon", Value: float32(1e-6)}, onnx.Attr{Name: "axis", Value: -1}
	return smoothed{b.Op("SimplifiedLayerNormalization", x, b.Vector(weight), epsilon, axis), grow}
}

// linear applies a layer, with each output multiplied by its factor if any.
func (b builder) linear(x smoothed, l layer, outputs, inputs axis, factors []float32) onnx.Value {
	m := b.matrix(l, outputs, inputs)
	m.ScaleCols(x.grow)
	m.ScaleRows(factors)
	return b.Linear(x.Value, m)
}

func (b builder) feedForward(x onnx.Value, w feedForward, factors []float32) onnx.Value {
	n, stream, channels := b.norm(x, w.norm, w.gate), b.stream(), b.channels(w)
	shrink, grow := b.smoothing(w.down, len(channels.kept))
	gate := b.Op(onnx.Microsoft+"FastGelu", b.linear(n, w.gate, channels, stream, nil))
	hidden := b.Op("Mul", gate, b.linear(n, w.up, channels, stream, shrink))
	return b.linear(smoothed{hidden, grow}, w.down, stream, channels, factors)
}

func (b builder) queries(x smoothed, w projections) onnx.Value {
	return b.linear(x, w.q, b.columns(w), b.stream(), nil)
}

func (b builder) keys(x smoothed, w projections) onnx.Value {
	return b.linear(x, w.k, b.columns(w), b.stream(), nil)
}

// values are smoothed for joinHeads, since attention only averages them.
func (b builder) values(x smoothed, w projections) onnx.Value {
	shrink, _ := b.smoothing(w.o, len(b.columns(w).kept))
	return b.linear(x, w.v, b.columns(w), b.stream(), shrink)
}

// splitHeads turns [1, tokens, heads·headSize] into [tokens, heads, headSize], with those axes in the given order.
func (b builder) splitHeads(x onnx.Value, w projections, order ...int) onnx.Value {
	split := b.Op("Reshape", x, b.Ints(-1, int64(len(b.kept[w.name])), headSize))
	return b.Op("Transpose", split, onnx.Attr{Name: "perm", Value: order})
}

// ownBias takes an attention's heads from a bias for all of the frozen model's.
func (b builder) ownBias(bias onnx.Value, w projections) onnx.Value {
	if len(b.kept[w.name]) == b.heads {
		return bias
	}
	var heads []int64
	for _, head := range b.kept[w.name] {
		heads = append(heads, int64(head))
	}
	return b.Op("Gather", bias, b.Ints(heads...), onnx.Attr{Name: "axis", Value: 1})
}

// attend is softmax(q·kᵀ + bias)·v for each head; T5 does not scale the product.
func (b builder) attend(q, k, v, bias onnx.Value, heads int) onnx.Value {
	const none = onnx.Value("")
	count, scale := onnx.Attr{Name: "num_heads", Value: heads}, onnx.Attr{Name: "scale", Value: float32(1)}
	return b.Op(onnx.Microsoft+"MultiHeadAttention", q, k, v, none, none, bias, count, scale)
}

// joinHeads is an attention's output layer.
func (b builder) joinHeads(heads onnx.Value, w projections, factors []float32) onnx.Value {
	_, grow := b.smoothing(w.o, len(b.columns(w).kept))
	return b.linear(smoothed{heads, grow}, w.o, b.stream(), b.columns(w), factors)
}
