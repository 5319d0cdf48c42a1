package t5

import (
	"github.com/protege-qg/protege/internal/t5input"
	"github.com/protege-qg/protege/internal/tensors"
	"github.com/protege-qg/protege/internal/unigram"
)

// usualOutput is the tokens that a question counts for, before it is written.
const usualOutput = 12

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
	load    int64          // the bytes that it counts for
	own     []int32        // the passage's tokens that are not in the shortlist
	ownHead tensors.Matrix // their rows of the output layer
	rows    []row

	memory *region  // of its caches
	caches [3]cache // the context; the rows' prompts end to end; MaxOutput tokens for each row
}

type row struct {
	index           int   // of its prompt
	last            int32 // its latest token
	prompt, written run   // its tokens in the second cache and in the third
}

// Admit returns a lane for an input that is within the package's limits, or nil if there is no
// room until other lanes end. The lane must be encoded before it steps, and must be closed.
func (m *Model) Admit(in t5input.Input) *Lane {
	load := min(int64(m.cacheBytes(in, usualOutput)), m.capacity) // so that any lane fits alone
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

// PromptTokens returns how many tokens a prompt counts towards [MaxInput].
func PromptTokens(p t5input.Prompt) int { return max(p.Len(), 1) }

// cacheTokens returns the tokens in each of a lane's caches, for questions of the given length.
func cacheTokens(in t5input.Input, output int) [3]int {
	tokens := [3]int{contextSide: len(in.Context), self: len(in.Prompts) * output}
	for _, prompt := range in.Prompts {
		tokens[promptSide] += PromptTokens(prompt)
	}
	return tokens
}

func (m *Model) cacheBytes(in t5input.Input, output int) (bytes int) {
	for which, tokens := range cacheTokens(in, output) {
		bytes += tokens * tokenBytes(m.attending[which])
	}
	return bytes
}

// allocate makes the lane's caches.
func (l *Lane) allocate() (err error) {
	if l.memory, err = newRegion(l.model.cacheBytes(l.input, MaxOutput)); err != nil {
		return err
	}
	for which, tokens := range cacheTokens(l.input, MaxOutput) {
		l.caches[which] = newCache(l.memory, l.model.attending[which], tokens)
	}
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
