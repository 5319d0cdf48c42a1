package generate

import (
	"math"
	"slices"

	"github.com/protege-qg/protege/internal/unigram"
)

// A hypothesis is a question as tokens.
type hypothesis struct {
	tokens  []int32
	logProb float64 // summed over the tokens
}

func (h hypothesis) finished() bool {
	return len(h.tokens) > 0 && h.tokens[len(h.tokens)-1] == unigram.EOS
}

// greedy is a search that takes the likeliest token at every step. It knows nothing of the model
// but its scores.
type greedy struct {
	hypotheses []hypothesis
	live       []int // the hypothesis that each row of scores is for
	limit      int   // the most tokens in one
}

func newGreedy(n, limit int) *greedy {
	g := &greedy{hypotheses: make([]hypothesis, n), limit: limit}
	for i := range n {
		g.live = append(g.live, i)
	}
	return g
}

// advance extends each live hypothesis, given a row of logits for each and the token that each
// column stands for. It returns the rows that go on, and their new tokens.
func (g *greedy) advance(logits [][]float32, token func(column int) int32) (rows []int, tokens []int32) {
	for row, scores := range logits {
		h := &g.hypotheses[g.live[row]]
		column, logProb := likeliest(scores)
		h.tokens, h.logProb = append(h.tokens, token(column)), h.logProb+logProb
		if !h.finished() && len(h.tokens) < g.limit {
			g.live[len(rows)] = g.live[row]
			rows, tokens = append(rows, row), append(tokens, token(column))
		}
	}
	g.live = g.live[:len(rows)]
	return rows, tokens
}

// likeliest returns the first of the highest logits, and its log-softmax.
func likeliest(logits []float32) (index int, logProb float64) {
	const negligible = -18 // the whole vocabulary, this far behind, has a probability under 0.0005
	best, sum := slices.Max(logits), 0.0
	for _, logit := range logits {
		if logit-best > negligible {
			sum += math.Exp(float64(logit - best))
		}
	}
	return max(slices.Index(logits, best), 0), -math.Log(sum)
}
