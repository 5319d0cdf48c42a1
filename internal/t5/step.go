package t5

import (
	"context"
	"slices"

	"github.com/x448/float16"

	"github.com/protege-qg/protege/internal/backend"
	"github.com/protege-qg/protege/internal/onnx"
	"github.com/protege-qg/protege/internal/tensors"
)

// A step holds the values that pass between the decoder's stages. Each has a row for every
// question, lane after lane.
type step struct {
	*Runner
	lanes    []*Lane
	readings [][3]reading // by lane, and then by side or self

	stream, between, prompted tensors.Matrix    // the residual stream after each half of a layer
	queries, found            [3]tensors.Matrix // by side or self
	keys, values              []float16.Float16 // of the rows' new tokens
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
		keys: r.scratch.halves(n * r.inner()), values: r.scratch.halves(n * r.inner()),
	}
	for i := range s.queries {
		s.queries[i], s.found[i] = r.matrix(n, r.inner()), r.matrix(n, r.inner())
	}
	first := 0
	for _, lane := range lanes {
		lane.past.tokens++
		s.readings = append(s.readings, s.newReadings(lane, first))
		first += len(lane.rows)
	}
	s.eachRow(func(i int, lane *Lane, row *row) {
		s.prompted.Data[i] = float32(min(lane.input.Prompts[row.index].Len(), 1))
	})
	return s, onnx.Lookup(r.embeddings, s.between.Data, tokens)
}

// newReadings returns the attentions of a lane whose rows begin at first.
func (s *step) newReadings(lane *Lane, first int) [3]reading {
	context, prompts := &lane.sides[contextSide], &lane.sides[promptSide]
	readings := [3]reading{
		contextSide: {cache: context, bias: s.mask(context, slices.Repeat([]run{{0, context.tokens}}, len(lane.rows)))},
		promptSide:  {cache: prompts, bias: s.mask(prompts, lane.prompts())},
		self:        {cache: &lane.past, bias: s.selfBias(lane.past.tokens)},
	}
	start, end := first*s.inner(), (first+len(lane.rows))*s.inner()
	for i := range readings {
		readings[i].queries, readings[i].found = s.queries[i].Data[start:end], s.found[i].Data[start:end]
	}
	return readings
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
	n := s.stream.Rows
	toSelf := append(views(s.stream, s.queries[self]), backend.NewTensor(s.keys, n, s.inner()), backend.NewTensor(s.values, n, s.inner()))
	fromSelf, toCross := views(s.stream, s.found[self]), views(s.between, s.queries[contextSide], s.queries[promptSide])
	fromCross := views(s.between, s.found[contextSide], s.found[promptSide], s.prompted)

	inputs := views(s.between)
	for layer := range s.depth {
		if err := s.stages[2*layer].RunHeld(ctx, inputs, toSelf); err != nil {
			return err
		}
		if err := s.selfAttend(ctx, layer); err != nil {
			return err
		}
		if err := s.stages[2*layer+1].RunHeld(ctx, fromSelf, toCross); err != nil {
			return err
		}
		if err := s.crossAttend(ctx, layer); err != nil {
			return err
		}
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
func (s *step) selfAttend(ctx context.Context, layer int) error {
	start := 0
	for i, lane := range s.lanes {
		lane.past.push(layer, s.keys[start:], s.values[start:])
		start += len(lane.rows) * s.inner()
		if err := s.read(ctx, s.readings[i][self], layer); err != nil {
			return err
		}
	}
	return nil
}

// crossAttend lets the rows of a lane attend to its passage, and each to its own prompt.
func (s *step) crossAttend(ctx context.Context, layer int) error {
	for _, readings := range s.readings {
		for _, side := range sides {
			if err := s.read(ctx, readings[side], layer); err != nil {
				return err
			}
		}
	}
	return nil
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
