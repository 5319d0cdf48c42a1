package fidelity

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/protege-qg/protege/internal/testmodels"
	"github.com/protege-qg/protege/kb"
	"github.com/protege-qg/protege/metrics"
)

func TestJudge(t *testing.T) {
	const (
		passage = "The Kelo K2 charges in 2 hours. It plays for 14 hours."
		charge  = "How long does the Kelo K2 take to charge?"
	)
	ctx := t.Context()
	j, err := Open(ctx, testmodels.Runtime(t))
	if err != nil {
		t.Fatal(err)
	}
	// The formula applied to the logits of transformers 5.27.1.
	for question, want := range map[string]float64{
		charge: 0.99999355, "Who makes the Kelo K2?": 2.5691686e-05, "Is the Kelo K2 slow to charge?": 0.97816247, " ": 0,
	} {
		if got, err := j.Answerable(ctx, question, passage); err != nil || !(math.Abs(got-want) <= 1e-3*want) {
			t.Errorf("%q: got %v, %v; want %v", question, got, err, want)
		}
	}

	long := strings.Repeat("Orders ship from our warehouse on weekdays. ", 65) + passage // past the model's 512 tokens
	scores, err := j.Measure(ctx, metrics.Set{Questions: []string{charge, charge}, Passages: []string{long, ""}})
	if got, _ := scores.Get("fidelity"); err != nil || math.Abs(got-0.5) > 0.02 {
		t.Errorf("a long passage and an empty one: got %v, %v; want 0.5", scores, err)
	}

	scores, err = j.Pairs(ctx, []kb.Pair{{Question: charge, Title: "Kelo K2", Answer: "It charges in 2 hours."}})
	if got, _ := scores.Get("fidelity"); err != nil || got < 0.9 {
		t.Errorf("a stored pair: got %v, %v; want over 0.9", scores, err)
	}

	for want, set := range map[string]metrics.Set{
		"1 questions but 0 passages": {Questions: []string{charge}},
		"limit 128":                  {Questions: []string{long}, Passages: []string{passage}},
	} {
		if _, err := j.Measure(ctx, set); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestEverySpanIsWholeInSomeWindow(t *testing.T) {
	const size = window - maxQuestion - 4
	var tokens []int64
	for n := range 3 * size {
		parts := slices.Collect(windows(tokens, size))
		for start := range n {
			end := min(start+maxAnswer, n) - 1
			if !slices.ContainsFunc(parts, func(w []int64) bool { return len(w) <= size && w[0] <= int64(start) && int64(end) <= w[len(w)-1] }) {
				t.Fatalf("of %d tokens, no window holds %d to %d", n, start, end)
			}
		}
		tokens = append(tokens, int64(n))
	}
}
