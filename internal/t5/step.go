package t5

import (
	"context"

	"github.com/tphakala/simd/f16"

	"github.com/protege-qg/protege/internal/backend"
	"github.com/protege-qg/protege/internal/onnx"
	"github.com/protege-qg/protege/internal/tensors"
)

// A step holds the values that pass between the decoder's stages. Each has a row for every
// question, lane after lane.
type step struct {
	*Runner
	lanes []*Lane

	stream, between, prompted tensors.Matrix // the residual stream after each half of a layer
	queries, found            [3][]float32   // by side or self; a row is as wide as the layer's heads
	keys, values              []float32      // of the rows' new tokens
	wide, weights             []float32      // attention's working memory
}

// self follows the two sides, as the decoder's third attention.
const self = len(sides)

// Step scores the next token of every row of some lanes, into their Logits. Before its next step,
// a lane must be extended. After an error, all must be closed.
func (r *Runner) Step(ctx context.Context, lanes []*Lane) error {
	return r.encoder.Hold(ctx, func(ctx context.Context) error {
		s, err := r.newStep(lanes)
		if err != nil {
			return err
		}
		// Each graph is brief, and is refused once the model is closed: it need not be interrupted.
		return s.run(context.WithoutCancel(ctx))
	})
}

func (r *Runner) newStep(lanes []*Lane) (*step, error) {
	var tokens []int32
	for _, lane := range lanes {
		for _, row := range lane.rows {
			tokens = append(tokens, row.last)
		}
	}
	r.scratch.reset()
	n := len(tokens)
	s := &step{
		Runner: r, lanes: lanes, stream: r.matrix(n, r.width), between: r.matrix(n, r.width), prompted: r.matrix(n, 1),
		keys: r.scratch.floats(n * r.inner()), values: r.scratch.floats(n * r.inner()),
		wide: r.scratch.floats(MaxInput * r.inner()), weights: r.scratch.floats(MaxInput * MaxRows),
	}
	for i := range s.queries {
		s.queries[i], s.found[i] = r.scratch.floats(n*r.inner()), r.scratch.floats(n*r.inner())
	}
	s.eachRow(func(i int, lane *Lane, row *row) {
		row.written.end++
		s.prompted.Data[i] = float32(min(lane.input.Prompts[row.index].Len(), 1))
	})
	return s, onnx.Lookup(r.embeddings, s.between.Data, tokens)
}

func (r *Runner) matrix(rows, cols int) tensors.Matrix {
	return tensors.Matrix{Rows: rows, Cols: cols, Data: r.scratch.floats(rows * cols)}
}

func (s *step) eachRow(visit func(i int, lane *Lane, row *row)) {
	i := 0
	for _, lane := range s.lanes {
		for j := range lane.rows {
			visit(i, lane, &lane.rows[j])
			i++
		}
	}
}

// heads are the queries of one attention at one layer, and what they find.
type heads struct{ queries, found tensors.Matrix }

func (s *step) headsOf(which, layer int) heads {
	return heads{s.headRows(s.queries[which], which, layer), s.headRows(s.found[which], which, layer)}
}

// headRows views the start of data as a row of an attention's heads for each question.
func (s *step) headRows(data []float32, which, layer int) tensors.Matrix {
	rows, cols := s.stream.Rows, len(s.attending[which][layer])*headSize
	return tensors.Matrix{Rows: rows, Cols: cols, Data: data[:rows*cols]}
}

func (s *step) run(ctx context.Context) error {
	inputs := views(s.between)
	for layer := range s.depth {
		own, context, prompt := s.headsOf(self, layer), s.headsOf(int(contextSide), layer), s.headsOf(int(promptSide), layer)
		keys, values := s.headRows(s.keys, self, layer), s.headRows(s.values, self, layer)
		if err := s.stages[2*layer].RunHeld(ctx, inputs, views(s.stream, own.queries, keys, values)); err != nil {
			return err
		}
		s.selfAttend(layer, own, keys, values)
		if err := s.stages[2*layer+1].RunHeld(ctx, views(s.stream, own.found), views(s.between, context.queries, prompt.queries)); err != nil {
			return err
		}
		s.crossAttend(layer, context, prompt)
		inputs = views(s.between, context.found, prompt.found, s.prompted)
	}
	states, logits := s.stream, s.matrix(s.stream.Rows, len(s.shortlist))
	if err := s.stages[2*s.depth].RunHeld(ctx, inputs, views(states, logits)); err != nil {
		return err
	}
	s.score(states, logits)
	return nil
}

func views(matrices ...tensors.Matrix) []backend.Tensor {
	all := make([]backend.Tensor, len(matrices))
	for i, m := range matrices {
		all[i] = backend.NewTensor(m.Data, m.Rows, m.Cols)
	}
	return all
}

// selfAttend lets each row attend to its own tokens, the new one among them.
func (s *step) selfAttend(layer int, h heads, keys, values tensors.Matrix) {
	s.eachRow(func(i int, lane *Lane, row *row) {
		past, written := lane.caches[self].layers[layer], row.written
		last := past.of(run{written.end - 1, written.end})
		f16.FromFloat32Slice(last.keys, keys.Row(i))
		f16.FromFloat32Slice(last.values, values.Row(i))
		s.readOwn(past.of(written), h.queries.Row(i), s.positions.decoder[layer][written.end-written.start], h.found.Row(i))
	})
}

// crossAttend lets the rows of a lane attend to its passage, and each to its own prompt.
func (s *step) crossAttend(layer int, context, prompt heads) {
	first := 0
	for _, lane := range s.lanes {
		end := first + len(lane.rows)
		s.readAll(lane.caches[contextSide].layers[layer], context.queries.Slice(first, end), context.found.Slice(first, end))
		first = end
	}
	s.eachRow(func(i int, lane *Lane, row *row) {
		s.readOwn(lane.caches[promptSide].layers[layer].of(row.prompt), prompt.queries.Row(i), nil, prompt.found.Row(i))
	})
}
