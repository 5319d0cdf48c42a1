// Package generate writes questions for prompts. [Open] loads the dual encoder of
// PROTEGE (Puranik et al., 2023); anything else that writes questions can stand in as a [Generator].
package generate

import (
	"context"

	"github.com/protege-qg/protege/document"
	"github.com/protege-qg/protege/prompts"
)

// An Input is a passage and the prompts to write questions for.
type Input struct {
	Passage document.Passage
	Prompts []prompts.Prompt
}

// A Question is a generator's raw output, before any check.
type Question struct {
	Prompt     int // its index in Input.Prompts
	Text       string
	LogProb    float64 // the mean log-probability of its tokens, or 0 if unknown
	Confidence float64 // its generator's estimate of the probability that the pair is good, or 0 if unknown
	Unfinished bool    // it was cut off at the generator's length limit
	Model      string  // what wrote it
}

// A Generator writes questions for many passages at a time. Element i of the result
// holds the questions for inputs[i], any number to a prompt. It may be called from
// several goroutines at once.
type Generator interface {
	Generate(ctx context.Context, inputs []Input) ([][]Question, error)
}

// Func adapts a function to a [Generator].
type Func func(ctx context.Context, inputs []Input) ([][]Question, error)

// Generate calls f.
func (f Func) Generate(ctx context.Context, inputs []Input) ([][]Question, error) {
	return f(ctx, inputs)
}
