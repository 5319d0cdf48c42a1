package metrics_test

import (
	"math"
	"testing"

	"github.com/protege-qg/protege/metrics"
)

// The values are from sacreBLEU 2.6.0 (effective order), rouge-score 0.1.2 (score_multi)
// and NLTK 3.10.4 (13a tokens, Snowball stems, no WordNet).
var pinned = []struct {
	candidate  string
	references []string
	bleu       [4]float64 // by metrics.Smoothing
	rouge      [3]float64 // 1, 2, L
	meteor     float64
}{
	{
		"How long does the Kelo K2's battery last?", []string{"How long will the battery of the Kelo K2 last?"},
		[4]float64{0.13744438, 0.07309699, 0.22444574, 0}, [3]float64{0.73684211, 0.35294118, 0.63157895}, 0.69444444,
	},
	{
		"Is the 3.6-inch model $1,200, or less?", []string{"Does the 3.6-inch model cost $1,200?", "Is the small model $1,200 or more, with tax?"},
		[4]float64{0.47718971, 0.47718971, 0.53728497, 0.47718971}, [3]float64{0.73684211, 0.58823529, 0.73684211}, 0.76363358,
	},
	{
		"what cleans the filters, and the the fan", []string{"How do I clean the filter and the fans?"},
		[4]float64{0.094429443, 0.050220372, 0.17065327, 0}, [3]float64{0.35294118, 0.13333333, 0.35294118}, 0.43069585,
	},
	{
		"Can AT&amp;T (or a..5) ship in 2-3 days?", []string{"Can AT&T ship it in 2 - 3 days?"},
		[4]float64{0.4385069, 0.4385069, 0.47276851, 0.4385069}, [3]float64{0.76190476, 0.42105263, 0.76190476}, 0.87107438,
	},
	{"why", []string{"why not"}, [4]float64{0.36787944, 0.36787944, 0.36787944, 0.36787944}, [3]float64{0.66666667, 0, 0.66666667}, 0.26315789},
	{"is it free", []string{"free it is"}, [4]float64{0.39685026, 0.17099759, 0.6389431, 0}, [3]float64{1, 0, 0.33333333}, 0.5},
	{candidate: "up", references: []string{"down"}},
	{candidate: "", references: []string{"Is it free?"}},
}

func TestPinnedValues(t *testing.T) {
	var corpus metrics.Set
	for _, p := range pinned {
		t.Run(p.candidate, func(t *testing.T) {
			for s, want := range p.bleu {
				bleu := metrics.BLEU{Smoothing: metrics.Smoothing(s)}
				near(t, "BLEU "+bleu.Smoothing.String(), bleu.Sentence(p.candidate, p.references...), want)
			}
			expect(t, metrics.Default(), against(p.references, p.candidate),
				values{"rouge_1": p.rouge[0], "rouge_2": p.rouge[1], "rouge_l": p.rouge[2], "meteor": p.meteor})
		})
		corpus.Questions, corpus.References = append(corpus.Questions, p.candidate), append(corpus.References, p.references)
	}
	expect(t, metrics.BLEU{}, corpus, values{"bleu": 0.31579876})
}

type values map[string]float64

func near(t testing.TB, name string, got, want float64) {
	t.Helper()
	if !(math.Abs(got-want) <= 1e-6) {
		t.Errorf("%s = %v, want %v", name, got, want)
	}
}

func expect(t *testing.T, m metrics.Metrics, set metrics.Set, want values) {
	t.Helper()
	scores, err := m.Measure(t.Context(), set)
	if err != nil {
		t.Fatal(err)
	}
	for name, value := range want {
		got, ok := scores.Get(name)
		if !ok {
			t.Errorf("no %s in\n%s", name, scores)
		}
		near(t, name, got, value)
	}
}

// against gives every question the same references.
func against(references []string, questions ...string) metrics.Set {
	set := metrics.Set{Questions: questions}
	for range questions {
		set.References = append(set.References, references)
	}
	return set
}
