package t5

import (
	"fmt"

	"github.com/protege-qg/protege/internal/t5input"
)

// A shape is what pruning has left of a size.
type shape struct {
	size
	kept map[string][]int // by branch: which of the frozen model's heads or channels it has
}

// shape reads each branch's units. A branch that lists none has them all.
func (a adapter) shape() (shape, error) {
	s := shape{a.size, map[string][]int{}}
	whole := map[string]int{}
	for _, w := range s.blocks() {
		whole[w.feedForward.name] = s.hidden
		for _, attention := range w.attentions() {
			whole[attention.name] = s.heads
		}
	}
	for name, n := range whole {
		if s.kept[name] = a.units(name+".kept", n); len(s.kept[name]) == 0 {
			return shape{}, damaged(fmt.Errorf("tensor %s.kept must list some of 0 to %d, in order", name, n-1))
		}
	}
	return s, a.fault()
}

// units returns the ascending indexes below n that a tensor lists, and nil if it holds anything else.
func (a adapter) units(tensor string, n int) (units []int) {
	if !a.Has(tensor) {
		return upTo(n)
	}
	last := float32(-1)
	for _, unit := range a.Vector(tensor, min(a.Len(tensor), n)) {
		if unit <= last || unit >= float32(n) {
			return nil
		}
		units, last = append(units, int(unit)), unit
	}
	return units
}

func upTo(n int) []int {
	all := make([]int, n)
	for i := range all {
		all[i] = i
	}
	return all
}

func (s size) blocks() []block {
	all := []block{topBlock(contextSide, s.depth), topBlock(promptSide, s.depth)}
	for i := range s.depth {
		all = append(all, sharedBlock(i), decoderBlock(i))
	}
	return all
}

// An axis is the part of a frozen layer's rows or columns that is in use.
type axis struct {
	kept  []int
	whole int
}

func (s shape) stream() axis { return axis{upTo(s.width), s.width} }

func (s shape) channels(w feedForward) axis { return axis{s.kept[w.name], s.hidden} }

// columns are those of an attention's heads.
func (s shape) columns(w projections) axis {
	a := axis{whole: s.inner()}
	for _, head := range s.kept[w.name] {
		for i := range headSize {
			a.kept = append(a.kept, head*headSize+i)
		}
	}
	return a
}

// decoderHeads returns the heads of the decoder's attentions, by side or self and then by layer.
func (s shape) decoderHeads() (heads [3][][]int) {
	for i := range s.depth {
		for which, w := range decoderBlock(i).attentions() {
			heads[which] = append(heads[which], s.kept[w.name])
		}
	}
	return heads
}

// Multiplications counts those of the quantised layers: in encoding an input whose prompts are
// spans, and in writing one token of one question.
func (s shape) Multiplications(in t5input.Input) (encoder, token int) {
	projection := func(w projections) int { return s.width * headSize * len(s.kept[w.name]) }
	transformer := func(w block) int { return 4*projection(w.self) + 3*s.width*len(s.kept[w.feedForward.name]) }
	tokens := cacheTokens(in, 0)
	for _, side := range sides {
		encoder += tokens[side] * transformer(topBlock(side, s.depth))
	}
	for i := range s.depth {
		w := decoderBlock(i)
		encoder, token = encoder+len(in.Context)*transformer(sharedBlock(i)), token+transformer(w)
		for _, side := range sides {
			encoder, token = encoder+2*tokens[side]*projection(w.cross[side]), token+2*projection(w.cross[side])
		}
	}
	return encoder, token
}
