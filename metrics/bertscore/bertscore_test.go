package bertscore

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/protege-qg/protege/internal/testmodels"
	"github.com/protege-qg/protege/metrics"
)

// The scores are from bert-score 0.3.13, and the tokens from tokenizers 0.23.3.
func TestAgainstReference(t *testing.T) {
	const a, b, c = "How long does the battery last?", "What is the battery life?", "Can I return a Škoda?"
	ctx := t.Context()
	s, err := Open(ctx, testmodels.Runtime(t), Options{})
	if err != nil {
		t.Fatal(err)
	}
	near := func(name string, got, want float64) {
		t.Helper()
		if !(math.Abs(got-want) < 1e-4) {
			t.Errorf("%s = %v, want %v", name, got, want)
		}
	}

	ids := []int64{243, 18, 5, 229, 176, 18, 1437, 6129, 4, 50121, 50140, 2742, 21402, 330, 11939, 47416, 46, 15389, 46499, 11582, 50141, 18636, 7471, 155, 4, 401, 23108, 1437, 1437}
	if got := s.model.Encode("It's the K2's  cable.\r\n\n Škoda 東京\u00a0😀 3.6GHz  "); !slices.Equal(got, ids) {
		t.Errorf("tokens = %v, want %v", got, ids)
	}

	rescaled := Scorer{s.model, Options{Rescale: true, PrefixSpace: true}}
	score, err := rescaled.Compare(ctx, a, b)
	if err != nil {
		t.Fatal(err)
	}
	near("rescaled precision", score.Precision, 0.579324)
	near("rescaled recall", score.Recall, 0.639268)
	near("rescaled F1", score.F1, 0.609548)
	if want := "roberta-base@e2da8e2 layer=10 idf=false rescaled=true"; !strings.Contains(score.Signature, want) {
		t.Errorf("signature %q lacks %q", score.Signature, want)
	}

	set := metrics.Set{Questions: []string{a, b, c, " "}, References: [][]string{{c, b}, {c}, {c}, {c}}}
	scores, err := metrics.All(s, s.Pairwise()).Measure(ctx, set)
	if err != nil {
		t.Fatal(err)
	}
	near("bertscore", scores[0].Value, (0.938555+0.848233+1+0)/4)
	near("self_bertscore", scores[1].Value, (0.938555+0.837343+0.848233)/6)

	if _, err := s.Compare(ctx, a, strings.Repeat("é", 5000)); err == nil || !strings.Contains(err.Error(), "limit 510") {
		t.Errorf("a long text gave %v", err)
	}
	if _, err := s.Pairwise().Measure(ctx, metrics.Set{Questions: make([]string, 1001)}); err == nil {
		t.Error("1,001 questions were compared pairwise")
	}
}
