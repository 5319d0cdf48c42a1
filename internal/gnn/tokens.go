package gnn

import (
	"slices"
	"sort"
	"unicode"
	"unicode/utf8"

	"github.com/protege-qg/protege/document"
	"github.com/protege-qg/protege/internal/bert"
)

const (
	topicTokens  = 20  // of the title, and as many of the heading, which open every window
	windowTokens = 400 // of the passage; a longer one is encoded a window at a time
)

// A token's type is a sum of these. The adapter has an embedding for every sum, which shows
// the encoder the layout that its tokenizer drops, and costs no time as more tokens would.
const (
	inHeading = 1 << iota
	inText
	inOddSentence
	opensSentence
	opensLine
	capitalised
)

// A window is one input of the encoder: "[CLS] title heading [SEP] text [SEP]".
type window struct {
	ids, types []int64
	text       Range // the places of the passage's own tokens
}

// tokenize lays out the encoder's inputs, and finds each word's tokens.
func (g *Graph) tokenize(tokenizer *bert.Tokenizer, title, heading string) {
	var topic []bert.Token
	var topicTypes []int64
	for _, part := range []struct {
		text string
		kind int64
	}{{title, 0}, {heading, inHeading}} {
		tokens := tokenizer.Split(part.text)
		for _, token := range tokens[:min(len(tokens), topicTokens)] {
			topic, topicTypes = append(topic, token), append(topicTypes, part.kind)
		}
	}
	tokens, types := g.textTokens(tokenizer)
	for from := 0; from < len(tokens); from += windowTokens {
		to := min(from+windowTokens, len(tokens))
		ids, _ := tokenizer.Join(2*topicTokens+windowTokens+3, topic, tokens[from:to])
		g.windows = append(g.windows, window{
			ids:   ids,
			types: slices.Concat([]int64{0}, topicTypes, []int64{0}, types[from:to], []int64{0}),
			text:  Range{len(topic) + 2, len(ids) - 1},
		})
	}
	for i, w := range g.Words {
		g.Words[i].tokens = overlapping(tokens, w.Span)
	}
}

// textTokens returns the tokens of the sentences, with their types.
func (g *Graph) textTokens(tokenizer *bert.Tokenizer) (tokens []bert.Token, types []int64) {
	for i, s := range g.Sentences {
		for t, token := range tokenizer.Split(s.Span.Of(g.text)) {
			token.Start, token.End = s.Span.Start+token.Start, s.Span.Start+token.End
			initial, _ := utf8.DecodeRuneInString(g.text[token.Start:])
			kind := inText + when(i%2 == 1, inOddSentence) + when(unicode.IsUpper(initial), capitalised) +
				when(t == 0, opensSentence) + when(t == 0 && g.startsLine(i), opensLine)
			tokens, types = append(tokens, token), append(types, kind)
		}
	}
	return tokens, types
}

func when(holds bool, kind int64) int64 {
	if holds {
		return kind
	}
	return 0
}

func overlapping(tokens []bert.Token, span document.Span) Range {
	return Range{
		sort.Search(len(tokens), func(t int) bool { return tokens[t].End > span.Start }),
		sort.Search(len(tokens), func(t int) bool { return tokens[t].Start >= span.End }),
	}
}
