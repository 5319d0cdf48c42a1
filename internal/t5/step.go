package t5

import (
	"context"

	"github.com/x448/float16"

	"github.com/protege-qg/protege/internal/backend"
	"github.com/protege-qg/protege/internal/onnx"
	"github.com/protege-qg/protege/internal/tensors"
)

// A step holds the values that pass between the decoder's stages. Each has a row for every
// question, lane after lane.
type step struct {
	*Runner
	lanes []*Lane
	slots []int32 // where each row's new token goes

	stream, between, prompted tensors.Matrix // the residual stream after each half of a layer
	self, context, prompt     tensors.Matrix // queries, and then what they found
	keys, values              []float16.Float16
}

// Step scores the next token of every row of some lanes, into their Logits. Before its next step,
// a lane must be extended. After an error, all must be closed.
func (r *Runner) Step(ctx context.Context, lanes []*Lane) error {
	return r.encoder.Hold(ctx, func(ctx context.Context) error {
		s, err := r.newStep(lanes)
		if err != nil {
			return err
		}
		return s.run(ctx)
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
		Runner: r, lanes: lanes, slots: r.cache.grow(n),
		stream: r.matrix(n, r.width), between: r.matrix(n, r.width),
		self: r.matrix(n, r.inner()), context: r.matrix(n, r.inner()), prompt: r.matrix(n, r.inner()),
		keys: r.scratch.halves(n * r.inner()), values: r.scratch.halves(n * r.inner()), prompted: r.matrix(n, 1),
	}
	s.eachRow(func(i int, lane *Lane, row *row) {
		row.past = append(row.past, s.slots[i])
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

func (s *step) run(ctx context.Context) error {
	n := len(s.slots)
	toSelf := append(views(s.stream, s.self), backend.NewTensor(s.keys, n, s.inner()), backend.NewTensor(s.values, n, s.inner()))
	fromSelf, toCross := views(s.stream, s.self), views(s.between, s.context, s.prompt)
	fromCross := views(s.between, s.context, s.prompt, s.prompted)

	inputs := views(s.between)
	for layer := range s.depth {
		if err := s.stages[2*layer].RunHeld(ctx, inputs, toSelf); err != nil {
			return err
		}
		s.selfAttend(layer)
		if err := s.stages[2*layer+1].RunHeld(ctx, fromSelf, toCross); err != nil {
			return err
		}
		s.crossAttend(layer)
		inputs = fromCross
	}
	states, logits := s.stream, s.matrix(n, len(s.shortlist))
	if err := s.stages[2*s.depth].RunHeld(ctx, inputs, views(states, logits)); err != nil {
		return err
	}
	s.score(states, logits)
	return nil
}

func views(matrices ...tensors.Matrix) (list []backend.Tensor) {
	for _, m := range matrices {
		list = append(list, backend.NewTensor(m.Data, m.Rows, m.Cols))
	}
	return list
}

// selfAttend lets each row attend to its own tokens, the new one among them.
func (s *step) selfAttend(layer int) {
	cache := s.cache.layers[layer]
	cache.Store(s.slots, s.keys, s.values)
	s.eachRow(func(i int, _ *Lane, row *row) {
		s.kernel.Attend(s.self.Row(i), cache, row.past, s.positions.decoder[len(row.past)])
	})
}

// crossAttend lets the rows of a lane attend to its passage together, and each to its own prompt.
func (s *step) crossAttend(layer int) {
	cache := s.cache.layers[layer]
	s.eachRow(func(i int, lane *Lane, row *row) {
		if row == &lane.rows[0] {
			s.kernel.Attend(s.context.Data[i*s.inner():(i+len(lane.rows))*s.inner()], cache, lane.context, nil)
		}
		s.kernel.Attend(s.prompt.Row(i), cache, row.prompt, nil)
	})
}

// score gives each row the shortlist's logits, followed by those of its passage's own tokens.
func (s *step) score(states, shortlisted tensors.Matrix) {
	for _, lane := range s.lanes {
		lane.Logits = lane.Logits[:0]
	}
	s.eachRow(func(i int, lane *Lane, row *row) {
		own := tensors.Matrix{Rows: len(lane.own), Cols: s.width, Data: lane.ownHead}
		logits := s.scratch.floats(len(s.shortlist) + own.Rows)
		n := copy(logits, shortlisted.Row(i))
		for j := range own.Rows {
			logits[n+j] = tensors.Dot(states.Row(i), own.Row(j))
		}
		lane.Logits = append(lane.Logits, logits)
		lane.Confidence[row.index] = s.grade.probability(states.Row(i))
	})
}
