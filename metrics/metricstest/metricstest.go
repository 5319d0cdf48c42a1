// Package metricstest lets a Go test hold a set of questions to a standard.
package metricstest

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/protege-qg/protege/metrics"
)

// Limits maps the name of a score, such as "dist2", to its limit.
type Limits map[string]float64

// AtLeast fails the test unless each named score of set reaches its floor. The scores are
// those of [metrics.Default] and of more. An empty set fails, and so does an unknown name.
func AtLeast(t testing.TB, set metrics.Set, floors Limits, more ...metrics.Metrics) {
	t.Helper()
	assert(t, set, floors, more, "at least", func(value, floor float64) bool { return value >= floor })
}

// AtMost is [AtLeast] for the scores where lower is better, such as "self_bleu".
func AtMost(t testing.TB, set metrics.Set, ceilings Limits, more ...metrics.Metrics) {
	t.Helper()
	assert(t, set, ceilings, more, "at most", func(value, ceiling float64) bool { return value <= ceiling })
}

func assert(t testing.TB, set metrics.Set, limits Limits, more []metrics.Metrics, want string, ok func(value, limit float64) bool) {
	t.Helper()
	if !slices.ContainsFunc(set.Questions, func(q string) bool { return strings.TrimSpace(q) != "" }) {
		t.Errorf("there are no questions to score")
		return
	}
	if len(limits) == 0 {
		t.Errorf("there are no limits to check")
		return
	}
	// The caller's come first, so that their settings win where a name is shared.
	scores, err := metrics.All(metrics.All(more...), metrics.Default()).Measure(t.Context(), set)
	if err != nil {
		t.Errorf("cannot score the questions: %v", err)
		return
	}
	var faults strings.Builder
	for _, name := range slices.Sorted(maps.Keys(limits)) {
		i := slices.IndexFunc(scores, func(s metrics.Score) bool { return s.Name == name })
		if i < 0 {
			fmt.Fprintf(&faults, "no score is named %q; there are %s\n", name, names(scores))
		} else if s := scores[i]; !ok(s.Value, limits[name]) {
			fmt.Fprintf(&faults, "%s is %.4f, want %s %g (%s)\n", name, s.Value, want, limits[name], s.Signature)
		}
	}
	if faults.Len() > 0 {
		t.Errorf("%s%s", &faults, list(set.Questions))
	}
}

func names(scores metrics.Scores) string {
	var names []string
	for _, score := range scores {
		names = append(names, score.Name)
	}
	return strings.Join(names, ", ")
}

func list(questions []string) string {
	const shown = 20
	text := "the questions:\n\t" + strings.Join(questions[:min(shown, len(questions))], "\n\t")
	if len(questions) > shown {
		text += fmt.Sprintf("\n\tand %d more", len(questions)-shown)
	}
	return text
}
