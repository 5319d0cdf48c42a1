package t5

import (
	"github.com/protege-qg/protege/internal/t5input"
	"github.com/protege-qg/protege/internal/unigram"
)

// A Lane is a passage that is being decoded. Its rows are the questions that are still being
// written, at first one for each prompt. It may pass from one [Runner] to another between steps,
// and its arithmetic, down to the rounding, does not depend on the lanes that step with it.
type Lane struct {
	// Logits holds each row's scores for the next token, until the runner that wrote them is
	// called again. See [Lane.Token].
	Logits [][]float32
	// Confidence holds, for each prompt, the adapter's grade of its question as of its latest step:
	// once that has written EOS, the probability that the pair is good. It is 0 with no grade.
	Confidence []float64

	model   *Model
	input   t5input.Input
	own     []int32   // the passage's tokens that are not in the shortlist
	ownHead []float32 // their rows of the output layer
	context []int32   // slots in the cache
	rows    []row
}

type row struct {
	index        int     // of its prompt
	last         int32   // its latest token
	prompt, past []int32 // slots in the cache
}

// Admit returns a lane for an input that is within the package's limits, or nil if there is no
// room until other lanes end. The lane must be encoded before it steps, and must be closed.
func (m *Model) Admit(in t5input.Input) *Lane {
	slots := m.cache.admit(load{cachedTokens(in), len(in.Prompts)})
	if slots == nil {
		return nil
	}
	next := func(n int) (taken []int32) {
		taken, slots = slots[:n], slots[n:]
		return taken
	}
	lane := &Lane{Confidence: make([]float64, len(in.Prompts)), model: m, input: in, context: next(len(in.Context))}
	for i, prompt := range in.Prompts {
		lane.rows = append(lane.rows, row{index: i, last: unigram.Pad, prompt: next(PromptTokens(prompt))})
	}
	return lane
}

func cachedTokens(in t5input.Input) int {
	tokens := len(in.Context)
	for _, prompt := range in.Prompts {
		tokens += PromptTokens(prompt)
	}
	return tokens
}

// PromptTokens returns how many tokens a prompt counts towards [MaxInput].
func PromptTokens(p t5input.Prompt) int { return max(p.Len(), 1) }

// Rows returns how many questions are still being written.
func (l *Lane) Rows() int { return len(l.rows) }

// Token returns the token that element i of a row's logits scores.
func (l *Lane) Token(i int) int32 {
	shortlist := l.model.shortlist
	if i < len(shortlist) {
		return shortlist[i]
	}
	return l.own[i-len(shortlist)]
}

// Extend keeps only the given rows, in ascending order, and adds a token to each.
func (l *Lane) Extend(rows []int, tokens []int32) {
	kept := 0
	for i, r := range l.rows {
		if kept == len(rows) || rows[kept] != i {
			l.model.cache.release(1, r.prompt, r.past)
			continue
		}
		r.last = tokens[kept]
		l.rows[kept] = r
		kept++
	}
	l.rows = l.rows[:kept]
}

// Close makes room for other lanes.
func (l *Lane) Close() {
	l.Extend(nil, nil)
	l.model.cache.release(0, l.context)
	l.context = nil
}
