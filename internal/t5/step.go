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
	queries, found            [3][]float32      // by side or self; a row is as wide as the layer's heads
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
		s.queries[i], s.found[i] = r.scratch.floats(n*r.inner()), r.scratch.floats(n*r.inner())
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
	rows := run{first, first + len(lane.rows)}
	return [3]reading{
		contextSide: {context, s.mask(context, slices.Repeat([]run{{0, context.tokens}}, len(lane.rows))), rows},
		promptSide:  {prompts, s.mask(prompts, lane.prompts()), rows},
		self:        {cache: &lane.past, rows: rows},
	}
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
	stream, between := view(s.stream), view(s.between)
	inputs := []backend.Tensor{between}
	for layer := range s.depth {
		heads := func(of [3][]float32, which int) backend.Tensor {
			return headRows(of[which], n, s.attending[which][layer])
		}
		own := s.attending[self][layer]
		if err := s.stage(ctx, 2*layer, inputs, stream, heads(s.queries, self), headRows(s.keys, n, own), headRows(s.values, n, own)); err != nil {
			return err
		}
		if err := s.selfAttend(ctx, layer); err != nil {
			return err
		}
		inputs = []backend.Tensor{stream, heads(s.found, self)}
		if err := s.stage(ctx, 2*layer+1, inputs, between, heads(s.queries, int(contextSide)), heads(s.queries, int(promptSide))); err != nil {
			return err
		}
		if err := s.crossAttend(ctx, layer); err != nil {
			return err
		}
		inputs = []backend.Tensor{between, heads(s.found, int(contextSide)), heads(s.found, int(promptSide)), view(s.prompted)}
	}
	states, logits := s.stream, s.matrix(n, len(s.shortlist))
	if err := s.stage(ctx, 2*s.depth, inputs, view(states), view(logits)); err != nil {
		return err
	}
	s.score(states, logits)
	return nil
}

func (s *step) stage(ctx context.Context, i int, inputs []backend.Tensor, outputs ...backend.Tensor) error {
	return s.stages[i].RunHeld(ctx, inputs, outputs)
}

func view(m tensors.Matrix) backend.Tensor { return backend.NewTensor(m.Data, m.Rows, m.Cols) }

// headRows views the start of data as n rows of some heads.
func headRows[T float32 | float16.Float16](data []T, n int, heads []int) backend.Tensor {
	return backend.NewTensor(data[:n*len(heads)*headSize], n, len(heads)*headSize)
}

// selfAttend lets each row attend to its own tokens, the new one among them.
func (s *step) selfAttend(ctx context.Context, layer int) error {
	for i, lane := range s.lanes {
		start := s.readings[i][self].rows.start * len(s.attending[self][layer]) * headSize
		lane.past.push(layer, s.keys[start:], s.values[start:])
		if err := s.read(ctx, i, self, layer); err != nil {
			return err
		}
	}
	return nil
}

// crossAttend lets the rows of a lane attend to its passage, and each to its own prompt.
func (s *step) crossAttend(ctx context.Context, layer int) error {
	for i := range s.lanes {
		for side := range sides {
			if err := s.read(ctx, i, side, layer); err != nil {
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
