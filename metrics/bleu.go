package metrics

import (
	"context"
	"fmt"
	"math"
)

// BLEU is n-gram precision against references (Papineni et al., 2002), in [0, 1]:
//
//	min(1, exp(1 - r/c)) · (p₁ p₂ p₃ p₄)^(1/4)
//
// where pₙ is the share of the candidate's n-grams that a reference has, c is the
// candidate's length and r that of the reference closest to it. With no word in common
// it is 0. The zero value is sacreBLEU's default (Post, 2018) divided by 100: "13a"
// tokens, case kept, exponential smoothing.
type BLEU struct {
	Smoothing Smoothing
}

// Smoothing says what pₙ is when no n-gram matches (Chen and Cherry, 2014).
type Smoothing int

// The smoothing methods, with sacreBLEU's constants.
const (
	SmoothExp    Smoothing = iota // 1/2 of a match for the first such order, 1/4 for the next...
	SmoothFloor                   // 0.1 of a match
	SmoothAddOne                  // one more n-gram, which matches, in every order above 1
	SmoothNone                    // 0, and so BLEU is 0
)

// String returns sacreBLEU's name for s.
func (s Smoothing) String() string {
	switch s {
	case SmoothExp:
		return "exp"
	case SmoothFloor:
		return "floor"
	case SmoothAddOne:
		return "add-k"
	default:
		return "none"
	}
}

// Sentence returns the BLEU of one candidate. It uses the effective order: a candidate
// of three words is scored on p₁ to p₃. With no references the result is 0.
func (b BLEU) Sentence(candidate string, references ...string) float64 {
	var counts bleuCounts
	counts.add(candidate, references)
	return counts.score(b.Smoothing, true)
}

// Corpus returns the BLEU of the counts summed over all candidates, which is not the
// mean of their scores. references[i] belongs to candidates[i]. The result is 0 if no
// candidate has four tokens.
func (b BLEU) Corpus(candidates []string, references [][]string) (float64, error) {
	return b.corpus(context.Background(), Set{Questions: candidates, References: references})
}

// Measure implements [Metrics]. The score is bleu, from [BLEU.Corpus].
func (b BLEU) Measure(ctx context.Context, set Set) (Scores, error) {
	value, err := b.corpus(ctx, set)
	if err != nil {
		return nil, err
	}
	return Scores{{"bleu", value, b.signature("corpus-bleu")}}, nil
}

func (b BLEU) corpus(ctx context.Context, set Set) (float64, error) {
	var counts bleuCounts
	err := each(ctx, set, counts.add)
	return counts.score(b.Smoothing, false), err
}

func (b BLEU) signature(kind string) string {
	return fmt.Sprintf("%s n=4 tokens=13a case=kept smoothing=%s", kind, b.Smoothing)
}

const bleuOrder = 4

// bleuCounts are what BLEU is computed from. Index n-1 is about n-grams.
type bleuCounts struct {
	matched, total  [bleuOrder]int
	referenceLength int
}

func (c *bleuCounts) add(candidate string, references []string) {
	ours, theirs := join(mtevalTokens(candidate)), sentences(references, mtevalTokens)
	matched := 1
	for n := 1; n <= bleuOrder; n++ {
		if matched > 0 { // a longer match would hold a shorter one
			matched = shared(n, ours, theirs...)
		}
		c.matched[n-1] += matched
		c.total[n-1] += ours.count(n)
	}
	closest := 0
	for i, reference := range theirs {
		if length := reference.count(1); i == 0 || closer(ours.count(1), length, closest) {
			closest = length
		}
	}
	c.referenceLength += closest
}

// closer reports whether a is nearer to target than b is. A tie goes to the smaller.
func closer(target, a, b int) bool {
	da, db := max(a-target, target-a), max(b-target, target-b)
	return da < db || da == db && a < b
}

func (c *bleuCounts) score(smoothing Smoothing, effectiveOrder bool) float64 {
	if c.matched[0] == 0 {
		return 0
	}
	product, order, credit := 1.0, 0, 1.0
	for n := range bleuOrder {
		matched, total := float64(c.matched[n]), float64(c.total[n])
		switch {
		case smoothing == SmoothAddOne && n > 0:
			matched, total = matched+1, total+1
		case smoothing == SmoothExp && matched == 0:
			credit /= 2
			matched = credit
		case smoothing == SmoothFloor && matched == 0:
			matched = 0.1
		}
		if total > 0 {
			product *= matched / total
			order++
		}
	}
	if order < bleuOrder && !effectiveOrder {
		return 0
	}
	brevity := min(1, math.Exp(1-ratio(c.referenceLength, c.total[0])))
	return brevity * math.Pow(product, 1/float64(order))
}
