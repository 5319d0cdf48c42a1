package main

import (
	"context"

	"github.com/protege-qg/protege"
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
	meaning := wording.NewMeaning(p.runtime) // which a pipeline loads only when it is first needed
	defer meaning.Close()
	if _, err := meaning.Embed(ctx, ""); err != nil {
		return err
	}
	c.notef("the models are ready, and need no network from now on")
	return nil
}
