package metrics

import (
	"iter"
	"strings"
)

// A sentence is tokens joined by spaces, so that an n-gram is a substring and can key
// a map without being copied.
type sentence struct {
	text   string
	starts []int // of each token, and of the one that would come next
}

func join(tokens []string) sentence {
	starts := make([]int, len(tokens)+1)
	for i, token := range tokens {
		starts[i+1] = starts[i] + len(token) + 1
	}
	return sentence{strings.Join(tokens, " "), starts}
}

func sentences(texts []string, tokenize func(string) []string) []sentence {
	all := make([]sentence, len(texts))
	for i, text := range texts {
		all[i] = join(tokenize(text))
	}
	return all
}

// count returns how many n-grams s has.
func (s sentence) count(n int) int {
	if n < 1 {
		return 0
	}
	return max(0, len(s.starts)-n)
}

func (s sentence) gram(i, n int) string { return s.text[s.starts[i] : s.starts[i+n]-1] }

func (s sentence) grams(n int) iter.Seq[string] {
	return func(yield func(string) bool) {
		for i := range s.count(n) {
			if !yield(s.gram(i, n)) {
				return
			}
		}
	}
}

// shared counts the n-grams of candidate that a reference has, each at most as often
// as it occurs in one reference.
func shared(n int, candidate sentence, references ...sentence) int {
	// A sentence's few n-grams are searched sooner than they are hashed.
	const few = 32
	var index map[string]int
	if candidate.count(n) > few {
		index = make(map[string]int, candidate.count(n))
	}
	tallies := make([]tally, 0, few)
	for gram := range candidate.grams(n) {
		if t := find(gram, tallies, index); t != nil {
			t.wanted++
			continue
		}
		if index != nil {
			index[gram] = len(tallies)
		}
		tallies = append(tallies, tally{gram: gram, wanted: 1})
	}
	total := 0
	for _, reference := range references {
		for gram := range reference.grams(n) {
			if t := find(gram, tallies, index); t != nil {
				if t.seen++; t.seen > t.matched && t.matched < t.wanted {
					t.matched++
					total++
				}
			}
		}
		for i := range tallies {
			tallies[i].seen = 0
		}
	}
	return total
}

// A tally counts an n-gram in the candidate, in the current reference, and in both.
type tally struct {
	gram                  string
	wanted, seen, matched int
}

func find(gram string, tallies []tally, index map[string]int) *tally {
	if index != nil {
		if i, ok := index[gram]; ok {
			return &tallies[i]
		}
		return nil
	}
	for i := range tallies {
		if t := &tallies[i]; len(t.gram) == len(gram) && t.gram[0] == gram[0] && t.gram == gram {
			return t
		}
	}
	return nil
}
