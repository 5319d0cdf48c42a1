package t5

import (
	"errors"
	"slices"

	"github.com/protege-qg/protege/internal/backend"
	"github.com/protege-qg/protege/internal/t5input"
)

// cacheBudget is how many bytes of keys and values a batch fills before it makes passages wait.
// It buys base some twenty rows a step, at which the matrix kernels are near their peak.
const cacheBudget = 120 << 20

// A Batch decodes the questions of several passages together. Passages join and leave between
// steps. It is not safe for concurrent use: parallel work takes a Batch for each thread.
type Batch struct {
	*Model
	lanes []*Lane // in the order of their caches in memory

	memory  *region    // the passages' keys and values
	history [2]*region // the questions' keys and values: the last step's, and the next's
	scratch *region    // other inputs and outputs of one run

	idle            *Lane            // stands in for each lane that has no passage
	inputs, outputs []backend.Tensor // the last step's, kept for their capacity
}

// A Lane is a passage in a batch. Its rows are the questions that are still being written,
// at first one for each prompt.
type Lane struct {
	// Logits holds each row's scores for the next token, until the next step. See [Lane.Token].
	Logits [][]float32
	// Confidence holds, for each prompt, the adapter's grade of its question as of its latest step:
	// once that has written EOS, the probability that the pair is good. It is 0 with no grade.
	Confidence []float64

	shortlist []int32
	own       []int32   // the passage's tokens that are not in the shortlist
	ownHead   []float32 // their rows of the output layer

	offset  int    // of its cache in the batch's memory, in tokens
	lengths [2]int // tokens on each side
	rows    []row
	written int         // tokens that each row has
	past    [][]float32 // by layer, the keys then the values, [rows, heads, written, headSize]
}

type row struct {
	prompt     int   // its index in the input
	last       int32 // its latest token
	prompted   bool
	start, end int // its prompt, among the lane's prompt tokens
}

// NewBatch returns an empty batch, which must be closed.
func (m *Model) NewBatch() (*Batch, error) {
	b := &Batch{Model: m, idle: &Lane{past: make([][]float32, 2*m.depth)}}
	var errs [4]error
	b.memory, errs[0] = newRegion(max(2*MaxInput*m.tokenFloats(), cacheBudget/4))
	b.history[0], errs[1] = newRegion(MaxRows * MaxOutput * m.tokenFloats())
	b.history[1], errs[2] = newRegion(MaxRows * MaxOutput * m.tokenFloats())
	b.scratch, errs[3] = newRegion(2*MaxInput*m.width + 6*m.heads*MaxInput*MaxInput) // the encoder's worst case
	if err := errors.Join(errs[:]...); err != nil {
		return nil, errors.Join(err, b.Close())
	}
	return b, nil
}

// Close frees the batch's memory.
func (b *Batch) Close() error {
	var err error
	for _, r := range []*region{b.memory, b.history[0], b.history[1], b.scratch} {
		if r != nil {
			err = errors.Join(err, r.mapped.Unmap())
		}
	}
	return err
}

// tokenFloats is the size of one token's keys and values in all layers.
func (s size) tokenFloats() int { return 2 * s.depth * s.inner() }

// Fits reports whether in can be added now. Anything within the limits fits an empty batch.
func (b *Batch) Fits(in t5input.Input) bool {
	if len(b.lanes) == 0 {
		return true
	}
	tokens := len(in.Context) + promptTokens(in)
	_, offset := b.gap(tokens)
	return len(b.lanes) < laneCount && b.rowCount()+len(in.Prompts) <= MaxRows &&
		4*(offset+tokens)*b.tokenFloats() <= cacheBudget
}

// gap finds the first free run of tokens in memory, and the index of the lane that follows it.
func (b *Batch) gap(tokens int) (index, offset int) {
	for i, lane := range b.lanes {
		if offset+tokens <= lane.offset {
			return i, offset
		}
		offset = lane.offset + lane.lengths[contextSide] + lane.lengths[promptSide]
	}
	return len(b.lanes), offset
}

func (b *Batch) rowCount() (n int) {
	for _, lane := range b.lanes {
		n += len(lane.rows)
	}
	return n
}

// Remove takes a lane out of the batch.
func (b *Batch) Remove(lane *Lane) {
	b.lanes = slices.DeleteFunc(b.lanes, func(l *Lane) bool { return l == lane })
}

// Token returns the token that element i of a row's logits scores.
func (l *Lane) Token(i int) int32 {
	if i < len(l.shortlist) {
		return l.shortlist[i]
	}
	return l.own[i-len(l.shortlist)]
}

// Extend keeps only the given rows, in ascending order, and adds a token to each.
func (l *Lane) Extend(rows []int, tokens []int32) {
	for i, cache := range l.past {
		n := len(cache) / len(l.rows)
		for to, from := range rows {
			if to != from {
				copy(cache[to*n:], cache[from*n:(from+1)*n])
			}
		}
		l.past[i] = cache[:len(rows)*n]
	}
	for to, from := range rows {
		l.rows[to] = l.rows[from]
		l.rows[to].last = tokens[to]
	}
	l.rows = l.rows[:len(rows)]
}
