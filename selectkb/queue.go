package selectkb

import "container/heap"

// A queue yields items in order of gain, by lazy evaluation (Minoux, 1978). A submodular
// function's gains only fall as the set grows, so an old gain is an upper bound, and an item
// whose fresh gain still tops every bound is the best.
type queue struct {
	f      Objective
	bounds []bound
}

type bound struct {
	item int
	gain float64
}

func newQueue(f Objective, items []int) *queue {
	q := &queue{f, make([]bound, len(items))}
	for n, item := range items {
		q.bounds[n] = bound{item, f.Gain(item)}
	}
	heap.Init(q)
	return q
}

// best removes and returns the item with the greatest gain; of equals, the lowest.
func (q *queue) best() int {
	for {
		top := &q.bounds[0]
		// Taking only a fall keeps this finite when a caller's function is not submodular.
		if gain := q.f.Gain(top.item); gain < top.gain {
			top.gain = gain
			heap.Fix(q, 0)
			continue
		}
		item := top.item
		heap.Pop(q)
		return item
	}
}

func (q *queue) Len() int      { return len(q.bounds) }
func (q *queue) Swap(i, j int) { q.bounds[i], q.bounds[j] = q.bounds[j], q.bounds[i] }
func (q *queue) Push(any)      {} // nothing joins a queue once it is built

func (q *queue) Less(i, j int) bool {
	a, b := q.bounds[i], q.bounds[j]
	return a.gain > b.gain || a.gain == b.gain && a.item < b.item
}

func (q *queue) Pop() any {
	q.bounds = q.bounds[:len(q.bounds)-1]
	return nil
}
