package answerability

import (
	"math"
	"testing"

	"github.com/protege-qg/protege/internal/testmodels"
	"github.com/protege-qg/protege/kb"
	"github.com/protege-qg/protege/selectkb"
)

func TestScoresMatchPyTorch(t *testing.T) {
	m, err := Open(t.Context(), testmodels.Runtime(t))
	if err != nil {
		t.Fatal(err)
	}
	for question, want := range map[string]float64{"How long does the Kelo K2 take to charge?": 1.9941, "What colours does the Kelo K2 come in?": -2.3909} {
		pair := kb.Pair{Title: "Kelo K2 speaker", Heading: "Battery and care", Answer: "The K2 charges in 2 hours over USB-C.", Question: question}
		scores, err := m.Score(t.Context(), []selectkb.Candidate{{Pair: pair}})
		if err != nil {
			t.Fatal(err)
		}
		got := math.Log(scores[0] / (1 - scores[0]))
		t.Log(got, want)
		if math.Abs(got-want) > 0.3 {
			t.Errorf("%q has logit %v, want %v", question, got, want)
		}
	}
}
