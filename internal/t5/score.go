package t5

import (
	"github.com/tphakala/simd/f32"

	"github.com/protege-qg/protege/internal/onnx"
	"github.com/protege-qg/protege/internal/tensors"
)

// contending is how far behind the best a logit in 8 bits may be, and still be worked out exactly.
const contending = 5

// score gives each row the shortlist's logits, followed by those of its passage's own tokens.
func (s *step) score(states, shortlisted tensors.Matrix) {
	for _, lane := range s.lanes {
		lane.Logits = lane.Logits[:0]
	}
	s.eachRow(func(i int, lane *Lane, row *row) {
		logits := s.scratch.floats(len(s.shortlist) + len(lane.own))
		n := copy(logits, shortlisted.Row(i))
		s.refine(logits[:n], states.Row(i))
		lane.ownHead.Apply(logits[n:], states.Row(i))
		lane.Logits = append(lane.Logits, logits)
		lane.Confidence[row.index] = s.grade.probability(states.Row(i))
	})
}

// refine redoes in float32 the few logits that contend. Left in 8 bits, the output layer would
// change more questions than all the others together.
func (m *Model) refine(logits, state []float32) {
	least := f32.Max(logits) - contending
	for i, logit := range logits[:m.exactHead.Rows] {
		if logit > least {
			logits[i] = tensors.Dot(m.exactHead.Row(i), state)
		}
	}
}

// headOf returns the output layer's rows for some tokens.
func (m *Model) headOf(tokens []int32) (tensors.Matrix, error) {
	rows := tensors.Matrix{Rows: len(tokens), Cols: m.width, Data: make([]float32, len(tokens)*m.width)}
	return rows, onnx.Lookup(m.head, rows.Data, tokens)
}
