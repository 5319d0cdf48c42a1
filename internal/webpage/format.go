package webpage

import (
	"fmt"
	"slices"
	"strings"

	"github.com/protege-qg/protege/document"
	"github.com/protege-qg/protege/internal/prose"
)

// Gap stands for words that cannot be known, such as a template's variable.
// The sentence around it is left out, since it would say something else without them.
const Gap = "\ufffc"

func dropGaps(text string) string {
	if !strings.Contains(text, Gap) {
		return text
	}
	var kept []string
	for _, s := range document.Sentences(text) {
		if sentence := s.Of(text); !strings.Contains(sentence, Gap) {
			kept = append(kept, sentence)
		}
	}
	return strings.Join(kept, " ")
}

func joinLines(lines []line, separator string) string {
	var b strings.Builder
	for i, l := range lines {
		switch {
		case i == 0:
		case prose.Finished(lines[i-1].text), prose.LeadIn(lines[i-1].text), strings.HasSuffix(lines[i-1].text, ","):
			b.WriteString(" ")
		default:
			b.WriteString(separator)
		}
		b.WriteString(l.text)
	}
	return strings.TrimSpace(b.String())
}

// format returns the document that has title over lines.
func format(title string, lines []line) (document.Document, error) {
	title = clean(title)
	lines = slices.DeleteFunc(lines, func(l line) bool { return l.level > 0 && strings.EqualFold(l.text, title) })
	if title != "" && len(lines) > 0 {
		lines = slices.Insert(lines, 0, line{text: title, level: 1})
	}
	var b strings.Builder
	lines = reopenSections(lines)
	for i, l := range lines {
		if i > 0 && !l.tight && (l.depth == 0 || lines[i-1].depth == 0) {
			b.WriteString("\n")
		}
		if b.WriteString(l.prefix() + l.text + "\n"); b.Len() > document.MaxBytes {
			return document.Document{}, fmt.Errorf("%w: it has over %d bytes of text; split it into several documents", document.ErrTooLarge, document.MaxBytes)
		}
	}
	return document.Document{Title: title, Text: b.String()}, nil
}

func (l line) prefix() string {
	switch {
	case l.level > 0:
		return strings.Repeat("#", l.level) + " "
	case l.marker != "" && !prose.Item(l.text):
		return strings.Repeat("  ", l.depth-1) + l.marker
	case l.marker != "":
		return strings.Repeat("  ", l.depth-1)
	case l.depth == 0 && strings.HasPrefix(l.text, "#"):
		return " " // which keeps it from being a heading
	}
	return strings.Repeat("  ", l.depth)
}

// reopenSections repeats the heading in force where prose resumes after a folded
// answer, so that the prose does not read as more of that answer.
func reopenSections(lines []line) []line {
	var out []line
	major := line{level: 1}
	for i, l := range lines {
		if l.level > 0 && l.level < minorLevel {
			major = l
		}
		if !l.closes {
			out = append(out, l)
		} else if i+1 < len(lines) && lines[i+1].level == 0 && !lines[i+1].closes {
			out = append(out, major)
		}
	}
	return out
}
