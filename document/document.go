// Package document holds a page's plain text and splits it into the passages
// and sentences that questions are asked about. All offsets count bytes.
package document

import (
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"
)

// MaxBytes is the length of the longest text that [Document.Check] accepts: about 1.5 million words.
const MaxBytes = 10 << 20

// The reasons for which [Document.Check] refuses a document.
var (
	ErrTooLarge   = errors.New("too large")
	ErrNotText    = errors.New("not text")
	ErrNotEnglish = errors.New("not English")
)

// A Span is the half-open range of bytes [Start, End) of a text.
type Span struct {
	Start int `json:"start"`
	End   int `json:"end"`
}

// Of returns the part of text that s covers.
func (s Span) Of(text string) string { return text[s.Start:s.End] }

// Empty reports whether s covers nothing.
func (s Span) Empty() bool { return s.End <= s.Start }

// Shift returns s moved by n bytes.
func (s Span) Shift(n int) Span { return Span{s.Start + n, s.End + n} }

// A Document is one page. Its Text shows structure as people type it: "#" before a
// heading, a bullet or number before an item, and an empty line between paragraphs.
type Document struct {
	ID    string            // where it came from; the source of its pairs
	Title string            // what it is about; empty if the page does not say
	Text  string            // plain text with LF line ends
	Meta  map[string]string // the caller's own data, handed on to prompters and pairs
	Gaps  int               // the template variables and Word formulas whose sentences a reader had to leave out
}

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// FromText returns a document whose Text is text, less any byte-order mark and with LF
// line ends. If text starts with a top-level heading, that is the title.
func FromText(id, text string) Document {
	text = lineEnds.Replace(strings.TrimPrefix(text, "\ufeff"))
	return Document{ID: id, Title: leadingTitle(text), Text: text}
}

// Check returns an error if questions cannot be asked about d: one that wraps
// [ErrTooLarge], [ErrNotText] or [ErrNotEnglish]. An empty document passes.
// The error does not name the document.
func (d Document) Check() error {
	switch {
	case len(d.Text) > MaxBytes:
		return fmt.Errorf("%w: %d bytes of text, and the limit is %d; split it into several documents", ErrTooLarge, len(d.Text), MaxBytes)
	case binary(d.Text):
		return fmt.Errorf("%w: it holds binary data; give text, Markdown, HTML, PDF or DOCX", ErrNotText)
	case !utf8.ValidString(d.Text):
		return fmt.Errorf("%w: it is not valid UTF-8; save it as UTF-8", ErrNotText)
	case foreignPage(d.Text):
		return fmt.Errorf("%w: the model reads English only; translate the page first", ErrNotEnglish)
	}
	return nil
}

// binary reports whether text has a NUL, or more control characters than stray into real text.
func binary(text string) bool {
	controls := 0
	for i := range len(text) {
		if c := text[i]; c < ' ' && (c < '\t' || c > '\r') {
			controls++
		}
	}
	return strings.Contains(text, "\x00") || controls > 2+len(text)/50
}

// A Passage is a run of sentences under one heading, short enough for a model to read at once.
type Passage struct {
	Source  string // the document's ID
	Title   string
	Heading string // with its parent's, as in "Kelo K2: Pros", where it says little alone
	First   bool   // no earlier passage stands under this heading
	Cut     bool   // it ends among numbered steps that go on in the next passage
	Meta    map[string]string

	Text      string // Document.Text[Offset : Offset+len(Text)]
	Offset    int
	Sentences []Span // within Text
}
