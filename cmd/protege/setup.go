package main

import (
	"context"

	"github.com/protege-qg/protege"
	"github.com/protege-qg/protege/models"
)

type setupCommand struct {
	modelFlags
}

// Run opens all that ask would, reading every cached byte so that any damage is repaired.
func (s *setupCommand) Run(ctx context.Context, c *console) error {
	rt, err := s.openRuntime(ctx, c, models.Options{Verify: true})
	if err != nil {
		return err
	}
	defer rt.Close()
	p, err := protege.New(ctx, protege.Options{Runtime: rt, Model: s.Model})
	if err != nil {
		return err
	}
	c.notef("the models are ready, and need no network from now on")
	return p.Close()
}
