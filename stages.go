package protege

import (
	"context"
	"errors"
	"io"
	"slices"

	"github.com/protege-qg/protege/generate"
	"github.com/protege-qg/protege/internal/quizdraft"
	"github.com/protege-qg/protege/internal/review"
	"github.com/protege-qg/protege/internal/wording"
	"github.com/protege-qg/protege/metrics"
	"github.com/protege-qg/protege/models"
	"github.com/protege-qg/protege/prompts"
	"github.com/protege-qg/protege/prompts/cagnn"
	"github.com/protege-qg/protege/selectkb/answerability"
)

type stages struct {
	prompter  Prompter
	generator Generator
	selector  Selector
	metrics   Metrics
	meaning   *wording.Meaning
	reviewer  quizdraft.Reviewer // nil with no runtime
	factFloor *float64           // the selector's default floor for facts, if not its own
	owned     []io.Closer        // what was opened for them, in that order
}

// openStages takes the caller's stages, and opens a default for each of the rest.
func openStages(ctx context.Context, o Options) (stages, error) {
	s := stages{prompter: o.Prompter, generator: o.Generator, selector: o.Selector, metrics: o.Metrics}
	if err := s.openModels(ctx, o); err != nil {
		return stages{}, errors.Join(err, s.close())
	}
	if o.ExtraPrompter != nil {
		s.prompter = prompts.Join(s.prompter, o.ExtraPrompter)
	}
	if s.metrics == nil {
		s.metrics = metrics.Default()
	}
	return s, nil
}

func (s *stages) openModels(ctx context.Context, o Options) (err error) {
	if s.prompter == nil && s.generator != nil && s.selector != nil && o.Runtime == nil { // no model is to be loaded
		s.prompter = prompts.Answers()
	}
	rt := o.Runtime
	if rt == nil && (s.generator == nil || s.selector == nil) {
		if rt, err = models.Open(ctx, models.Options{Download: o.Download, Cache: o.Cache, Threads: o.Threads, CUDA: o.CUDA}); err != nil {
			return err
		}
		s.owned = append(s.owned, rt)
	}
	s.meaning = wording.NewMeaning(rt)
	s.owned = append(s.owned, s.meaning)
	if rt != nil {
		model := review.New(rt)
		s.reviewer, s.owned = model, append(s.owned, model)
	}
	if s.prompter == nil {
		model, err := cagnn.Open(ctx, rt)
		if err != nil {
			return err
		}
		s.prompter, s.owned = model, append(s.owned, model)
	}
	if s.generator == nil {
		model, err := generate.Open(ctx, rt, generate.Options{Model: o.Model})
		if err != nil {
			return err
		}
		s.generator, s.owned = model, append(s.owned, model)
	}
	if s.selector == nil {
		model, err := answerability.Open(ctx, rt)
		if err != nil {
			return err
		}
		s.selector, s.owned = model.Selector(), append(s.owned, model)
		s.factFloor = new(0.3) // it learned from prose, and underrates a good question about a fact
	}
	return nil
}

func (s *stages) close() (err error) {
	for _, owned := range slices.Backward(s.owned) {
		err = errors.Join(err, owned.Close())
	}
	return err
}
