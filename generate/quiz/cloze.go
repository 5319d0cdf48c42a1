package quiz

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"

	"github.com/protege-qg/protege/document"
	"github.com/protege-qg/protege/internal/prose"
	"github.com/protege-qg/protege/internal/words"
	"github.com/protege-qg/protege/kb"
)

const gap = "_____"

// mostRepeats keeps a figure that a page gives over and over from filling its quiz.
const mostRepeats = 5

// A fact is an amount in a sentence that was worth a question.
type fact struct {
	sentence
	amount
}

// claims returns the sentences of the pairs' answers that stand alone, the best first.
func (p *page) claims() []sentence {
	var claims []sentence
	for _, pair := range p.pairs {
		for _, s := range p.quoted(pair) {
			if s.standsAlone() {
				claims = append(claims, s)
			}
		}
	}
	return best(claims, len(claims), func(s sentence) string { return s.text })
}

// testable returns the amounts of s that can be hidden or changed with nothing to give them away.
func (p *page) testable(s sentence) []amount {
	row := 0 // where the label of a table's row ends: its amounts only name the row
	if m := tableCell.FindStringSubmatchIndex(s.text); m != nil {
		row = m[3]
	}
	return slices.DeleteFunc(slices.Clone(s.amounts), func(a amount) bool {
		rest := s.text[:a.number.Start] + " " + s.text[a.number.End:] + " " + p.topic(s.heading)
		return a.tied || a.number.Start <= row || len(p.stating[a.id()]) > mostRepeats || a.value == 0 || a.value == 1 || len(strings.Trim(a.digits, "0,.")) > len("1,299.99") ||
			slices.Contains(number.FindAllString(rest, -1), a.digits) ||
			condition.MatchString(s.text[:a.number.Start]) || strings.Contains(a.whole.Of(s.text), "-") && named.MatchString(s.text[a.whole.End:])
	})
}

var (
	number = regexp.MustCompile(`\b\d+([.,]\d+)*`)
	named  = regexp.MustCompile(`^ \p{Lu}`) // "the 16-inch Kelo" is a name
	// An amount in "If you have 3 cats" is supposed, not stated.
	condition = regexp.MustCompile(`(?i)\b(if|whether|such as|like)\b[^,]*$`)
)

func blank(text string, span document.Span) string { return text[:span.Start] + gap + text[span.End:] }

// clozes leaves out a sentence's amount, or else its pair's short answer.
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
	for _, pair := range p.pairs {
		if s, span, ok := p.term(pair); ok && s.standsAlone() {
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
