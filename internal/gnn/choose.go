package gnn

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// The scores that are worth acting on, chosen on the tuning sets.
const (
	Floor       = 0.3  // for an answer
	PhraseFloor = 0.25 // for a phrase; even the best are labelled less than half of the time
)

// marginals returns the probability that each answer is part of the passage's segmentation.
// A segmentation is any set of answers that do not overlap, and its weight is the exponential
// of the sum of their logits (a semi-Markov CRF: Sarawagi and Cohen, 2004).
func (g *Graph) marginals(logits []float32) []float32 {
	// The logarithms of the total weight of all segmentations before and after each boundary.
	n := len(g.Sentences)
	before, after := make([]float64, n+1), make([]float64, n+1)
	for s := 1; s <= n; s++ {
		ending, starting := []float64{before[s-1]}, []float64{after[n-s+1]} // the sentence is in no answer
		for i, a := range g.Answers {
			if a.Sentences.To == s {
				ending = append(ending, before[a.Sentences.From]+float64(logits[i]))
			}
			if a.Sentences.From == n-s {
				starting = append(starting, float64(logits[i])+after[a.Sentences.To])
			}
		}
		before[s], after[n-s] = floats.LogSumExp(ending), floats.LogSumExp(starting)
	}
	shares := make([]float32, len(g.Answers))
	for i, a := range g.Answers {
		shares[i] = float32(math.Exp(before[a.Sentences.From] + float64(logits[i]) + after[a.Sentences.To] - before[n]))
	}
	return shares
}

// Choose returns, in order, the indexes of the answers that do not overlap and whose
// scores exceed the floor by the most in total.
func (g *Graph) Choose(scores Scores, floor float32) []int {
	// best[s] is the best choice among the first s sentences.
	type choice struct {
		gain float32
		last int // the answer that ends at s, or -1
	}
	best := slices.Repeat([]choice{{last: -1}}, len(g.Sentences)+1)
	for i, a := range g.Answers {
		here := &best[a.Sentences.To]
		if skip := best[a.Sentences.To-1].gain; skip > here.gain {
			*here = choice{skip, -1}
		}
		if gain := best[a.Sentences.From].gain + scores.Answers[i] - floor; gain > here.gain {
			*here = choice{gain, i}
		}
	}
	var chosen []int
	for s := len(g.Sentences); s > 0; s-- {
		if i := best[s].last; i >= 0 {
			chosen = append(chosen, i)
			s -= g.Answers[i].Sentences.Len() - 1
		}
	}
	slices.Reverse(chosen)
	return chosen
}

// A Phrase is a candidate short answer.
type Phrase struct {
	Words Range
	Score float32
}

// Best returns up to k phrases within the given words, the likeliest first.
// No two overlap, and the earlier or shorter wins a tie.
func (s Scores) Best(within Range, k int) []Phrase {
	var all, best []Phrase
	for i := within.From; i < within.To; i++ {
		for more, score := range s.Phrases[i][:min(len(s.Phrases[i]), within.To-i)] {
			all = append(all, Phrase{Range{i, i + more + 1}, score})
		}
	}
	slices.SortStableFunc(all, func(a, b Phrase) int { return cmp.Compare(b.Score, a.Score) })
	for _, p := range all {
		overlaps := func(q Phrase) bool { return p.Words.From < q.Words.To && q.Words.From < p.Words.To }
		if len(best) < k && !slices.ContainsFunc(best, overlaps) {
			best = append(best, p)
		}
	}
	return best
}
