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
	"github.com/protege-qg/protege/internal/bert"
	"github.com/protege-qg/protege/internal/prose"
	"github.com/protege-qg/protege/internal/words"
)

const (
	maxRun    = 10 // sentences in a candidate answer
	maxPhrase = 8  // words in a short answer
)

// A Range is the half-open range of node indexes [From, To).
type Range struct{ From, To int }

// Len returns the number of nodes in r.
func (r Range) Len() int { return r.To - r.From }

// A Word is a node. Its edges go to the sentences that mention it and the answers that hold it.
type Word struct {
	Span document.Span

	text, stem string // stem is empty for a stop word
	tokens     Range  // among those of the passage's text
	features   []float32
	mentions   []int // its own sentence and, unless it is a stop word, all with its stem
	reach      int   // the most words in a phrase that starts here
}

// A Sentence is a node, the paper's context.
type Sentence struct {
	Span  document.Span
	Words Range // never empty

	features []float32
}

// An Answer is a node: a run of sentences that may make one whole answer. Its edges
// go to its words, to its sentences and to the sentence on either side.
type Answer struct {
	Span             document.Span
	Sentences, Words Range

	features []float32
}

// A Graph has three kinds of node, and edges only between nodes of different kinds.
type Graph struct {
	Words     []Word
	Sentences []Sentence
	Answers   []Answer // in order of their last sentence

	text    string
	windows []window
}

// Build returns the graph of a passage, with the encoder's input and the surface features.
// A passage with no words gives a graph with no nodes.
func Build(tokenizer *bert.Tokenizer, passage document.Passage) *Graph {
	g := outline(passage)
	g.tokenize(tokenizer, passage.Title, passage.Heading)
	g.describeWords(words.Content(passage.Title + "\n" + passage.Heading))
	g.describeSentences(passage.Title == "" && passage.Heading == "")
	g.describeAnswers()
	return g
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
			mentions: []int{len(g.Sentences)},
			reach:    min(maxPhrase, len(split)-i),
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
		if own := w.mentions[0]; w.stem != "" && !slices.Contains(mentions[w.stem], own) {
			mentions[w.stem] = append(mentions[w.stem], own)
		}
	}
	for i, w := range g.Words {
		if w.stem != "" {
			g.Words[i].mentions = mentions[w.stem]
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
