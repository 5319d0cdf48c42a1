package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/protege-qg/protege/document"
	"github.com/protege-qg/protege/internal/dataset"
)

// A set is the passages of a workload.
type set struct {
	name     string
	passages []document.Passage
	page     bool // Protege goes from its text to its top 10; the peer still only generates
}

// sets picks the workloads from a file's passages: a corpus of n spread evenly over it, a page
// of 1,000 words, and a short, a middling and a long passage.
func sets(all []dataset.Passage, n int) []set {
	corpus := set{name: fmt.Sprintf("Corpus of %d passages", n)}
	for i := range n {
		corpus.passages = append(corpus.passages, all[i*len(all)/n].Passage)
	}
	list := []set{corpus, {name: "Page of 1,000 words, to its top 10", passages: page(all, 1000), page: true}}
	for _, words := range []int{22, 110, 290} { // about 30, 150 and 400 tokens
		off := func(p dataset.Passage) int { return max(wordCount(p)-words, words-wordCount(p)) }
		nearest := slices.MinFunc(all, func(a, b dataset.Passage) int { return off(a) - off(b) })
		list = append(list, set{name: fmt.Sprintf("Passage of %d words", wordCount(nearest)), passages: []document.Passage{nearest.Passage}})
	}
	return list
}

// page returns the opening passages of the first page with that many words, or else of the last page.
func page(all []dataset.Passage, words int) (passages []document.Passage) {
	total := 0
	for _, p := range all {
		if len(passages) > 0 && passages[0].Title != p.Title {
			passages, total = nil, 0
		}
		passages = append(passages, p.Passage)
		if total += wordCount(p); total >= words {
			break
		}
	}
	return passages
}

func wordCount(p dataset.Passage) int { return len(strings.Fields(p.Text)) }
