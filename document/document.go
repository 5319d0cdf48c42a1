// Package document holds a page's plain text and splits it into the passages
// and sentences that questions are asked about. All offsets count bytes.
package document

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

// A Document is one page.
type Document struct {
	ID    string            // where it came from; the source of its pairs
	Title string            // what it is about; empty if the page does not say
	Text  string            // plain text with LF line ends
	Meta  map[string]string // the caller's own data, handed on to prompters and pairs
}

// A Passage is a run of sentences under one heading, short enough for a model to read at once.
type Passage struct {
	Source  string // the document's ID
	Title   string
	Heading string
	Meta    map[string]string

	Text      string // Document.Text[Offset : Offset+len(Text)]
	Offset    int
	Sentences []Span // within Text
}
