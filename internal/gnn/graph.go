// Package gnn holds the graph of a passage and the network that scores it, after
// Dara et al. (2023). The same graphs are written out for training, so the
// Python side has no feature code of its own.
package gnn

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/protege-qg/protege/document"
	"github.com/protege-qg/protege/internal/prose"
	"github.com/protege-qg/protege/internal/words"
)

const (
	maxRun    = 10 // sentences in a candidate answer
	maxPhrase = 8  // words in a short answer
)

// A Range is the half-open range of node indexes [From, To).
type Range struct {
	From int `json:"from"`
	To   int `json:"to"`
}

// Len returns the number of nodes in r.
func (r Range) Len() int { return r.To - r.From }

// A Word is a node. Its edges go to the sentences that mention it and the answers that hold it.
type Word struct {
	Span     document.Span `json:"-"`
	Features []float32     `json:"-"`        // the encoder's vector, then surface features
	Mentions []int         `json:"mentions"` // its own sentence and, unless it is a stop word, all with its stem
	Reach    int           `json:"reach"`    // the most words in a phrase that starts here

	text, stem string // stem is empty for a stop word
}

// A Sentence is a node, the paper's context.
type Sentence struct {
	Span     document.Span `json:"-"`
	Features []float32     `json:"features"`
	Words    Range         `json:"words"` // never empty
}

// An Answer is a node: a run of sentences that may make one whole answer. Its edges
// go to its words, to its sentences and to the sentence on either side.
type Answer struct {
	Span      document.Span `json:"-"`
	Features  []float32     `json:"features"`
	Sentences Range         `json:"sentences"`
	Words     Range         `json:"words"`
}

// A Graph has three kinds of node, and edges only between nodes of different kinds.
type Graph struct {
	Words     []Word     `json:"words"`
	Sentences []Sentence `json:"sentences"`
	Answers   []Answer   `json:"answers"` // in order of their last sentence

	text string
}

// outline returns the nodes and edges of a passage, without their features.
// Sentences with no words are left out.
func outline(passage document.Passage) *Graph {
	g := &Graph{text: passage.Text}
	for _, span := range passage.Sentences {
		g.addSentence(span)
	}
	g.linkMentions()
	for to := 1; to <= len(g.Sentences); to++ {
		for from := max(0, to-maxRun); from < to; from++ {
			first, last := g.Sentences[from], g.Sentences[to-1]
			g.Answers = append(g.Answers, Answer{
				Span:      document.Span{Start: first.Span.Start, End: last.Span.End},
				Sentences: Range{from, to},
				Words:     Range{first.Words.From, last.Words.To},
			})
		}
	}
	return g
}

func (g *Graph) addSentence(span document.Span) {
	start := span.End - len(prose.Unmarked(span.Of(g.text)))
	split := words.Split(g.text[start:span.End])
	if len(split) == 0 {
		return
	}
	from := len(g.Words)
	for i, w := range split {
		word := Word{
			Span:     document.Span{Start: start + w.Start, End: start + w.End},
			Mentions: []int{len(g.Sentences)},
			Reach:    min(maxPhrase, len(split)-i),
			text:     w.Text,
		}
		if !words.Stop(w.Text) {
			word.stem = words.Stem(w.Text)
		}
		g.Words = append(g.Words, word)
	}
	g.Sentences = append(g.Sentences, Sentence{Span: span, Words: Range{from, len(g.Words)}})
}

func (g *Graph) linkMentions() {
	mentions := map[string][]int{}
	for _, w := range g.Words {
		if own := w.Mentions[0]; w.stem != "" && !slices.Contains(mentions[w.stem], own) {
			mentions[w.stem] = append(mentions[w.stem], own)
		}
	}
	for i, w := range g.Words {
		if w.stem != "" {
			g.Words[i].Mentions = mentions[w.stem]
		}
	}
}

// Phrase returns the span of the words r, with the signs that belong to its
// numbers ($5, 40%, -18) and the bracket that closes one of its own.
func (g *Graph) Phrase(r Range) document.Span {
	span := document.Span{Start: g.Words[r.From].Span.Start, End: g.Words[r.To-1].Span.End}
	before, size := utf8.DecodeLastRuneInString(g.text[:span.Start])
	negative := (before == '-' || before == '−') && unicode.IsDigit(rune(g.text[span.Start])) &&
		strings.HasSuffix(g.text[:span.Start-size], " ")
	if negative || unicode.Is(unicode.Sc, before) {
		span.Start -= size
	}
	after, size := utf8.DecodeRuneInString(g.text[span.End:])
	open := strings.Count(span.Of(g.text), "(") > strings.Count(span.Of(g.text), ")")
	if after == '%' || after == '°' || unicode.Is(unicode.Sc, after) || after == ')' && open {
		span.End += size
	}
	return span
}
