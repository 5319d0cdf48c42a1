package quiz

import (
	"math/rand/v2"
	"regexp"
	"strings"

	"github.com/protege-qg/protege/document"
	"github.com/protege-qg/protege/internal/prose"
	"github.com/protege-qg/protege/internal/words"
	"github.com/protege-qg/protege/kb"
)

const gap = "_____"

func blank(text string, span document.Span) string { return text[:span.Start] + gap + text[span.End:] }

// clozes leaves out a sentence's amount, the term that it defines, or else its pair's short answer.
func clozes(p *page, _ *rand.Rand, k int) []Item {
	var items []Item
	add := func(s sentence, span document.Span) {
		items = append(items, p.item(s.Span, s.heading, blank(s.text, span), span.Of(s.text)))
	}
	for _, s := range p.claims() {
		if amounts := p.testable(s); len(amounts) > 0 {
			add(s, amounts[0].number)
		}
	}
	for _, s := range p.sentences {
		d, ok := define(s.text, p.topic(s.heading))
		if at := strings.Index(s.text, d.term); ok && s.alone && d.alias == "" && share(d.term, p.Title+" "+d.meaning) == 0 {
			span := document.Span{Start: at, End: at + len(d.term)}
			items = append(items, p.item(s.Span, "", blank(s.text, span), d.term)) // the heading often is the term
		}
	}
	for _, pair := range p.pairs {
		if s, span, ok := p.term(pair); ok && s.alone {
			add(s, span)
		}
	}
	return best(items, k, func(item Item) string { return item.Quote })
}

var (
	listedBefore = regexp.MustCompile(`(?i)(\b(and|or|like|such as|including)|[,/(]) ?(the |an? )?$`)
	listedAfter  = regexp.MustCompile(`^(,? (and|or|&)\b|[/,-]| \(| \p{Lu}| \d)`)
)

// term returns a pair's short answer, and the sentence that it lies in, if it is a name
// that nothing else could stand in for: not one of a list, and not given away.
func (p *page) term(pair kb.Pair) (sentence, document.Span, bool) {
	if pair.Short == nil {
		return sentence{}, document.Span{}, false
	}
	for _, s := range p.quoted(pair) {
		span := document.Span{Start: pair.Short.Start, End: pair.Short.End}.Shift(-s.Start)
		if span.Start <= 0 || span.End > len(s.text) {
			continue // a capital at the start says nothing
		}
		before, after := s.text[:span.Start], s.text[span.End:]
		ok := isName(pair.Short.Text) && !listedBefore.MatchString(before) && !listedAfter.MatchString(after) &&
			!labelled.MatchString(before) && share(pair.Short.Text, before+after+" "+p.topic(s.heading)) == 0
		return s, span, ok
	}
	return sentence{}, document.Span{}, false
}

func isName(text string) bool {
	split := words.Split(text)
	return len(split) > 0 && len(split) <= 4 && !strings.ContainsAny(text, ",()") && !strings.Contains(text, " and ") &&
		prose.Capitalized(split[0].Text) && !prose.Lower(split[len(split)-1].Text)
}
