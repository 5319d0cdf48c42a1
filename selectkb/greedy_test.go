package selectkb

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/protege-qg/protege/kb"
)

// random returns candidates whose words follow Zipf's law, as a page's do.
func random(seed uint64, n int, vocabulary uint64) []Candidate {
	r := rand.New(rand.NewPCG(seed, 0))
	zipf := rand.NewZipf(r, 1.1, 2, vocabulary)
	text := func(words int) string {
		var b strings.Builder
		for range words {
			b.WriteString(" ")
			for w := zipf.Uint64() + 400; w > 0; w /= 20 {
				b.WriteByte("bcdfghjklmnpqrtvwxzo"[w%20])
			}
		}
		return b.String()
	}
	openings := []string{"What is the", "How do I", "Why does a", "Can I", "Does the"}
	candidates := make([]Candidate, n)
	for i := range candidates {
		candidates[i].Pair = kb.Pair{Question: openings[r.IntN(5)] + text(2+r.IntN(6)) + "?", Answer: text(15), Start: i, Score: float64(r.IntN(11)) / 10}
	}
	return candidates
}

func scored(score float64, question, answer string) Candidate {
	return Candidate{Pair: kb.Pair{Question: question, Answer: answer, Score: score, Source: "page"}}
}

func mustSelect(t testing.TB, g Greedy, request Request, candidates ...Candidate) Result {
	t.Helper()
	result, err := g.Select(t.Context(), candidates, request)
	if err != nil || len(result.Pairs)+len(result.Dropped) != len(candidates) {
		t.Fatalf("%d pairs and %d dropped of %d candidates: %v", len(result.Pairs), len(result.Dropped), len(candidates), err)
	}
	return result
}

func TestLazyMatchesPlainGreedy(t *testing.T) {
	for seed := range uint64(30) {
		var pairs []kb.Pair
		var left []int
		for i, c := range random(seed, 60, 12) {
			pairs, left = append(pairs, c.Pair), append(left, i)
		}
		g := Greedy{Diversity: []Diversity{NGrams, RawNGrams}[seed%2]}
		request := Request{Eta: new(float64(seed%5) / 4), Floor: new(float64(seed%3) / 2)}
		lazy, plain := g.objective(pairs, request), g.objective(pairs, request)
		gains := slices.Repeat([]float64{math.Inf(1)}, len(pairs))
		for q := newQueue(lazy, left); q.Len() > 0; {
			want := left[0]
			for _, i := range left {
				if plain.Gain(i) > gains[i] {
					t.Fatalf("seed %d: the gain of %d rose, so the function is not submodular", seed, i)
				}
				if gains[i] = plain.Gain(i); gains[i] > gains[want] {
					want = i
				}
			}
			if got := q.best(); got != want {
				t.Fatalf("seed %d: lazy greedy took %d, plain greedy %d", seed, got, want)
			}
			lazy.Add(want)
			plain.Add(want)
			left = slices.DeleteFunc(left, func(i int) bool { return i == want })
		}
	}
}

func TestEtaTradesRelevanceForDiversity(t *testing.T) {
	candidates := []Candidate{
		scored(0.9, "How do I clean the air filter?", "Rinse it."),
		scored(0.85, "How often do I clean the air filter?", "Monthly."),
		scored(0.7, "Is delivery free?", "It is."),
		scored(0.2, "Which long winding rambling question mentions most fresh words?", "This one."),
	}
	for _, c := range []struct {
		diversity Diversity
		eta       *float64
		want      [2]int
	}{{nil, new(0.0), [2]int{0, 1}}, {nil, nil, [2]int{0, 2}}, {RawNGrams, nil, [2]int{3, 1}}} {
		got := mustSelect(t, Greedy{Diversity: c.diversity}, Request{K: 2, Eta: c.eta}, candidates...).Pairs
		for n, i := range c.want {
			if got[n].Question != candidates[i].Question {
				t.Errorf("pick %d of %v is %q", n, c.want, got[n].Question)
			}
		}
	}
}

func TestAHighFloorDoesNotMuteRelevance(t *testing.T) {
	candidates := []Candidate{
		scored(0.96, "How do I clean the air filter?", "Rinse it."),
		scored(0.95, "Where can I buy a spare filter?", "At any dealer."),
		scored(0.83, "Is delivery free?", "It is."),
	}
	for floor, want := range map[float64]int{0: 2, 0.75: 1} {
		got := mustSelect(t, Greedy{Floor: floor}, Request{K: 2}, candidates...).Pairs[1]
		if got.Question != candidates[want].Question || got.Score != candidates[want].Score {
			t.Errorf("with a floor of %v, the second is %q with a score of %v", floor, got.Question, got.Score)
		}
	}
}

func TestNamingTheSubjectCostsNothing(t *testing.T) {
	var pairs []kb.Pair
	for _, question := range []string{"Is the Kelo K2 waterproof?", "What does the Kelo K2 weigh?", "What is the Kelo K2?"} {
		pairs = append(pairs, kb.Pair{Question: question, Title: "Kelo K2"})
	}
	f := NGrams(pairs)
	if f.Add(0); f.Gain(0) != 0 || f.Gain(1) != 1 || f.Gain(2) != 1 {
		t.Errorf("gains are %v, %v and %v, want 0, 1 and 1", f.Gain(0), f.Gain(1), f.Gain(2))
	}
}

func TestReasons(t *testing.T) {
	existing := []kb.Pair{
		{Question: "Is delivery free?"},
		{Question: "How long is the warranty?", Answer: "The Alto has a 5-year warranty.", Source: "other"},
		{Question: "Is the fan quiet?", Answer: "The fan is loud.", Source: "other"},
	}
	candidates := []Candidate{
		scored(0.9, "How long is the warranty?", "The Kelo has a 1-year warranty."),
		scored(0.9, "How long is the warranty?", "The Brio has a 3-year warranty."),
		scored(0.9, "Is the delivery free?", "We deliver for nothing."),
		scored(0.4, "Who won?", "Nobody."),
	}
	candidates = append(candidates, slices.Repeat([]Candidate{scored(0.8, "Is the fan quiet?", "The fan is quiet.")}, 300)...)
	result := mustSelect(t, Greedy{Floor: 0.5}, Request{Existing: existing}, candidates...)
	counts := map[Reason]int{}
	for _, d := range result.Dropped {
		counts[d.Reason]++
	}
	if len(result.Pairs) != 3 || counts[Exists] != 1 || counts[LowScore] != 1 || counts[Repeat] != 299 {
		t.Errorf("got %v, and dropped %v", result.Pairs, counts)
	}
	result = mustSelect(t, Greedy{Floor: 0.5}, Request{K: 3, Floor: new(0.0)}, candidates[:4]...)
	if len(result.Pairs) != 3 || result.Dropped[0].Reason != BeyondK {
		t.Errorf("with k = 3 and no floor: %v", result)
	}
}

func TestOneOpeningDoesNotTakeOver(t *testing.T) {
	var candidates []Candidate
	for i := range 10 {
		candidates = append(candidates,
			scored(0.9, fmt.Sprintf("%s the K%d?", []string{"What is", "What’s"}[i%2], i), fmt.Sprint("Item ", i)),
			scored(0.6, fmt.Sprintf("Can B%d fold?", i), fmt.Sprint("Yes, in ", i)))
	}
	for n, want := range map[int]int{20: 4, 10: 5} { // the second has only five others
		pairs := mustSelect(t, Greedy{}, Request{K: 10}, candidates[:n]...).Pairs
		others := slices.DeleteFunc(slices.Clone(pairs), func(p kb.Pair) bool { return strings.HasPrefix(p.Question, "What") })
		if len(pairs) != 10 || len(pairs)-len(others) != want {
			t.Errorf("of %d candidates, got %d pairs and %d others, want %d of \"What is\"", n, len(pairs), len(others), want)
		}
	}
}

func TestErrors(t *testing.T) {
	giving := func(err error, scores ...float64) Greedy {
		return Greedy{Relevance: func(context.Context, []Candidate) ([]float64, error) { return scores, err }}
	}
	one := random(0, 1, 9)
	for want, c := range map[string]struct {
		g Greedy
		r Request
	}{
		"k is -1":      {r: Request{K: -1}},
		"eta is NaN":   {r: Request{Eta: new(math.NaN())}},
		"floor is 1.5": {g: Greedy{Floor: 1.5}},
		"0 scores":     {g: giving(nil)},
		"score 7":      {g: giving(nil, 7)},
		"broken":       {g: giving(errors.New("broken"))},
	} {
		if _, err := c.g.Select(t.Context(), one, c.r); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := (Greedy{}).Select(ctx, one, Request{}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v after cancelling", err)
	}
}

func BenchmarkSelect(b *testing.B) {
	for _, c := range []struct{ k, n int }{{100, 100_000}, {0, 2000}, {0, 20_000}} {
		candidates := random(1, c.n, 20_000)
		b.Run(fmt.Sprintf("k=%d/of=%d", c.k, c.n), func(b *testing.B) {
			for b.Loop() {
				mustSelect(b, Greedy{}, Request{K: c.k}, candidates...)
			}
		})
	}
}
