package metrics_test

import (
	"context"
	"errors"
	"math"
	"strings"
	"testing"

	"github.com/protege-qg/protege/metrics"
)

var withReferences = []metrics.Metrics{
	metrics.BLEU{}, metrics.ROUGE{}, metrics.METEOR{}, metrics.Match{},
	metrics.TopK{K: 1}, metrics.Diverse{K: 2, Floor: 0.1}, metrics.Default(),
}

func TestShortTextsAndEffectiveOrder(t *testing.T) {
	const text = "is it free"
	near(t, "against itself", metrics.BLEU{}.Sentence(text, text), 1)
	near(t, "no references", metrics.BLEU{}.Sentence(text), 0)
	for _, reference := range []string{text, "free it is"} {
		got, err := metrics.BLEU{}.Corpus([]string{text}, [][]string{{reference}})
		if got != 0 || err != nil {
			t.Errorf("corpus BLEU against %q = %v, %v; want 0", reference, got, err)
		}
	}
}

func TestBadReferencesAreAnError(t *testing.T) {
	three := []string{"a", "b", "c"}
	for want, set := range map[string]metrics.Set{
		"3 questions but references for 1": {Questions: three, References: [][]string{three}},
		"question 2 has no reference":      {Questions: three, References: [][]string{{"a"}, nil, {"c"}}},
		"limit 65536":                      against([]string{strings.Repeat("a ", 40000)}, "a"),
	} {
		for _, m := range withReferences {
			if _, err := m.Measure(t.Context(), set); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("%T: got %v, want %q", m, err, want)
			}
		}
	}
}

func TestMETEOR(t *testing.T) {
	near(t, "against itself", metrics.METEOR{}.Sentence("how big is it", "how big is it"), 1-0.5/64)
	near(t, "three matches", metrics.METEOR{}.Sentence("cleans the filters", "clean the filter"), 1-0.5/27)

	m := metrics.METEOR{Synonyms: func(word string) []string { return map[string][]string{"large": {"huge", "big"}}[word] }}
	near(t, "a synonym", m.Sentence("how large is it", "how big is it"), 1-0.5/64)
	near(t, "a word matches once", m.Sentence("large big", "big"), 0.5*0.5/0.55)
}

func TestROUGE(t *testing.T) {
	near(t, "Russian", metrics.ROUGEL("Где чек", "где чек").F(1), 1)
	ram := metrics.ROUGEL("what is ram", "what is the best ram size")
	near(t, "beta 1", ram.F(1), 2.0/3)
	near(t, "beta 1.2", ram.F(1.2), 0.628866)
	near(t, "ROUGE-2 recall", metrics.ROUGEN(2, "what is ram", "what is the best ram size").Recall, 0.2)
}

func TestDiversity(t *testing.T) {
	expect(t, metrics.Diversity{}, metrics.Set{Questions: []string{"what is ram", "What is RAM?"}}, values{"dist1": 0.5, "dist2": 0.5})
	letters := metrics.Set{Questions: []string{"a b c d"}}
	expect(t, metrics.Diversity{}, letters, values{"ent1": math.Log(4), "dist1": 1, "self_bleu": 0})
	expect(t, metrics.Diversity{Bits: true}, letters, values{"ent1": 2})
	near(t, "uneven", metrics.Entropy(1, []string{"a a b", "c"}), 1.5*math.Ln2)
	for _, n := range []int{math.MinInt, 0, 3, math.MaxInt} {
		near(t, "Distinct without n-grams", metrics.Distinct(n, []string{"a b", "c"}), 0)
		near(t, "Entropy without n-grams", metrics.Entropy(n, []string{"a b", "c"}), 0)
	}
}

func TestEmptySetScoresZero(t *testing.T) {
	scores, err := metrics.All(withReferences...).Measure(t.Context(), metrics.Set{})
	if err != nil || len(scores) == 0 {
		t.Fatalf("got %v, %v", scores, err)
	}
	for _, s := range scores {
		if s.Value != 0 || s.Signature == "" {
			t.Errorf("got %+v, want 0 and a signature", s)
		}
	}
}

func TestAverageRefusesUnlikeSets(t *testing.T) {
	sets := []metrics.Set{{Questions: []string{"a"}}, against([]string{"a"}, "a")}
	if scores, err := metrics.Average(t.Context(), metrics.Default(), sets); err == nil {
		t.Errorf("got %v, want an error", scores)
	}
}

func TestTopK(t *testing.T) {
	set := against([]string{"how big is it"}, "who sells it", "how big is it", "up")
	expect(t, metrics.All(metrics.TopK{K: 1}, metrics.TopK{K: 2}, metrics.TopK{K: 9}), set,
		values{"top1_rouge_l": 2.0 / 7, "top2_bleu": 1, "top2_rouge_l": 1, "top9_meteor": 1 - 0.5/64})
	for _, m := range []metrics.Metrics{metrics.TopK{}, metrics.Diverse{}} {
		if _, err := m.Measure(t.Context(), set); err == nil {
			t.Errorf("%T accepts K = 0", m)
		}
	}
}

func TestDiverse(t *testing.T) {
	set := against([]string{"who wrote it"}, "who wrote it", "who made it", "up", "never read")
	expect(t, metrics.Diverse{K: 3}, metrics.Set{Questions: set.Questions}, values{"diverse3": (0.5 + 1 + 1) / 3})
	expect(t, metrics.Diverse{K: 3, Floor: 0.2}, set, values{"diverse3": 0.5 / 3})
	short := func(_ context.Context, question, _ string) (float64, error) { return 1 / float64(len(question)), nil }
	expect(t, metrics.Diverse{K: 3, Floor: 1.0 / 11, Relevance: short}, set, values{"diverse3": 1.0 / 3})
}

func TestMatch(t *testing.T) {
	set := metrics.Set{
		Questions:  []string{"The  U.S. plug!", "two red cables", "the"},
		References: [][]string{{"an adapter", "us plug"}, {"a red cable"}, {""}},
	}
	expect(t, metrics.Match{}, set, values{"exact_match": 2.0 / 3, "token_f1": (1 + 0.4 + 1) / 3})
}

func TestCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	for _, m := range withReferences {
		if _, err := m.Measure(ctx, against([]string{"a"}, "a")); !errors.Is(err, context.Canceled) {
			t.Errorf("%T: got %v", m, err)
		}
	}
}
