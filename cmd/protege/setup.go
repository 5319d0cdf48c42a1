package main

import (
	"context"

	"github.com/protege-qg/protege"
)

type setupCommand struct {
	modelFlags
}

// Run opens all that ask would.
func (s *setupCommand) Run(ctx context.Context, c *console) error {
	s.verify = true
	p, err := s.open(ctx, c, protege.Options{})
	if err != nil {
		return err
	}
	c.notef("the models are ready, and need no network from now on")
	return p.Close()
}
