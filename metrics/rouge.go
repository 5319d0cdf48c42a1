package metrics

import "context"

// An Overlap is how much two texts share, as a part of each. An empty text has 0 of both.
type Overlap struct {
	Precision float64 // of the candidate
	Recall    float64 // of the reference
}

// F returns the F-measure, in which recall counts beta times as much as precision:
//
//	(1 + β²) P R / (β² P + R)
//
// rouge-score has β = 1, and the COCO caption scorer β = 1.2. With no overlap it is 0.
func (o Overlap) F(beta float64) float64 {
	if o.Precision == 0 || o.Recall == 0 {
		return 0
	}
	return (1 + beta*beta) * o.Precision * o.Recall / (beta*beta*o.Precision + o.Recall)
}

// ROUGEN returns ROUGE-n (Lin, 2004): the n-grams in both texts, as a share of those in each.
//
// Tokens are lower-case runs of letters and digits, not stemmed. That is rouge-score's
// default on ASCII text; it drops other letters, and here they count.
func ROUGEN(n int, candidate, reference string) Overlap {
	return gramOverlap(n, rougeTokens(candidate), rougeTokens(reference))
}

// ROUGEL returns ROUGE-L (Lin, 2004): the length of the longest common subsequence of
// the texts, as a share of the length of each. The tokens are those of [ROUGEN].
func ROUGEL(candidate, reference string) Overlap {
	return subsequenceOverlap(rougeTokens(candidate), rougeTokens(reference))
}

// ROUGE measures rouge_1, rouge_2 ([ROUGEN]) and rouge_l ([ROUGEL]). Each is the mean,
// over the questions, of the F1 against the reference that suits it best.
type ROUGE struct{}

// Measure implements [Metrics].
func (ROUGE) Measure(ctx context.Context, set Set) (Scores, error) {
	var sum1, sum2, sumL float64
	err := each(ctx, set, func(question string, references []string) {
		var best1, best2, bestL float64
		candidate := rougeTokens(question)
		for _, text := range references {
			reference := rougeTokens(text)
			best1 = max(best1, gramOverlap(1, candidate, reference).F(1))
			best2 = max(best2, gramOverlap(2, candidate, reference).F(1))
			bestL = max(bestL, subsequenceOverlap(candidate, reference).F(1))
		}
		sum1, sum2, sumL = sum1+best1, sum2+best2, sumL+bestL
	})
	if err != nil {
		return nil, err
	}
	n := len(set.Questions)
	return Scores{
		{"rouge_1", ratio(sum1, n), "rouge-1" + rougeSettings},
		{"rouge_2", ratio(sum2, n), "rouge-2" + rougeSettings},
		{"rouge_l", ratio(sumL, n), "rouge-l" + rougeSettings},
	}, nil
}

const rougeSettings = " beta=1 tokens=alphanumeric case=folded stems=none"

func gramOverlap(n int, candidate, reference sentence) Overlap {
	both := shared(n, candidate, reference)
	return Overlap{ratio(both, candidate.count(n)), ratio(both, reference.count(n))}
}

func subsequenceOverlap(candidate, reference sentence) Overlap {
	longest := make([]int, reference.count(1)+1) // one row of the usual table
	for ours := range candidate.grams(1) {
		diagonal := 0
		for j := range reference.count(1) {
			above := longest[j+1]
			if ours == reference.gram(j, 1) {
				longest[j+1] = diagonal + 1
			} else {
				longest[j+1] = max(above, longest[j])
			}
			diagonal = above
		}
	}
	both := longest[reference.count(1)]
	return Overlap{ratio(both, candidate.count(1)), ratio(both, reference.count(1))}
}
