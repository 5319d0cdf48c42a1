package t5

import (
	"github.com/protege-qg/protege/internal/t5input"
	"github.com/protege-qg/protege/internal/tensors"
	"github.com/protege-qg/protege/internal/unigram"
)

const (
	// tokensPerThread is how many tokens the lanes may hold before passages must wait. It buys some
	// thirty rows a step, at which the matrix kernels reach nine tenths of their peak.
	tokensPerThread = 2700
	// usualOutput is the tokens that a question counts for, before it is written.
	usualOutput = 12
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
	load    int64          // the tokens that it counts for
	own     []int32        // the passage's tokens that are not in the shortlist
	ownHead tensors.Matrix // their rows of the output layer
	rows    []row

	memory *region  // of its caches
	sides  [2]cache // the context, and the rows' prompts end to end
	past   cache    // MaxOutput tokens for each row
}

type row struct {
	index           int   // of its prompt
	last            int32 // its latest token
	prompt, written run   // its tokens in the prompts' cache and in the past
}

// Admit returns a lane for an input that is within the package's limits, or nil if there is no
// room until other lanes end. The lane must be encoded before it steps, and must be closed.
func (m *Model) Admit(in t5input.Input) *Lane {
	load := min(int64(cachedTokens(in)+len(in.Prompts)*usualOutput), m.capacity) // so that any lane fits alone
	if !m.room.TryAcquire(load) {
		return nil
	}
	lane := &Lane{Confidence: make([]float64, len(in.Prompts)), model: m, input: in, load: load}
	var prompt run
	for i, p := range in.Prompts {
		prompt = run{prompt.end, prompt.end + PromptTokens(p)}
		lane.rows = append(lane.rows, row{index: i, last: unigram.Pad, prompt: prompt, written: run{i * MaxOutput, i * MaxOutput}})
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

// allocate makes the lane's caches.
func (l *Lane) allocate() (err error) {
	m, context, cached := l.model, len(l.input.Context), cachedTokens(l.input)
	if l.memory, err = newRegion((cached + len(l.rows)*MaxOutput) * m.tokenBytes()); err != nil {
		return err
	}
	l.sides[contextSide] = newCache(l.memory, m.attending[contextSide], context)
	l.sides[promptSide] = newCache(l.memory, m.attending[promptSide], cached-context)
	l.past = newCache(l.memory, m.attending[self], len(l.rows)*MaxOutput)
	return nil
}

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
	for to, from := range rows {
		l.rows[to] = l.rows[from]
		l.rows[to].last = tokens[to]
	}
	l.rows = l.rows[:len(rows)]
}

// Close makes room for other lanes. It is safe to repeat.
func (l *Lane) Close() {
	if l.memory != nil {
		_ = l.memory.close() // fails only for memory that is not mapped
	}
	l.model.room.Release(l.load)
	l.memory, l.load = nil, 0
}
