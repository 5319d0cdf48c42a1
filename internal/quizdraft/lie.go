package quizdraft

import (
	"hash/crc32"
	"regexp"
	"slices"
	"strings"

	"github.com/protege-qg/protege/document"
)

// The rules whose false form has a "not" that the true one lacks, and the other way round.
const (
	denied   = "statement/denied"
	affirmed = "statement/affirmed"
)

// Statements pairs a claim with a twin that the page rules out.
func Statements(p *Page, propose func(Draft)) {
	for _, s := range p.sentences {
		if !s.claims() || hedge.MatchString(s.text) {
			continue
		}
		lie := func(rule string, span document.Span, instead string, more Cues) {
			before, after := s.text[:span.Start], s.text[span.End:]
			if article.MatchString(before) && vowel.MatchString(instead) != vowel.MatchString(span.Of(s.text)) {
				return // "an 8" cannot become "an 6"
			}
			d := p.draft(rule, s.Span, s.heading, s.text, capitalized(strings.TrimSpace(before+instead+after)))
			d.Cues, d.hint, d.facts = append(p.setting(s, s.text, d.Topic), more...), s.hint, []string{s.text}
			d.Readings = []Reading{{Item: "true: " + bracketed(s.text, span, span.Of(s.text)+" | "+instead), Topic: d.Topic}}
			d.Cues.around(before, after)
			d.Cues.note("changed", strings.ToLower(digits.ReplaceAllString(span.Of(s.text), "0")))
			propose(d)
		}
		if span, opposite, ok := reversal(s.text); ok && denial.MatchString(span.Of(s.text)) {
			lie(affirmed, span, opposite, nil)
		} else if ok {
			lie(denied, span, opposite, nil)
		}
		if denial.MatchString(s.text) {
			continue // what is not so of one thing may not be so of another
		}
		for _, a := range p.testable(s) {
			if value, ok := p.falseValue(s, a); ok {
				lie("statement/amount", a.number, a.with(value, s.text, a.number), p.amountCues(s, a))
			}
		}
	}
}

// evened drops the last of the denied statements. Pages affirm far more than they deny, so
// without a limit "not" would mean false.
func evened(drafts []Draft) []Draft {
	room := 1
	for _, d := range drafts {
		if d.Rule == affirmed {
			room++
		}
	}
	return slices.DeleteFunc(drafts, func(d Draft) bool {
		if d.Rule == denied {
			room--
		}
		return d.Rule == denied && room < 0
	})
}

var (
	ceiling = regexp.MustCompile(`(?i)^up to`)
	article = regexp.MustCompile(`(?i)\ban? $`)
	vowel   = regexp.MustCompile(`(?i)^(8|1[18]\b|[aeiou])`)
)

// falseValue returns a value for a that the page rules out. A bound is left alone, since
// "over 10" is true if "over 20" is, but a ceiling can be raised.
func (p *Page) falseValue(s sentence, a amount) (float64, bool) {
	lower, higher := p.wrongValues(s, a)
	switch {
	case ceiling.MatchString(a.whole.Of(s.text)), !a.loose && strings.Contains(s.text, " can "):
		lower = nil
	case a.loose:
		return 0, false
	}
	values := slices.Concat(lower[:min(len(lower), 3)], higher[:min(len(higher), 3)])
	if len(values) == 0 {
		return 0, false
	}
	return values[crc32.ChecksumIEEE([]byte(s.text))%uint32(len(values))], true
}

var (
	verb = regexp.MustCompile(`\b(cannot|won['’]t|[Nn]ever|(can|is|are|[Dd]o|does|will|must|should)( not|n?['’]t)?)\b`)
	// With any of these a denial may cover only a part, or leave the statement true.
	tangle = regexp.MustCompile(`(?i)[;:(—–"“]|\b(and|or|but|if|maybe|probably|please|while|that|which|who|what|how|where|so|until|unless|though|although` +
		`|all|any\w*|every\w*|most|only|also|just|always|usually|typically|generally|still|yet|there|can be)\b`)
	condition = regexp.MustCompile(`^(If|When|Once|After|Before)\b[^,]*, `)
)

// reversal returns the verb by which a statement of one main clause is denied or affirmed, and its opposite.
func reversal(text string) (span document.Span, opposite string, ok bool) {
	main := len(condition.FindString(text))
	m := verb.FindStringIndex(text[main:])
	if m == nil {
		return span, "", false
	}
	span = document.Span{Start: m[0], End: m[1]}.Shift(main)
	opposite, ok = opposites[strings.ToLower(strings.ReplaceAll(span.Of(text), "’", "'"))]
	rest := blank(text, span)[main:]
	return span, opposite, ok && !tangle.MatchString(rest) && !denial.MatchString(rest)
}

// A plain "is" has no opposite here, since "not" in a description reads as false to anyone.
var opposites = map[string]string{
	"can": "cannot", "cannot": "can", "can't": "can",
	"is not": "is", "isn't": "is", "are not": "are", "aren't": "are",
	"will": "will not", "will not": "will", "won't": "will",
	"should": "should not", "should not": "should", "shouldn't": "should",
	"must": "need not", "must not": "must", "never": "always",
	"do not": "", "don't": "", "does not": "does", "doesn't": "does",
}
