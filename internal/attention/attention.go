// Package attention is a decoder's attention to cached keys and values.
//
// A decoder has a few queries for each cache, so its attention costs what it costs to read the
// cache. ONNX Runtime's operators read float32, repack it on every call and copy it to append a
// token. This reads half as many bytes once, wherever they lie, and keeps them off a GPU's bus.
package attention

import "github.com/x448/float16"

// HeadSize is the width of one head.
const HeadSize = 64

// tile is the most tokens that the kernel takes at a time.
const tile = 8

// A Cache is one layer's keys and values. Each has a row of Heads × [HeadSize] for every slot.
type Cache struct {
	Heads        int
	Keys, Values []float16.Float16
}

// Store copies a row of keys and a row of values to each slot.
func (c Cache) Store(slots []int32, keys, values []float16.Float16) {
	width := c.Heads * HeadSize
	for i, slot := range slots {
		copy(c.Keys[int(slot)*width:], keys[i*width:(i+1)*width])
		copy(c.Values[int(slot)*width:], values[i*width:(i+1)*width])
	}
}

// A Kernel holds the working memory of one goroutine. Its zero value is ready for use.
type Kernel struct{ scores []float32 }

// Attend replaces each row of queries, head by head, with
//
//	softmax(q·Kᵀ + bias)·V
//
// over the tokens in slots, of which there must be at least one. The bias is [heads, tokens], or
// nil. A row's result does not depend on the other rows, or on which slots hold the tokens.
func (k *Kernel) Attend(queries []float32, c Cache, slots []int32, bias []float32) {
	width := c.Heads * HeadSize
	for _, slot := range slots { // the kernel checks no bounds
		_, _ = c.Keys[int(slot)*width+width-1], c.Values[int(slot)*width+width-1]
	}
	if bias != nil {
		_ = bias[c.Heads*len(slots)-1]
	}
	rows := len(queries) / width
	if n := rows * c.Heads * (len(slots) + tile); n > len(k.scores) {
		k.scores = make([]float32, 2*n)
	}
	attend(queries, rows, c, slots, bias, k.scores)
}
