package t5

import (
	"context"

	"github.com/protege-qg/protege/internal/backend"
	"github.com/protege-qg/protege/internal/tensors"
)

func (s size) decoderPorts() (inputs, outputs []string) {
	inputs, outputs = []string{"tokens", "prompted", "rows"}, []string{"states", "logits"}
	for i := range laneCount {
		inputs = append(inputs, laneName(i, "bias"), laneName(i, "mask"))
		for _, owner := range []string{contextSide.String(), promptSide.String(), "past"} {
			inputs = append(inputs, s.cacheNames(laneName(i, owner))...)
		}
		outputs = append(outputs, s.cacheNames(laneName(i, "present"))...)
	}
	return inputs, outputs
}

// Step scores the next token of every row, into each lane's Logits. Before the next step, each
// lane must be extended or removed. After an error, all must be removed.
func (b *Batch) Step(ctx context.Context) error {
	b.scratch.reset()
	b.history[0], b.history[1] = b.history[1], b.history[0]
	b.history[0].reset()

	n := b.rowCount()
	states, logits := b.scratch.take(n*b.width), b.scratch.take(n*len(b.shortlist))
	outputs := append(b.outputs[:0], backend.NewTensor(states, n, b.width), backend.NewTensor(logits, n, len(b.shortlist)))
	inputs, err := b.appendRows(b.inputs[:0], n)
	if err != nil {
		return err
	}
	for i := range laneCount {
		lane := b.idle
		if i < len(b.lanes) {
			lane = b.lanes[i]
		}
		inputs, outputs = b.appendLane(inputs, outputs, lane)
	}
	b.inputs, b.outputs = inputs, outputs
	if err := b.decoder.Run(ctx, inputs, outputs); err != nil {
		return err
	}
	b.score(tensors.Matrix{Cols: b.width, Data: states}, tensors.Matrix{Cols: len(b.shortlist), Data: logits})
	return nil
}

// appendRows appends the inputs that cover all n rows.
func (b *Batch) appendRows(inputs []backend.Tensor, n int) ([]backend.Tensor, error) {
	tokens, prompted, counts := make([]int32, 0, n), make([]float32, n), make([]int64, laneCount)
	for i, lane := range b.lanes {
		counts[i] = int64(len(lane.rows))
		for _, r := range lane.rows {
			if r.prompted {
				prompted[len(tokens)] = 1
			}
			tokens = append(tokens, r.last)
		}
	}
	embedded := b.scratch.take(n * b.width)
	inputs = append(inputs, backend.NewTensor(embedded, n, b.width), backend.NewTensor(prompted, n, 1), backend.NewTensor(counts, laneCount))
	return inputs, b.embeddings.read(embedded, tokens)
}

// appendLane appends a lane's inputs and outputs, and makes those outputs its past.
func (b *Batch) appendLane(inputs, outputs []backend.Tensor, lane *Lane) (_, _ []backend.Tensor) {
	rows, length, promptTokens := len(lane.rows), lane.written+1, lane.lengths[promptSide]
	bias, mask := b.scratch.take(b.heads*length), b.scratch.take(rows*promptTokens)
	b.positions.latest(bias, length)
	for i, r := range lane.rows {
		window(mask[i*promptTokens:(i+1)*promptTokens], r.start, r.end)
	}
	inputs = append(inputs, backend.NewTensor(bias, 1, b.heads, 1, length), backend.NewTensor(mask, 1, 1, rows, promptTokens))
	inputs = b.appendCaches(inputs, lane)
	for i, past := range lane.past {
		lane.past[i] = b.history[0].take(rows * length * b.inner())
		inputs = append(inputs, backend.NewTensor(past, rows, b.heads, lane.written, headSize))
		outputs = append(outputs, backend.NewTensor(lane.past[i], rows, b.heads, length, headSize))
	}
	return inputs, outputs
}

// score gives each row the shortlist's logits, followed by those of its passage's own tokens.
func (b *Batch) score(states, shortlisted tensors.Matrix) {
	next := 0
	for _, lane := range b.lanes {
		lane.written++
		lane.Logits = lane.Logits[:0]
		own := tensors.Matrix{Rows: len(lane.own), Cols: b.width, Data: lane.ownHead}
		for _, r := range lane.rows {
			lane.Confidence[r.prompt] = b.grade.probability(states.Row(next))
			logits := b.scratch.take(len(b.shortlist) + own.Rows)
			n := copy(logits, shortlisted.Row(next))
			for i := range own.Rows {
				logits[n+i] = tensors.Dot(states.Row(next), own.Row(i))
			}
			lane.Logits = append(lane.Logits, logits)
			next++
		}
	}
}
