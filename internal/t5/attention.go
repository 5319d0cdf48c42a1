package t5

import (
	"context"
	"slices"

	"github.com/protege-qg/protege/internal/backend"
	"github.com/protege-qg/protege/internal/onnx"
)

// The decoder's attention is a graph of its own, without weights, which is run for each lane. So
// no cache is padded or copied into a batch, and a passage can join or leave at any step.
// It always runs on the processor, where the caches are: a GPU would be sent them at every step.

var attentionInputs = []string{"queries", "bias", "keys", "values"}

// attention builds the graph. Its queries and result are [sequences, queries, inner].
func (b builder) attention() {
	widen := func(name string) onnx.Value {
		return b.Op("Cast", b.Input(name, onnx.Float16, 4), onnx.Attr{Name: "to", Value: int(onnx.Float32)})
	}
	b.Output("found", b.attend(b.Input("queries", onnx.Float32, 3), widen("keys"), widen("values"), b.Input("bias", onnx.Float32, 4)))
}

// A reading is one of a lane's three attentions, as it stands for one step.
type reading struct {
	cache          *cache
	bias           backend.Tensor
	queries, found []float32 // a row for each of the lane's
}

// read runs an attention at one layer.
func (r *Runner) read(ctx context.Context, a reading, layer int) error {
	view := func(rows []float32) backend.Tensor {
		return backend.NewTensor(rows, a.cache.sequences, len(rows)/r.inner()/a.cache.sequences, r.inner())
	}
	inputs := slices.Concat([]backend.Tensor{view(a.queries), a.bias}, a.cache.layer(layer))
	return r.attention.RunHeld(ctx, inputs, []backend.Tensor{view(a.found)})
}

// selfBias is the position bias for the last of n tokens.
func (r *Runner) selfBias(n int) backend.Tensor {
	return backend.NewTensor(r.positions.decoder[n], 1, r.heads, 1, n)
}

// mask lets each row see only its own run of a cache's tokens.
func (r *Runner) mask(c *cache, runs []run) backend.Tensor {
	mask := r.matrix(len(runs), c.tokens)
	for i, run := range runs {
		window(mask.Row(i), run.start, run.end)
	}
	return backend.NewTensor(mask.Data, 1, 1, mask.Rows, mask.Cols)
}
