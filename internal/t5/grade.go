package t5

import (
	"math"

	"github.com/protege-qg/protege/internal/tensors"
)

// A grade is a linear layer's weights and then its bias. It reads the decoder's output at the step
// that writes EOS, and gives the logit that the pair is good. It is nil if the adapter has none.
type grade []float32

func (a adapter) grade() (grade, error) {
	if !a.Has("grade") {
		return nil, nil
	}
	g := a.Vector("grade", a.size.width+1)
	return g, a.fault()
}

func (g grade) probability(state []float32) float64 {
	if g == nil {
		return 0
	}
	return 1 / (1 + math.Exp(-float64(tensors.Dot(state, g[:len(state)])+g[len(state)])))
}
