package document

import (
	"regexp"
	"strings"
	"unicode"

	"github.com/protege-qg/protege/internal/prose"
	"github.com/protege-qg/protege/internal/words"
)

// trim returns s without the white space at its ends.
func (s Span) trim(text string) Span {
	s.Start = s.End - len(strings.TrimLeftFunc(s.Of(text), unicode.IsSpace))
	s.End = s.Start + len(strings.TrimRightFunc(s.Of(text), unicode.IsSpace))
	return s
}

// splitLines returns the lines of text, trimmed. A blank line is an empty span.
func splitLines(text string) []Span {
	var lines []Span
	start := 0
	for line := range strings.Lines(text) {
		lines = append(lines, Span{start, start + len(line)}.trim(text))
		start += len(line)
	}
	return lines
}

// The widths, in bytes, between which people wrap text by hand.
const (
	narrowest = 30
	usual     = 72
	widest    = 130
)

var field = regexp.MustCompile(`^\p{Lu}[^.:,]{0,30}:\s`) // "Weight: 250 g"

// unwrap joins those lines of a paragraph that were broken only to fit the page.
func unwrap(text string, lines []Span) []Span {
	if len(lines) < 2 {
		return lines
	}
	var p paragraphShape
	for _, line := range lines {
		p.add(line.Of(text))
	}
	joined := []Span{lines[0]}
	for i, line := range lines[1:] {
		last := &joined[len(joined)-1]
		if p.wraps(lines[i].Of(text), line.Of(text), prose.Item(last.Of(text))) {
			last.End = line.End
		} else {
			joined = append(joined, line)
		}
	}
	return joined
}

// A paragraphShape is what tells wrapped prose from a column of separate lines.
type paragraphShape struct {
	width      int // of the longest line
	items      int // lines that start like an item of a list
	punctuated bool
}

func (p *paragraphShape) add(line string) {
	p.width = max(p.width, len(line))
	p.punctuated = p.punctuated || prose.Finished(line) || prose.LeadIn(line) || strings.Contains(line, ". ")
	if prose.Item(line) {
		p.items++
	}
}

// wraps reports whether next carries on from line.
func (p *paragraphShape) wraps(line, next string, inItem bool) bool {
	nextWord, _, _ := strings.Cut(next, " ")
	lastWord := line[strings.LastIndexByte(line, ' ')+1:]
	full := p.width >= narrowest && len(line) <= widest && len(line)+1+len(nextWord) >= min(p.width, usual)*4/5
	unfinished := strings.HasSuffix(line, ",") || prose.Lower(lastWord) && words.Stop(lastWord)
	switch {
	case prose.Item(next): // a dash or a number can also fall at the start of a line by chance
		return full && !inItem && p.items == 1 && !prose.Finished(line) && !prose.LeadIn(line)
	case field.MatchString(next) && (field.MatchString(line) || !full), strings.HasPrefix(next, "|"):
		return false
	case prose.LeadIn(line):
		return full && len(next) >= narrowest || full && prose.Finished(next)
	case prose.Lower(next):
		return full || p.punctuated || unfinished
	}
	return unfinished || full && p.punctuated
}
