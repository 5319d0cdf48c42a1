package kb

import (
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/protege-qg/protege/document"
	"github.com/protege-qg/protege/internal/caveat"
	"github.com/protege-qg/protege/internal/prose"
	"github.com/protege-qg/protege/internal/repeat"
	"github.com/protege-qg/protege/internal/words"
)

// inChangedText returns the places where p's answer still stands, now that its passage has changed.
// Finding its bytes is not enough: "costs $5" is in "costs $50", and may have moved to another product.
func (pg *page) inChangedText(p Pair) []place {
	var places []place
	quote := prose.Squeeze(p.Answer)
	searched, sameSubject := pg.mayHold(quote), pg.subjectTest(p)
	if section := pg.sections[p.Heading]; p.End > 0 && len(section) > 0 && len(section) < len(searched) {
		searched = section // it may not leave its section, and many others may have the same words
	}
	for _, i := range searched {
		for _, passage := range pg.passages[i:min(i+2, len(pg.passages))] { // a new boundary may cut the quote
			for _, sentence := range passage.Sentences {
				span, ok := endingAt(pg.doc.Text, passage.Offset+sentence.End, quote)
				if !ok {
					continue
				}
				if home, ok := pg.passageAt(span.Start); ok && pg.opensSentence(home, span.Start) &&
					!listGoesOn(pg.doc.Text, span) && !qualified(passage, span) && sameSubject(pg.passages[home].Heading) {
					places = append(places, place{span, home})
				}
			}
		}
	}
	return places
}

// mayHold returns the passages that have the rarest word of quote.
func (pg *page) mayHold(quote string) []int {
	if pg.postings == nil {
		pg.postings = map[string][]int{}
		for i, passage := range pg.passages {
			for _, w := range words.Split(passage.Text) {
				if held := pg.postings[w.Text]; len(held) == 0 || held[len(held)-1] != i {
					pg.postings[w.Text] = append(held, i)
				}
			}
		}
	}
	var rarest []int
	for n, w := range words.Split(quote) {
		if held := pg.postings[w.Text]; n == 0 || len(held) < len(rarest) {
			rarest = held
		}
	}
	return rarest
}

// endingAt returns the span of text that ends at end and is quote, however its lines are wrapped.
func endingAt(text string, end int, quote string) (document.Span, bool) {
	before := text[:end]
	for {
		space := strings.LastIndexByte(quote, ' ')
		rest, ok := strings.CutSuffix(before, quote[space+1:])
		if !ok || space < 0 {
			return document.Span{Start: len(rest), End: end}, ok
		}
		if before = strings.TrimRightFunc(rest, unicode.IsSpace); len(before) == len(rest) {
			return document.Span{}, false
		}
		quote = quote[:space]
	}
}

// opensSentence reports whether a sentence of passage i starts at offset, bullet or "A:" aside.
func (pg *page) opensSentence(i, offset int) bool {
	passage := pg.passages[i]
	offset -= passage.Offset
	if _, answer, ok := passage.Asked(); ok && answer.Start == offset {
		return true
	}
	return slices.ContainsFunc(passage.Sentences, func(s document.Span) bool {
		return s.Start == offset || s.End-len(prose.Unmarked(s.Of(passage.Text))) == offset
	})
}

// qualified reports whether an exception follows span, in the passage where it ends.
func qualified(passage document.Passage, span document.Span) bool {
	span = span.Shift(-passage.Offset)
	return caveat.Extend(passage, span) != span
}

// listGoesOn reports whether span quotes a list that has more items after it.
func listGoesOn(text string, span document.Span) bool {
	quote := span.Of(text)
	lastLine := strings.LastIndexByte(quote, '\n') + 1
	next, _, _ := strings.Cut(strings.TrimSpace(text[span.End:]), "\n")
	return lastLine > 0 && prose.Item(strings.TrimSpace(quote[lastLine:])) && prose.Item(next)
}

// subjectTest returns a test of whether a quote under a heading is still about what p asks about. It is
// not if it has left a section that is still there, or if the section lacks a word that p relies on.
func (pg *page) subjectTest(p Pair) func(heading string) bool {
	needed := reliesOn(p)
	return func(heading string) bool {
		if p.End > 0 && heading != p.Heading && len(pg.sections[p.Heading]) > 0 {
			return false
		}
		return shared(needed, pg.subject(heading)) == len(needed)
	}
}

// reliesOn returns the names in p's question, and the words of its title and heading
// that the question or a person's rewrite has.
func reliesOn(p Pair) map[string]bool {
	stems, used := stemSet(p.Title, p.Heading), stemSet(p.Question, p.EditedQuestion, p.EditedAnswer)
	maps.DeleteFunc(stems, func(stem string, _ bool) bool { return !used[stem] })
	question := words.Split(p.Question)
	titled := repeat.TitleCase(question)
	for n, w := range question {
		name := strings.ContainsFunc(w.Text, unicode.IsDigit) || n > 0 && !titled && strings.ContainsFunc(w.Text, unicode.IsUpper)
		if name && !words.Stop(w.Text) && w.Text != "OK" {
			stems[repeat.Key(w.Text)] = true
		}
	}
	return stems
}

func (pg *page) subject(heading string) map[string]bool {
	if pg.subjects[heading] == nil {
		texts := []string{pg.doc.Title, heading}
		for _, i := range pg.sections[heading] {
			texts = append(texts, pg.passages[i].Text)
		}
		pg.subjects[heading] = stemSet(texts...)
	}
	return pg.subjects[heading]
}
