// Package review reads quiz drafts with the answerability model, tuned further on labelled drafts.
package review

import (
	"context"
	"slices"
	"strings"

	"github.com/protege-qg/protege/internal/backend"
	"github.com/protege-qg/protege/internal/bert"
	"github.com/protege-qg/protege/internal/quizdraft"
	"github.com/protege-qg/protege/internal/weights/answerability"
	"github.com/protege-qg/protege/internal/weights/quiz"
)

// Limits on what the model reads, in tokens.
const (
	maxTitle   = 16
	maxHeading = 14
	maxInput   = 144
)

// A Model is a [quizdraft.Reviewer]. It loads when it is first needed, and is safe for concurrent use.
type Model struct {
	*bert.Lazy
	rt *backend.Runtime
}

// New returns a model that runs on rt.
func New(rt *backend.Runtime) *Model {
	open := func(ctx context.Context) (*bert.MiniLM, error) {
		return bert.OpenCrossEncoder(ctx, rt, "reviewer", answerability.Adapter, quiz.Reviewer)
	}
	return &Model{bert.NewLazy(open), rt}
}

// Review implements [quizdraft.Reviewer].
func (m *Model) Review(ctx context.Context, readings []quizdraft.Reading) ([]float64, error) {
	model, err := m.Open(ctx)
	if err != nil {
		return nil, err
	}
	return backend.Map(ctx, m.rt, readings, func(ctx context.Context, r quizdraft.Reading) (float64, error) {
		ids, types := Tokens(model.Tokenizer, r)
		logits, err := model.Encoder.Run(ctx, ids, types)
		if err != nil {
			return 0, err
		}
		return float64(logits[0]), nil // the others are of the faults
	})
}

// Tokens lays a reading out as "item [SEP] title | heading | answer".
func Tokens(t *bert.Tokenizer, r quizdraft.Reading) (ids, types []int64) {
	title, heading, _ := strings.Cut(r.Topic, " > ")
	bar := t.Split("|")
	setting := slices.Concat(t.Head(title, maxTitle), bar, t.Head(heading, maxHeading), bar, t.Split(r.Answer))
	return t.Join(maxInput, t.Split(r.Item), setting)
}
