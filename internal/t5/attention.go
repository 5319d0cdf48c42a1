package t5

import (
	"context"
	"fmt"
	"slices"

	"github.com/protege-qg/protege/internal/backend"
	"github.com/protege-qg/protege/internal/onnx"
)

// The decoder's attention is a graph of its own, without weights, which is run for each lane. So
// no cache is padded or copied into a batch, and a passage can join or leave at any step.
// It always runs on the processor, where the caches are: a GPU would be sent them at every step.

var attentionInputs = []string{"queries", "bias", "keys", "values"}

func attentionFile(heads int) string { return fmt.Sprintf("attention.%02d.onnx", heads) }

// attention builds the graph for a number of heads. Its queries and result are
// [sequences, queries, heads·headSize].
func (b builder) attention(heads int) {
	widen := func(name string) onnx.Value {
		return b.Op("Cast", b.Input(name, onnx.Float16, 4), onnx.Attr{Name: "to", Value: int(onnx.Float32)})
	}
	b.Output("found", b.attend(b.Input("queries", onnx.Float32, 3), widen("keys"), widen("values"), b.Input("bias", onnx.Float32, 4), heads))
}

// A reading is one of a lane's three attentions, as it stands for one step.
type reading struct {
	cache *cache
	mask  backend.Tensor // of a side
	rows  run            // the lane's, among the step's
}

// read runs one attention of a lane at one layer, from the step's queries to what they find.
func (s *step) read(ctx context.Context, lane, which, layer int) error {
	a, heads := s.readings[lane][which], s.attending[which][layer]
	view := func(all []float32) backend.Tensor {
		sequences, inner := a.cache.sequences, len(heads)*headSize
		return backend.NewTensor(all[a.rows.start*inner:a.rows.end*inner], sequences, (a.rows.end-a.rows.start)/sequences, inner)
	}
	bias := a.mask
	if which == self {
		bias = backend.NewTensor(s.positions.decoder[layer][a.cache.tokens], 1, len(heads), 1, a.cache.tokens)
	}
	inputs := slices.Concat([]backend.Tensor{view(s.queries[which]), bias}, a.cache.layer(layer))
	return s.attentions[len(heads)-1].RunHeld(ctx, inputs, []backend.Tensor{view(s.found[which])})
}

// mask lets each row see only its own run of a cache's tokens.
func (r *Runner) mask(c *cache, runs []run) backend.Tensor {
	mask := r.matrix(len(runs), c.tokens)
	for i, run := range runs {
		window(mask.Row(i), run.start, run.end)
	}
	return backend.NewTensor(mask.Data, 1, 1, mask.Rows, mask.Cols)
}
