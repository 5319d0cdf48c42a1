package document

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/protege-qg/protege/internal/words"
)

// The sizes of a passage. Tokens are those of [tokens], about two to an English word.
const (
	maxBytes    = 1500
	maxTokens   = 410 // a paragraph or a list stays whole up to here
	usualTokens = 300 // separate paragraphs are put together up to here
	fewTokens   = 50  // a passage under this joins its neighbour if it can
)

// tokens estimates, on the high side, how many tokens a model makes of text.
func tokens(text string) int {
	var m meter
	for _, r := range text {
		m.add(r)
	}
	if len(text) > 200 && !slices.ContainsFunc(strings.Fields(text), func(w string) bool { return len(w) > 2 && words.Stop(w) }) {
		return max(m.tokens(), len(text)*3/4) // these letters may not be words at all
	}
	return m.tokens()
}

// A meter charges each character by how seldom a vocabulary merges it with the one before.
type meter struct {
	tenths     int
	letters    int // in a row
	consonants int // in a row
}

func (m *meter) tokens() int { return (m.tenths + 9) / 10 }

func (m *meter) add(r rune) {
	if r < 'a' || r > 'z' {
		switch {
		case unicode.IsSpace(r) && m.letters == 1:
			m.tenths += 16
		case unicode.IsSpace(r):
			m.tenths += 3
		case unicode.IsDigit(r):
			m.tenths += 12
		default:
			m.tenths += 10
		}
		m.letters, m.consonants = 0, 0
		return
	}
	m.letters++
	m.consonants++
	if strings.ContainsRune("aeiouy", r) {
		m.consonants = 0
	}
	if m.letters > 12 || m.consonants > 2 || strings.ContainsRune("jqxz", r) {
		m.tenths += 10
	} else {
		m.tenths += 2
	}
}

// clauses returns sentence, cut into parts if it is too long for a passage.
func clauses(text string, sentence Span) []Span {
	if sentence.End-sentence.Start <= maxBytes && tokens(sentence.Of(text)) <= maxTokens {
		return []Span{sentence}
	}
	var parts []Span
	for !sentence.Empty() {
		end := sentence.Start + firstClauses(sentence.Of(text))
		parts = append(parts, Span{sentence.Start, end}.trim(text))
		sentence.Start = sentence.End - len(strings.TrimLeftFunc(text[end:sentence.End], unicode.IsSpace))
	}
	return parts
}

// firstClauses returns the length of as much of text as fills a third of a passage,
// cut at the strongest break in its second half.
func firstClauses(text string) int {
	var m meter
	n := 0
	for n < len(text) && n < maxBytes/3 && m.tokens() < maxTokens/3 {
		r, size := utf8.DecodeRuneInString(text[n:])
		m.add(r)
		n += size
	}
	if n == len(text) {
		return n
	}
	for _, mark := range []string{";", "。", ": ", "—", ", ", " ", "\n"} {
		if i := strings.LastIndex(text[:n], mark); i >= n/2 {
			return i + len(mark)
		}
	}
	return n
}
