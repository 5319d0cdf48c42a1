package generate

import (
	"math"
	"slices"

	"github.com/tphakala/simd/f32"

	"github.com/protege-qg/protege/internal/tensors"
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

// beams says how many hypotheses a prompt has, and how hard they are kept apart.
type beams struct {
	groups  int
	penalty float32
}

var oneBeam = beams{groups: 1}

// greedy is a search that takes the best token at every step: the likeliest, less the penalty for
// each earlier hypothesis of the same prompt that has just taken it. It knows nothing of the model
// but its scores.
type greedy struct {
	beams
	hypotheses []hypothesis
	live       []int     // the hypothesis that each row of scores is for
	limit      int       // the most tokens in one
	odds       []float32 // working memory
}

func newGreedy(n, limit int, b beams) *greedy {
	g := &greedy{beams: b, hypotheses: make([]hypothesis, n), limit: limit}
	for i := range n {
		g.live = append(g.live, i)
	}
	return g
}

// advance extends each live hypothesis, given a row of logits for each and the token that each
// column stands for. It returns the rows that go on, and their new tokens.
func (g *greedy) advance(logits [][]float32, token func(column int) int32) (rows []int, tokens []int32) {
	prompt, taken := -1, []int(nil)
	for row, scores := range logits {
		if g.live[row]/g.groups != prompt {
			prompt, taken = g.live[row]/g.groups, taken[:0]
		}
		h := &g.hypotheses[g.live[row]]
		column, logProb := g.best(scores, taken)
		taken = append(taken, column)
		h.tokens, h.logProb = append(h.tokens, token(column)), h.logProb+logProb
		if !h.finished() && len(h.tokens) < g.limit {
			g.live[len(rows)] = g.live[row]
			rows, tokens = append(rows, row), append(tokens, token(column))
		}
	}
	g.live = g.live[:len(rows)]
	return rows, tokens
}

// best returns the column to take, and its log-probability without the penalty.
func (g *greedy) best(logits []float32, taken []int) (column int, logProb float64) {
	column, logProb = g.likeliest(logits)
	if !slices.Contains(taken, column) {
		return column, logProb
	}
	penalized := slices.Clone(logits)
	for _, c := range taken {
		penalized[c] -= g.penalty
	}
	other := max(slices.Index(penalized, slices.Max(penalized)), 0)
	return other, logProb + float64(logits[other]-logits[column])
}

// likeliest returns the first of the highest logits, and its log-softmax.
func (g *greedy) likeliest(logits []float32) (index int, logProb float64) {
	index = max(slices.Index(logits, f32.Max(logits)), 0)
	g.odds = append(g.odds[:0], logits...)
	tensors.Softmax(g.odds)
	return index, math.Log(float64(g.odds[index]))
}
