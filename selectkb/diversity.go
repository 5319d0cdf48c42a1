package selectkb

import (
	"slices"

	"github.com/protege-qg/protege/internal/words"
	"github.com/protege-qg/protege/kb"
)

// An Objective is a function f of a growing set S of items, numbered from 0. It should be
// submodular: an item's gain never rises as S grows.
type Objective interface {
	Gain(i int) float64 // f(S ∪ {i}) − f(S); leaves S unchanged
	Add(i int)          // puts i in S
}

// A Diversity function returns the objective whose item i is pairs[i], with S empty.
// Gains in [0, 1] are on the scale of relevance.
type Diversity func(pairs []kb.Pair) Objective

// NGrams is the default [Diversity]. With z(q) the set of 1-, 2- and 3-grams of a question's
// stems, stop words removed,
//
//	diversity(S) = Σ over n-grams g of max {1/|z(q)| : q in S, g in z(q)}
//
// A wholly new question gains 1 whatever its length, so that η weighs like against like.
// The function is a facility location, and so submodular. The words of a pair's Title count as
// stop words unless it has no others: naming the page's subject is no fault.
func NGrams(pairs []kb.Pair) Objective {
	index, grams := newGramIndex(), make([][]int32, len(pairs))
	var subject []int32
	for i := range pairs {
		if i == 0 || pairs[i].Title != pairs[i-1].Title {
			subject = index.stemsOf(pairs[i].Title)
		}
		stems := index.stemsOf(pairs[i].Question)
		inSubject := func(stem int32) bool { return slices.Contains(subject, stem) }
		if slices.ContainsFunc(stems, func(stem int32) bool { return !inSubject(stem) }) {
			stems = slices.DeleteFunc(stems, inSubject)
		}
		grams[i] = index.gramsOf(stems)
	}
	return &coverage{grams, func(n int) float64 { return 1 / float64(n) }, make([]float64, index.size())}
}

// RawNGrams is the paper's own [Diversity], the number of different n-grams:
//
//	diversity(S) = |∪ z(q)|, q in S
//
// A question gains about ten of them and at most 1 of relevance, so unless η is small this
// ignores relevance and favours long questions.
func RawNGrams(pairs []kb.Pair) Objective {
	index, grams := newGramIndex(), make([][]int32, len(pairs))
	for i := range pairs {
		grams[i] = index.gramsOf(index.stemsOf(pairs[i].Question))
	}
	return &coverage{grams, func(int) float64 { return 1 }, make([]float64, index.size())}
}

// coverage credits each n-gram with the greatest weight that a chosen question gives it.
type coverage struct {
	grams   [][]int32 // by question
	weight  func(grams int) float64
	covered []float64 // by n-gram
}

func (c *coverage) Gain(i int) float64 {
	gain, weight := 0.0, c.weight(len(c.grams[i]))
	for _, g := range c.grams[i] {
		gain += max(0, weight-c.covered[g])
	}
	return gain
}

func (c *coverage) Add(i int) {
	weight := c.weight(len(c.grams[i]))
	for _, g := range c.grams[i] {
		c.covered[g] = max(c.covered[g], weight)
	}
}

// A gramIndex numbers n-grams from 0.
type gramIndex struct {
	words  map[string]int32   // a word -> its stem's number, or stopWord; stemming is slow
	stems  map[string]int32   // 1-grams
	longer map[[2]int32]int32 // an n-gram and the stem after it -> that (n+1)-gram
}

const stopWord = -1

func newGramIndex() gramIndex {
	return gramIndex{map[string]int32{}, map[string]int32{}, map[[2]int32]int32{}}
}

func (x gramIndex) size() int32 { return int32(len(x.stems) + len(x.longer)) }

// stemsOf returns the stems of text that are not stop words.
func (x gramIndex) stemsOf(text string) (stems []int32) {
	for _, w := range words.Split(text) {
		if stem := x.stem(w.Text); stem != stopWord {
			stems = append(stems, stem)
		}
	}
	return stems
}

// gramsOf returns the set of the 1-, 2- and 3-grams of stems.
func (x gramIndex) gramsOf(stems []int32) []int32 {
	grams := make([]int32, 0, 3*len(stems))
	for i, gram := range stems {
		grams = append(grams, gram)
		for _, next := range stems[i+1 : min(i+3, len(stems))] {
			gram = number(x.longer, [2]int32{gram, next}, x.size())
			grams = append(grams, gram)
		}
	}
	slices.Sort(grams)
	return slices.Compact(grams)
}

func (x gramIndex) stem(word string) int32 {
	n, ok := x.words[word]
	if !ok {
		if n = stopWord; !words.Stop(word) {
			n = number(x.stems, words.Stem(word), x.size())
		}
		x.words[word] = n
	}
	return n
}

// number returns key's number, giving it next if it has none.
func number[K comparable](numbers map[K]int32, key K, next int32) int32 {
	if n, ok := numbers[key]; ok {
		return n
	}
	numbers[key] = next
	return next
}
