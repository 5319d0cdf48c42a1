package prompts

import (
	"regexp"
	"strings"

	"github.com/protege-qg/protege/document"
	"github.com/protege-qg/protege/internal/prose"
)

// A sentence is one of a passage's, with what the layout says of it.
type sentence struct {
	document.Span
	text   string
	breaks int // the line breaks before it: 1 for a new line, 2 or more for a new paragraph
	indent int // of its line, if it starts one
}

func sentencesOf(p document.Passage) []sentence {
	spans := p.Sentences
	if len(spans) == 0 {
		spans = document.Sentences(p.Text)
	}
	var sentences []sentence
	end := 0
	for _, s := range spans {
		if s.Empty() || s.Start < end || s.End > len(p.Text) {
			continue // a passage that was filled in by hand, wrongly
		}
		gap := p.Text[end:s.Start]
		next := sentence{Span: s, text: s.Of(p.Text), breaks: strings.Count(gap, "\n")}
		if next.breaks > 0 {
			next.indent = len(gap) - 1 - strings.LastIndexByte(gap, '\n')
		}
		sentences = append(sentences, next)
		end = s.End
	}
	return sentences
}

func cover(sentences []sentence) document.Span {
	return document.Span{Start: sentences[0].Start, End: sentences[len(sentences)-1].End}
}

// A list is items, and the sentence that introduces them if there is one.
type list struct {
	all    []sentence
	leadIn string
	items  [][]sentence
}

var pointsAhead = regexp.MustCompile(`(?i)\b(following|follows?|these|steps|below)\b`)

// listAt returns the list that sentences start with.
func listAt(sentences []sentence) (list, bool) {
	var l list
	first := sentences[0].text
	marked := prose.Item(first)
	n := 0
	if !marked {
		if len(sentences) == 1 {
			return list{}, false
		}
		marked = prose.Item(sentences[1].text)
		introduces := prose.LeadIn(first) && (marked || sentences[1].breaks < 2) || marked && pointsAhead.MatchString(first)
		if !introduces {
			return list{}, false
		}
		l.leadIn, n = first, 1
	}
	for ; n < len(sentences); n++ {
		s := sentences[n]
		switch {
		case len(l.items) == 0, prose.Item(s.text) && s.indent <= l.items[0][0].indent:
		case s.breaks == 0 && (marked || prose.Finished(sentences[n-1].text) && len(l.items) > 1), marked && s.indent > 0, prose.Item(s.text):
			l.items[len(l.items)-1] = append(l.items[len(l.items)-1], s)
			continue
		case marked, s.breaks != 1, prose.LeadIn(s.text):
			l.all = sentences[:n]
			return l, true
		}
		l.items = append(l.items, []sentence{s})
	}
	l.all = sentences
	return l, true
}

// The most that is gathered into one answer of running text.
const (
	maxSentences = 4
	maxBytes     = 600
)

// thoughtAt returns how many of sentences belong with the first.
func thoughtAt(sentences []sentence) int {
	n := 1
	for ; n < min(len(sentences), maxSentences) && sentences[n].End-sentences[0].Start <= maxBytes; n++ {
		before, s := sentences[n-1].text, sentences[n]
		if _, opensList := listAt(sentences[n:]); opensList || strings.HasSuffix(before, "?") || strings.HasSuffix(s.text, "?") {
			break
		}
		announced := prose.LeadIn(before) && strings.IndexAny(s.text, `"“`) == 0
		if !announced && (s.breaks > 1 || prose.LeadIn(s.text) || !leans(s.text) && !bareReply.MatchString(before)) {
			break
		}
	}
	return n
}

var (
	bareReply = regexp.MustCompile(`^(Yes|No|Not \w+|Absolutely|Sure|Of course|It depends)[.!]$`)

	// Openings that only complete the sentence before.
	connective = regexp.MustCompile(`^((Then|Next,|Finally|Second(ly)?,|Third(ly)?,|After that|Instead,|Otherwise|Because (it|they)\b[^,]*$|Or|Which|Unless|Except|Therefore|Thus|Hence` +
		`|As a result,|For (example|instance|this reason)|In (that case|this case|other words)|If (so|not),|Doing so|That way|To do (so|this))` +
		`|(This|That)(['’]s| is| was| can| will| may| could| would| should| also| way| \w+[^su ]s)` +
		`|(These|Those) (are|were|can|will|may|have|include))([ ,:]|$)`)
	pronoun = regexp.MustCompile(`^(It|They|He|She|Both|Because|And|But|So)\b`)
)

// leans reports whether a sentence needs the one before it. One that starts with
// "It" does not, if it has a fact of its own: the question will name the subject.
func leans(text string) bool {
	return connective.MatchString(text) || pronoun.MatchString(text) && length(text) < 10 && !hasNumber(text)
}

func length(text string) int { return len(strings.Fields(text)) }

func hasNumber(text string) bool { return strings.ContainsAny(text, "0123456789") }
