package diversity

import (
	"testing"

	"github.com/protege-qg/protege/metrics"
	"github.com/protege-qg/protege/metrics/metricstest"
)

func TestQuestionsAreVaried(t *testing.T) {
	set := metrics.Set{Questions: Questions}
	metricstest.AtLeast(t, set, metricstest.Limits{"dist1": 0.7, "dist2": 0.9})
	metricstest.AtMost(t, set, metricstest.Limits{"self_bleu": 0.2})
}
