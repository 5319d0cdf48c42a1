package main

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/protege-qg/protege/cmd/protege-fleet/internal/queue"
	"github.com/protege-qg/protege/internal/printable"
)

type statusCommand struct{}

func (statusCommand) Run(ctx context.Context, c *console, database address) error {
	q, err := queue.Open(ctx, string(database), false)
	if err != nil {
		return err
	}
	defer q.Close()
	s, err := q.Status(ctx)
	if err != nil {
		return err
	}
	rate, err := q.Rate(ctx)
	if err != nil {
		return err
	}
	failures, err := q.Failures(ctx)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintln(c.out, strings.Join(report(s, rate, failures), "\n"))
	return err
}

func report(s queue.Status, perMinute float64, failures []queue.Failure) []string {
	left := s.Running + s.Waiting
	lines := []string{fmt.Sprintf("%s: %d done, %d running, %d waiting, %d failed",
		printable.Count(s.Done+left+s.Failed, "document"), s.Done, s.Running, s.Waiting, s.Failed)}
	for model, n := range s.Left {
		lines = append(lines, printable.Line(fmt.Sprintf("left for model %s: %d", model.Name, n)))
	}
	slices.Sort(lines[1:])

	switch {
	case left > 0 && s.Running == 0:
		lines = append(lines, "no worker is at work; start one with `protege-fleet work`")
	case left > 0 && perMinute > 0:
		remaining := time.Duration(float64(left) / perMinute * float64(time.Minute))
		lines = append(lines, fmt.Sprintf("rate: %.1f documents a minute; about %v to go", perMinute, remaining.Round(time.Second)))
	case perMinute > 0:
		lines = append(lines, fmt.Sprintf("rate: %.1f documents a minute", perMinute))
	}

	for _, f := range failures {
		lines = append(lines, printable.Line("failed: "+f.Source+": "+f.Cause))
	}
	if len(failures) > 0 {
		lines = append(lines, "submit a failed document again to retry it")
	}
	return lines
}
