package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/protege-qg/protege/document"
	"github.com/protege-qg/protege/internal/dataset"
)

const (
	sampleQuestions = 32   // on which the peer is tuned
	tokensPerWord   = 1.37 // of English prose, for T5
)

// A workload is passages, with every sentence as a prompt.
type workload struct {
	Name     string
	Passages []passage
	Page     bool // they go from their text to its top 10
}

// A passage has its sentences spelled out, since Python does not count in bytes.
type passage struct {
	document.Passage
	Prompts []string
}

func (w *workload) add(p document.Passage) {
	var prompts []string
	for _, sentence := range p.Sentences {
		prompts = append(prompts, sentence.Of(p.Text))
	}
	w.Passages = append(w.Passages, passage{p, prompts})
}

// corpusOf takes n passages, spread evenly over the file.
func corpusOf(all []dataset.Passage, n int) workload {
	w := workload{Name: fmt.Sprintf("Corpus of %d passages", n)}
	for i := range n {
		w.add(all[i*len(all)/n].Passage)
	}
	return w
}

// pageOf takes the opening passages of the first page with that many words, or else the last page.
func pageOf(all []dataset.Passage, words int) workload {
	w, total := workload{Page: true}, 0
	for _, p := range all {
		if len(w.Passages) > 0 && w.Passages[0].Title != p.Title {
			w.Passages, total = nil, 0
		}
		w.add(p.Passage)
		if total += wordCount(p); total >= words {
			break
		}
	}
	w.Name = fmt.Sprintf("Page of %d words, to its top 10", total)
	return w
}

// passageOf takes the passage whose length is nearest.
func passageOf(all []dataset.Passage, tokens int) workload {
	words := int(float64(tokens) / tokensPerWord)
	off := func(p dataset.Passage) int { return max(wordCount(p)-words, words-wordCount(p)) }
	nearest := slices.MinFunc(all, func(a, b dataset.Passage) int { return off(a) - off(b) })
	if 2*off(nearest) > words/4 {
		nearest = joined(all, words)
	}
	w := workload{Name: fmt.Sprintf("Passage of about %.0f tokens", tokensPerWord*float64(wordCount(nearest)))}
	w.add(nearest.Passage)
	return w
}

// joined makes a passage of the file's first sentences, for a length that none of its own has.
func joined(all []dataset.Passage, words int) (p dataset.Passage) {
	p.Title, p.Heading = all[0].Title, all[0].Heading
	for _, next := range all {
		for _, sentence := range next.Sentences {
			if wordCount(p) >= words {
				return p
			}
			start := len(p.Text)
			p.Text += sentence.Of(next.Text) + " "
			p.Sentences = append(p.Sentences, document.Span{Start: start, End: len(p.Text) - 1})
		}
	}
	return p
}

func wordCount(p dataset.Passage) int { return len(strings.Fields(p.Text)) }

func (w workload) sample() workload {
	n := 0
	for questions := 0; questions < sampleQuestions && n < len(w.Passages); n++ {
		questions += len(w.Passages[n].Prompts)
	}
	return workload{Name: "Sample", Passages: w.Passages[:n]}
}

// thinned keeps one prompt in n. A system that joins each prompt to its passage has the same rate on those.
func (w workload) thinned(n int) workload {
	thin, seen := workload{Name: fmt.Sprintf("%s, one prompt in %d", w.Name, n)}, 0
	for _, p := range w.Passages {
		for _, prompt := range p.Prompts {
			if seen%n == 0 {
				thin.Passages = append(thin.Passages, passage{p.Passage, []string{prompt}})
			}
			seen++
		}
	}
	return thin
}

func (w workload) questions() (n int) {
	for _, p := range w.Passages {
		n += len(p.Prompts)
	}
	return n
}

func (w workload) times(n int) workload {
	return workload{fmt.Sprintf("%s, %d times", w.Name, n), slices.Repeat(w.Passages, n), w.Page}
}

// markdown is the workload as one page.
func (w workload) markdown() string {
	var text strings.Builder
	fmt.Fprintf(&text, "# %s\n", w.Passages[0].Title)
	for _, p := range w.Passages {
		fmt.Fprintf(&text, "\n## %s\n\n%s\n", p.Heading, p.Text)
	}
	return text.String()
}
