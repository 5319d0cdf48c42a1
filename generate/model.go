package generate

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/protege-qg/protege/internal/backend"
	"github.com/protege-qg/protege/internal/onnx"
	"github.com/protege-qg/protege/internal/t5"
	"github.com/protege-qg/protege/models"
)

// Options chooses a model. Its zero value is the default.
type Options struct {
	// Model is "base" (the default), "small", or the path of an adapter.
	Model string
	// Float32 runs the model with unquantised weights and over its whole vocabulary. That is the
	// reference for the default 8-bit form, and takes several times its time and memory. CUDA always does this.
	Float32 bool
}

// A Model is the dual encoder, as a [Generator] that writes one question for each prompt.
//
// It is safe for concurrent use. Calls share its batches and take turns a passage at a time,
// so a short call does not wait for a long one to end. A passage's questions do not depend on
// what else is in its batch, except by a GPU's rounding.
type Model struct {
	t5    *t5.Model
	queue *queue
}

// Open loads a model on rt, first converting it if it is not in the cache.
func Open(ctx context.Context, rt *models.Runtime, options Options) (*Model, error) {
	precision := onnx.Quantized
	if options.Float32 || backend.CUDA(rt) {
		precision = onnx.Float
	}
	model, err := t5.Open(ctx, rt, cmp.Or(options.Model, "base"), precision)
	if err != nil {
		return nil, fmt.Errorf("generate: %w", err)
	}
	return &Model{model, newQueue(model, backend.Threads(rt))}, nil
}

// Name returns the model's size and the start of its adapter's checksum, as in "base-1a2b3c4d".
func (m *Model) Name() string { return m.t5.Name }

// Generate implements [Generator].
func (m *Model) Generate(ctx context.Context, inputs []Input) ([][]Question, error) {
	return m.generate(ctx, inputs, oneBeam)
}

func (m *Model) generate(ctx context.Context, inputs []Input, b beams) ([][]Question, error) {
	questions := make([][]Question, len(inputs))
	var jobs []*job
	for i, in := range inputs {
		questions[i] = make([]Question, len(in.Prompts)*b.groups)
		more, err := plan(m.t5.Tokenizer, in, b, questions[i])
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return nil, fmt.Errorf("generate: passage %d: %w", i, err)
		}
		jobs = append(jobs, more...)
	}
	if err := m.queue.run(ctx, jobs); err != nil {
		return nil, fmt.Errorf("generate: %w", err)
	}
	return questions, nil
}

// Close frees the model, and ends any call in progress with [models.ErrClosed].
// It is safe to repeat.
func (m *Model) Close() error {
	if first, err := m.queue.close(); first {
		return errors.Join(err, m.t5.Close())
	}
	return nil
}
