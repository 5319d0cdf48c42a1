package main

import (
	"context"

	"github.com/protege-qg/protege"
	"github.com/protege-qg/protege/internal/bert"
	"github.com/protege-qg/protege/internal/review"
	"github.com/protege-qg/protege/internal/wording"
)

type setupCommand struct {
	modelFlags
}

// Run opens all that ask, triples and paraphrase would.
func (s *setupCommand) Run(ctx context.Context, c *console) error {
	s.verify = true
	p, err := s.open(ctx, c, protege.Options{})
	if err != nil {
		return err
	}
	defer p.Close()
	// A pipeline loads these only when they are first needed.
	for _, model := range []*bert.Lazy{wording.NewMeaning(p.runtime).Lazy, review.New(p.runtime).Lazy} {
		if _, err := model.Open(ctx); err != nil {
			return err
		}
		defer model.Close()
	}
	c.notef("the models are ready, and need no network from now on")
	return nil
}
