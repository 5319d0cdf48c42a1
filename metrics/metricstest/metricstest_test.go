package metricstest

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/protege-qg/protege/metrics"
)

type recorder struct {
	testing.TB
	failure string
}

func (r *recorder) Errorf(format string, args ...any) { r.failure += fmt.Sprintf(format, args...) }

func TestFailuresAreReadable(t *testing.T) {
	twice := metrics.Set{Questions: []string{"What is RAM?", "What is RAM?"}}
	for want, assert := range map[string]func(testing.TB){
		"dist1 is 0.5000, want at least 0.6 (distinct n=1 tokens=words case=folded)\nthe questions:\n\tWhat is RAM?": func(t testing.TB) {
			AtLeast(t, twice, Limits{"dist1": 0.6, "dist2": 0.5})
		},
		"self_bleu is 1.0000, want at most 0.3":       func(t testing.TB) { AtMost(t, twice, Limits{"self_bleu": 0.3}) },
		`no score is named "dist-1"; there are dist1`: func(t testing.TB) { AtLeast(t, twice, Limits{"dist-1": 0}) },
		"want at least NaN":                           func(t testing.TB) { AtLeast(t, twice, Limits{"dist1": math.NaN()}) },
		"no questions":                                func(t testing.TB) { AtMost(t, metrics.Set{}, Limits{"self_bleu": 1}) },
		"no limits":                                   func(t testing.TB) { AtLeast(t, twice, nil) },
		"references for 0":                            func(t testing.TB) { AtLeast(t, twice, Limits{"bleu": 0}, metrics.BLEU{}) },
	} {
		r := &recorder{TB: t}
		if assert(r); !strings.Contains(r.failure, want) {
			t.Errorf("the failure is %q, want %q in it", r.failure, want)
		}
	}
}

func TestCallersMetricsComeFirst(t *testing.T) {
	AtLeast(t, metrics.Set{Questions: []string{"a b c d"}}, Limits{"ent1": 1.99, "dist1": 1}, metrics.Diversity{Bits: true})
}
