// Package metrics scores sets of questions: for diversity ([Distinct], [Entropy],
// [SelfBLEU], [Diverse]) and against references ([BLEU], [ROUGE], [METEOR], [TopK], [Match]).
// It is pure Go, and everything in it is safe for concurrent use.
//
// Plain functions return a number. A [Metrics] returns named scores that say how they
// were made, and any number of them combine with [All]. The packages bertscore and
// fidelity hold the ones that need a model, and metricstest asserts on scores in a test.
package metrics

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/protege-qg/protege/metrics/internal/check"
)

// A Set is the questions to score. References and Passages are optional; where they
// are given, element i belongs to Questions[i].
type Set struct {
	Questions  []string
	References [][]string // the wordings that each question is compared with
	Passages   []string   // the text that each question was asked on
}

// A Score is a number and how it was made. Two scores are comparable only if their
// signatures are equal.
type Score struct {
	Name      string  `json:"name"`
	Value     float64 `json:"value"`
	Signature string  `json:"signature"`
}

// Scores are the results of a [Metrics], in a fixed order.
type Scores []Score

// Get returns the value of the first score with the given name, and whether there is one.
func (s Scores) Get(name string) (float64, bool) {
	for _, score := range s {
		if score.Name == name {
			return score.Value, true
		}
	}
	return 0, false
}

// String returns a table with a line for each score.
func (s Scores) String() string {
	var table strings.Builder
	w := tabwriter.NewWriter(&table, 0, 0, 2, ' ', 0)
	for _, score := range s {
		_, _ = fmt.Fprintf(w, "%s\t%.4f\t%s\n", score.Name, score.Value, score.Signature)
	}
	_ = w.Flush() // a Builder cannot fail
	return table.String()
}

// Metrics scores a set of questions. It may be called from several goroutines at once.
// Those of this module score an empty set as 0.
type Metrics interface {
	Measure(ctx context.Context, set Set) (Scores, error)
}

// Func adapts a function to a [Metrics].
type Func func(ctx context.Context, set Set) (Scores, error)

// Measure calls f.
func (f Func) Measure(ctx context.Context, set Set) (Scores, error) { return f(ctx, set) }

// All returns the scores of each of its arguments in turn.
func All(metrics ...Metrics) Metrics {
	return Func(func(ctx context.Context, set Set) (Scores, error) {
		var all Scores
		for _, m := range metrics {
			scores, err := m.Measure(ctx, set)
			if err != nil {
				return nil, err
			}
			all = append(all, scores...)
		}
		return all, nil
	})
}

// Default measures [Diversity] and, if the set has references, [BLEU], [ROUGE],
// [METEOR] and [Match]. It needs no model.
func Default() Metrics {
	return Func(func(ctx context.Context, set Set) (Scores, error) {
		if len(set.References) == 0 {
			return Diversity{}.Measure(ctx, set)
		}
		return All(Diversity{}, BLEU{}, ROUGE{}, METEOR{}, Match{}).Measure(ctx, set)
	})
}

// Average measures each set by itself and returns the mean of each score, with "mean_"
// before its name. This is how the PROTEGE paper reports Dist-n and Entropy-n, a set
// being the questions of one passage. It differs from the pooled figure, that of all
// the questions as one set, since unrelated questions share their function words.
// With no sets there are no scores.
func Average(ctx context.Context, m Metrics, sets []Set) (Scores, error) {
	var means Scores
	for i, set := range sets {
		scores, err := m.Measure(ctx, set)
		if err != nil {
			return nil, fmt.Errorf("set %d: %w", i+1, err)
		}
		if i == 0 {
			means = slices.Clone(scores)
			continue
		}
		if !slices.EqualFunc(means, scores, func(a, b Score) bool { return a.Name == b.Name }) {
			return nil, fmt.Errorf("metrics: sets 1 and %d have different scores; give references for every set or for none", i+1)
		}
		for j, score := range scores {
			means[j].Value += score.Value
		}
	}
	for j, sum := range means {
		means[j] = Score{"mean_" + sum.Name, sum.Value / float64(len(sets)), sum.Signature + " averaged=sets"}
	}
	return means, nil
}

// each calls f with every question of set and its references.
func each(ctx context.Context, set Set, f func(question string, references []string)) error {
	if err := check.References(set.Questions, set.References); err != nil {
		return err
	}
	for i, question := range set.Questions {
		if err := ctx.Err(); err != nil {
			return err
		}
		f(question, set.References[i])
	}
	return nil
}

// ratio is a / b, or 0 if there is nothing to divide by.
func ratio[T int | float64](a T, b int) float64 {
	if b == 0 {
		return 0
	}
	return float64(a) / float64(b)
}
