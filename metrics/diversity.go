package metrics

import (
	"context"
	"fmt"
	"math"
)

// Distinct returns Dist-n, the share of the questions' n-grams that differ (Li et al.,
// 2016), in [0, 1]:
//
//	unique n-grams / all n-grams
//
// Li et al. divide by the number of words instead. An n-gram is n words of one question,
// whatever their case and punctuation. With no n-grams the result is 0. It falls as a
// set grows, so compare sets of equal size.
func Distinct(n int, questions []string) float64 {
	return countGrams(n, sentences(questions, wordTokens)).distinct()
}

// Entropy returns Entropy-n, how evenly the questions' n-grams are spread (Zhang et al.,
// 2018), in nats; divide by [math.Ln2] for bits:
//
//	-Σ p(g) ln p(g), where p(g) = count of the n-gram g / all n-grams
//
// The n-grams are those of [Distinct]. With none the result is 0.
func Entropy(n int, questions []string) float64 {
	return countGrams(n, sentences(questions, wordTokens)).entropy()
}

// Diversity measures a set without references: dist1 to dist3 ([Distinct]), ent1 to
// ent3 ([Entropy]) and self_bleu ([SelfBLEU]).
type Diversity struct {
	Bits bool // give entropy in bits, not nats
}

// Measure implements [Metrics].
func (d Diversity) Measure(ctx context.Context, set Set) (Scores, error) {
	unit, nats := "nats", 1.0
	if d.Bits {
		unit, nats = "bits", math.Ln2
	}
	questions := sentences(set.Questions, wordTokens)
	var dist, ent Scores
	for n := 1; n <= 3; n++ {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		grams := countGrams(n, questions)
		how := fmt.Sprintf("n=%d tokens=words case=folded", n)
		dist = append(dist, Score{fmt.Sprint("dist", n), grams.distinct(), "distinct " + how})
		ent = append(ent, Score{fmt.Sprint("ent", n), grams.entropy() / nats, "entropy " + how + " unit=" + unit})
	}
	self := Score{"self_bleu", SelfBLEU(set.Questions), BLEU{}.signature("self-bleu")}
	return append(append(dist, ent...), self), nil
}

// A histogram counts each n-gram, in order of appearance so that sums over it are
// the same on every run.
type histogram struct {
	counts []int
	total  int
}

func countGrams(n int, questions []sentence) histogram {
	var h histogram
	index := map[string]int{}
	for _, question := range questions {
		for gram := range question.grams(n) {
			i, ok := index[gram]
			if !ok {
				i, index[gram] = len(h.counts), len(h.counts)
				h.counts = append(h.counts, 0)
			}
			h.counts[i]++
			h.total++
		}
	}
	return h
}

func (h histogram) distinct() float64 { return ratio(len(h.counts), h.total) }

func (h histogram) entropy() float64 {
	sum := 0.0
	for _, count := range h.counts {
		sum += ratio(count, h.total) * math.Log(ratio(h.total, count))
	}
	return sum
}
