package metrics

import (
	"context"
	"slices"
)

// ExactMatch reports whether the texts are the same but for case, spacing, ASCII
// punctuation and the articles a, an and the, as SQuAD has it (Rajpurkar et al., 2016).
func ExactMatch(candidate, reference string) bool {
	return slices.Equal(squadTokens(candidate), squadTokens(reference))
}

// TokenF1 returns SQuAD's F1 on the words that [ExactMatch] compares, in [0, 1]:
//
//	2 · shared words / (candidate's words + reference's words)
//
// Two texts without words score 1, as in SQuAD 2.0.
func TokenF1(candidate, reference string) float64 {
	ours, theirs := squadTokens(candidate), squadTokens(reference)
	if len(ours)+len(theirs) == 0 {
		return 1
	}
	return gramOverlap(1, join(ours), join(theirs)).F(1)
}

// Match measures exact_match ([ExactMatch]) and token_f1 ([TokenF1]). Each is the mean,
// over the questions, of the score against the reference that suits it best. To score
// answers, put them in place of the questions.
type Match struct{}

// Measure implements [Metrics].
func (Match) Measure(ctx context.Context, set Set) (Scores, error) {
	exact, sum := 0, 0.0
	err := each(ctx, set, func(question string, references []string) {
		if slices.ContainsFunc(references, func(r string) bool { return ExactMatch(question, r) }) {
			exact++
		}
		sum += best(references, func(r string) float64 { return TokenF1(question, r) })
	})
	if err != nil {
		return nil, err
	}
	return Scores{
		{"exact_match", ratio(exact, len(set.Questions)), "exact-match tokens=squad case=folded"},
		{"token_f1", ratio(sum, len(set.Questions)), "token-f1 tokens=squad case=folded"},
	}, nil
}

func best(references []string, score func(reference string) float64) float64 {
	highest := 0.0
	for _, reference := range references {
		highest = max(highest, score(reference))
	}
	return highest
}
