package quizdraft

import (
	"regexp"
	"slices"
	"strings"

	"github.com/protege-qg/protege/document"
	"github.com/protege-qg/protege/internal/prose"
	"github.com/protege-qg/protege/internal/words"
)

const gap = "_____"

func blank(text string, span document.Span) string { return text[:span.Start] + gap + text[span.End:] }

var name = regexp.MustCompile(`\b(?:\p{Lu}|[ei]\p{Lu})[\pL\d]*(?:[-.&/][\pL\d]+)*\+?(?: (?:of |& )?\p{Lu}[\pL\d]*(?:[-.&/][\pL\d]+)*\+?| \d+(?:\.\d+)*\pL*\b)*`)

// namesIn returns the runs of capitalised words in text, less a function word that opens them.
func namesIn(text string) []document.Span {
	var spans []document.Span
	for _, m := range name.FindAllStringIndex(text, -1) {
		if first, _, _ := strings.Cut(text[m[0]:m[1]], " "); words.Stop(first) {
			m[0] += len(first) + 1
		}
		if m[0] < m[1] && prose.Capitalized(strings.TrimLeft(text[m[0]:m[1]], "ei")) {
			spans = append(spans, document.Span{Start: m[0], End: m[1]})
		}
	}
	return spans
}

// gapped drafts a claim less its part span. The heading is not shown if it has the key.
func (p *Page) gapped(rule string, s sentence, span document.Span) Draft {
	key, heading := span.Of(s.text), s.heading
	if !number.MatchString(key) && givenAway(key, heading) {
		heading = ""
	}
	d := p.draft(rule, s.Span, heading, blank(s.text, span), key)
	d.hint, d.facts = s.hint, []string{s.text, heading + "\n" + key}
	d.Cues, d.Readings = p.setting(s, s.text, d.Topic), []Reading{gapReading(s, span, d.Topic)}
	d.Cues.around(s.text[:span.Start], s.text[span.End:])
	return d
}

// counted drafts a claim less the part span, which shows its amount.
func (p *Page) counted(rule string, f fact, span document.Span) Draft {
	d := p.gapped(rule, f.sentence, span)
	d.Cues, d.Readings[0] = append(d.Cues, p.amountCues(f.sentence, f.amount)...), gapReading(f.sentence, f.number, d.Topic)
	return d
}

// Clozes leaves an amount, a name or a term out of a sentence.
func Clozes(p *Page, propose func(Draft)) {
	for _, s := range p.sentences {
		if !s.claims() {
			continue
		}
		for _, a := range p.testable(s) {
			propose(p.counted("cloze/amount", fact{s, a}, a.number))
		}
		phrase := func(rule string, span document.Span) {
			key := span.Of(s.text)
			if length(key) <= 4 && !givenAway(key, blank(s.text, span)+" "+p.Title) {
				d := p.gapped(rule, s, span)
				d.Cues, d.facts = append(d.Cues, p.phraseCues(s, key)...), append(d.facts, key)
				propose(d)
			}
		}
		if d, ok := define(s.text); ok && d.alias == "" {
			at := strings.Index(s.text, d.term)
			phrase("cloze/defined", document.Span{Start: at, End: at + len(d.term)})
		}
		for _, span := range p.namesOf(s) {
			if p.worthHiding(s, span) {
				phrase("cloze/name", span)
			}
		}
	}
}

// namesOf returns the names in s, and not the words that have a capital for opening it or a label.
func (p *Page) namesOf(s sentence) []document.Span {
	e, labelled := s.field()
	return slices.DeleteFunc(namesIn(s.text), func(span document.Span) bool {
		first, _, _ := strings.Cut(span.Of(s.text), " ")
		return !p.names[first] || labelled && span.Start < len(e.term)
	})
}

var (
	// Any name of a list would fit.
	listedBefore = regexp.MustCompile(`(?i)(\b(and|or|like|such as|including)|[,/(]) ?(the |an? )?$`)
	listedAfter  = regexp.MustCompile(`^(,? (and|or|&)\b|[/,])`)
	// These show that a name is only part of one, or is no noun.
	partBefore = regexp.MustCompile(`(@|\p{Lu}\S*(['’]s| (by|of|in|on) the) )$`)
	partAfter  = regexp.MustCompile(`^(['’]s|\.| (by|of|in|on) the) \p{Lu}`)
	adjective  = regexp.MustCompile(`-\p{Ll}+$`)
)

// commonName is how many sentences a name is in when it is the page's subject, and the first guess for any gap.
const commonName = 8

// worthHiding reports whether the name at span is whole, is the only one that fits, and must be remembered.
func (p *Page) worthHiding(s sentence, span document.Span) bool {
	before, key, after := s.text[:span.Start], span.Of(s.text), s.text[span.End:]
	return !listedBefore.MatchString(before) && !listedAfter.MatchString(after) && !partBefore.MatchString(before) &&
		!partAfter.MatchString(after) && !adjective.MatchString(key) && p.uses[strings.ToLower(key)] < commonName
}
