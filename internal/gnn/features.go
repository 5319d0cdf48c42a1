package gnn

import (
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/protege-qg/protege/internal/prose"
)

// Surface features give the network what an uncased encoder cannot see: capitals,
// line breaks and layout. Changing any of them means training again.

// describeWords gives each word its flags.
// topic holds the stems of the title and the heading.
func (g *Graph) describeWords(topic []string) {
	for _, s := range g.Sentences {
		for i := s.Words.From; i < s.Words.To; i++ {
			w := &g.Words[i]
			start, end := s.Span.Start, s.Span.End
			if i > s.Words.From {
				start = g.Words[i-1].Span.End
			}
			if i+1 < s.Words.To {
				end = g.Words[i+1].Span.Start
			}
			before, after := g.text[start:w.Span.Start], g.text[w.Span.End:end]
			initial, _ := utf8.DecodeRuneInString(w.text)
			w.features = flags(
				i == s.Words.From, i == s.Words.To-1,
				unicode.IsUpper(initial), unicode.IsUpper(initial) && w.text == strings.ToUpper(w.text),
				unicode.IsDigit(initial), strings.ContainsFunc(w.text, unicode.IsDigit),
				w.stem == "", len(w.mentions) > 1, slices.Contains(topic, w.stem),
				strings.Contains(before, ","), strings.Contains(before, "("),
				strings.ContainsAny(before, `"“`), strings.ContainsAny(before, "$€£"),
				strings.Contains(after, ","), strings.ContainsAny(after, "()"), strings.ContainsAny(after, `"”`),
				strings.Contains(after, "%"), strings.ContainsAny(after, ":;–—"), strings.Contains(after, "."),
			)
		}
	}
}

// describeSentences gives each sentence its layout, and the words that it shares with its neighbours.
func (g *Graph) describeSentences(untitled bool) {
	for i, s := range g.Sentences {
		text := s.Span.Of(g.text)
		last, _ := utf8.DecodeLastRuneInString(prose.Unclosed(text))
		g.Sentences[i].features = append(flags(
			i == 0, i == len(g.Sentences)-1, untitled,
			g.startsLine(i), g.startsLine(i+1),
			prose.Item(text), prose.Number(text) != "",
			last == '.', last == ':', last == '?', last == '!',
			strings.Contains(strings.TrimSuffix(text, ":"), ":"),
			strings.ContainsFunc(prose.Unmarked(text), unicode.IsDigit),
			s.Words.Len() < 5, s.Words.Len() < 10,
		), logCount(s.Words.Len()), logCount(len(g.Sentences)), g.shared(i, i-1), g.shared(i, i+1))
	}
}

// describeAnswers gives each run its size and its place among the lines and lists.
func (g *Graph) describeAnswers() {
	for i, a := range g.Answers {
		from, to := a.Sentences.From, a.Sentences.To
		var lines, items int
		for s := from + 1; s < to; s++ {
			if g.startsLine(s) {
				lines++
			}
			if g.isItem(s) {
				items++
			}
		}
		n := a.Sentences.Len()
		g.Answers[i].features = append(flags(
			n == 1, n == 2, n == 3, n == 4, n > 4, n == len(g.Sentences),
			lines > 0, lines > 0 && lines == n-1, items > 0, items > 0 && items == n-1,
			g.isItem(from), g.isItem(from-1), g.isItem(to),
		), logCount(n), logCount(a.Words.Len()))
	}
}

// startsLine reports whether a line break, or an end of the passage, comes before sentence i.
func (g *Graph) startsLine(i int) bool {
	return i == 0 || i == len(g.Sentences) ||
		strings.Contains(g.text[g.Sentences[i-1].Span.End:g.Sentences[i].Span.Start], "\n")
}

func (g *Graph) isItem(i int) bool {
	return i >= 0 && i < len(g.Sentences) && prose.Item(g.Sentences[i].Span.Of(g.text))
}

// shared measures how many words of sentence i are mentioned in sentence other.
func (g *Graph) shared(i, other int) float32 {
	n, r := 0, g.Sentences[i].Words
	for _, w := range g.Words[r.From:r.To] {
		if slices.Contains(w.mentions, other) {
			n++
		}
	}
	return logCount(n)
}

func flags(conditions ...bool) []float32 {
	values := make([]float32, len(conditions))
	for i, holds := range conditions {
		if holds {
			values[i] = 1
		}
	}
	return values
}

// logCount brings a count near to the scale of a flag.
func logCount(n int) float32 { return float32(math.Log1p(float64(n)) / 2) }
