// Package eval measures question generators on labelled passages, as the PROTEGE paper
// does (Puranik et al., 2023): k questions a passage, each passage scored by itself.
package eval

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/protege-qg/protege/internal/dataset"
	"github.com/protege-qg/protege/metrics"
)

// A System writes questions on a passage, best first.
type System struct {
	Name string
	Ask  func(ctx context.Context, p dataset.Passage, k int) (Output, error)
}

// An Output is what a System made of one passage.
type Output struct {
	Passage   string    `json:"passage"` // its ID
	Questions []string  `json:"questions"`
	Answers   []string  `json:"answers,omitempty"`
	Scores    []float64 `json:"scores,omitempty"`  // the selector's, if there is one
	Targets   []string  `json:"targets,omitempty"` // the reference that each question aims at, if it does
	Refused   string    `json:"refused,omitempty"` // why the passage could not be read

	own bool // the questions are the references, and so are not compared with them
}

// Options say how systems are measured.
type Options struct {
	K       int
	Workers int // passages in progress at once

	Similarity metrics.Metrics // of a passage's k questions with each other; may be nil
	Fidelity   metrics.Metrics // may be nil
	Nearest    bool            // also match each reference with the nearest of the system's pairs

	Progress func(system string, done, total int) // called by one goroutine at a time; may be nil
}

// Sample returns n of passages, or all if n is 0. A larger sample holds a smaller one
// of the same seed.
func Sample(passages []dataset.Passage, n int, seed uint64) []dataset.Passage {
	if n <= 0 || n >= len(passages) {
		return passages
	}
	sample := slices.Clone(passages)
	rand.New(rand.NewPCG(seed, 0)).Shuffle(len(sample), func(i, j int) { sample[i], sample[j] = sample[j], sample[i] })
	return sample[:n]
}

// Run measures a system on passages.
func Run(ctx context.Context, system System, passages []dataset.Passage, opts Options) (Result, error) {
	outputs, tallies := make([]Output, len(passages)), make([]tally, len(passages))
	var mu sync.Mutex
	done := 0
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(max(1, opts.Workers))
	for i, p := range passages {
		group.Go(func() (err error) {
			if err := ctx.Err(); err != nil {
				return err
			}
			if outputs[i], err = system.Ask(ctx, p, opts.K); err == nil {
				outputs[i].Passage = p.ID
				tallies[i], err = score(ctx, p, outputs[i], opts)
			}
			if err != nil {
				return fmt.Errorf("passage %q: %w", p.ID, err)
			}
			mu.Lock()
			defer mu.Unlock()
			if done++; opts.Progress != nil {
				opts.Progress(system.Name, done, len(passages))
			}
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		return Result{}, err
	}
	return Result{System: system.Name, Estimates: estimate(tallies), Outputs: outputs}, nil
}
