package t5

import (
	"bytes"
	"errors"
	"sync"

	"github.com/protege-qg/protege/internal/attention"
)

const (
	// slotsPerThread is how many tokens the cache holds before it makes passages wait. It buys some
	// twenty rows a thread, at which the matrix kernels are near their peak.
	slotsPerThread = 2200
	// mostThreads bounds the memory that is reserved. It leaves a passage each for 200 threads.
	mostThreads = 32
)

// A cache holds the keys and values of all lanes. Any token, of a passage, a prompt or a question,
// takes any free slot, so nothing is padded or moved and a finished row's slots are free at once.
type cache struct {
	layers []attention.Cache
	memory []*region
	limit  load // what admit keeps to

	mu    sync.Mutex
	taken []byte // 1 for each slot in use
	load  load
}

type load struct{ slots, rows int }

func newCache(s size, threads int) (*cache, error) {
	threads = min(threads, mostThreads)
	c := &cache{limit: load{threads * slotsPerThread, threads * MaxRows}}
	// Questions grow after they are admitted, and an empty cache admits anything.
	c.taken = make([]byte, max(c.limit.slots, 2*MaxInput)+c.limit.rows*MaxOutput)
	for range s.depth {
		n := len(c.taken) * s.inner()
		r, err := newRegion(2 * 2 * n)
		if err != nil {
			return nil, errors.Join(err, c.close())
		}
		c.memory, c.layers = append(c.memory, r), append(c.layers, attention.Cache{Heads: s.heads, Keys: r.halves(n), Values: r.halves(n)})
	}
	return c, nil
}

func (c *cache) close() (err error) {
	for _, r := range c.memory {
		err = errors.Join(err, r.close())
	}
	return err
}

// admit returns the slots of a new lane, or nil if it must wait.
func (c *cache) admit(lane load) []int32 {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.load.slots > 0 && (c.load.slots+lane.slots > c.limit.slots || c.load.rows+lane.rows > c.limit.rows) {
		return nil
	}
	c.load.rows += lane.rows
	return c.lowest(lane.slots)
}

// grow returns slots for the next tokens of n rows.
func (c *cache) grow(n int) []int32 {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.lowest(n)
}

// lowest takes the first n free slots, so that no more memory is touched than was needed at once.
func (c *cache) lowest(n int) []int32 {
	slots, at := make([]int32, n), 0
	for i := range slots {
		at += bytes.IndexByte(c.taken[at:], 0)
		slots[i], c.taken[at] = int32(at), 1
	}
	c.load.slots += n
	return slots
}

func (c *cache) release(rows int, lists ...[]int32) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.load.rows -= rows
	for _, slots := range lists {
		c.load.slots -= len(slots)
		for _, slot := range slots {
			c.taken[slot] = 0
		}
	}
}
