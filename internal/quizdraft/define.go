package quizdraft

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/protege-qg/protege/document"
	"github.com/protege-qg/protege/internal/prose"
	"github.com/protege-qg/protege/internal/words"
	"github.com/protege-qg/protege/kb"
)

// A definition is a sentence such as "A mesh is a network that…", taken apart.
type definition struct {
	article, term, alias, verb, meaning string
}

var (
	defining = regexp.MustCompile(`^(?:(An?|The) )?["“]?([\pL\d][\pL\d ./+'’-]{0,50}?)["”]?` +
		`( \([^()]+\)|, (?:also (?:known as|called)|or) [^,]+,)? (is defined as|refers? to|stands for|means|is|are) (.{12,})$`)
	// A true definition names a class, and then what sets the term apart in it.
	classing     = regexp.MustCompile(`^(an? |the )?([\pL-]+,? ){1,4}(that|which|who|where|in which|whose|of|for|used|with)\b`)
	restricted   = regexp.MustCompile(`^(?i:an?|the) ([\pL-]+,? ){1,3}(that|which|who|used)\b`)
	vague        = anyOf(`common|useful|big|major|bit|lot|only|first|main|most|more|ones?|another|same|many|not|no|also|our|your|things?|reasons?|goal|result|example|way|must`)
	singularNoun = regexp.MustCompile(`^((simply|essentially|basically) )?(an?|the|when|any) `)
	pluralNoun   = regexp.MustCompile(`^(an? |the |([\pL-]+,? ){0,3}\pL+[^su ]s\b)`)
	describing   = regexp.MustCompile(`^(\p{Ll}+ly )?\p{Ll}*[^s ] (by|to|after|for|in|on|as|with|from|at|of) `) // "are covered by the terms"
)

// define reads a sentence as a definition, if it has the form of one.
func define(text string) (definition, bool) {
	m := defining.FindStringSubmatch(text)
	if m == nil || !isTerm(m[2]) {
		return definition{}, false
	}
	d := definition{article: strings.ToLower(m[1]), term: m[2], alias: m[3], verb: m[4], meaning: strings.TrimSuffix(m[5], ".")}
	return d, (d.verb != "is" || singularNoun.MatchString(d.meaning)) && (d.verb != "are" || pluralNoun.MatchString(d.meaning) && !describing.MatchString(d.meaning))
}

func isTerm(text string) bool {
	split := words.Split(text)
	return len(split) > 0 && len(split) <= 4 && strings.ContainsFunc(text, unicode.IsLetter) &&
		!slices.ContainsFunc(split, func(w words.Word) bool {
			return words.Stop(w.Text) && w.Text != "of" || strings.EqualFold(w.Text, "every")
		})
}

// sureness is the hint for two forms that nearly always define, but are rare in the labelled pages.
func (d definition) sureness() float64 {
	switch {
	case d.verb == "stands for":
		return 3
	case d.verb == "" && restricted.MatchString(d.meaning) && !judges(d.meaning):
		return 1.5
	}
	return 0
}

func (d definition) question() string {
	term := strings.TrimSpace(d.article + " " + d.term)
	switch d.verb {
	case "is", "are":
		return fmt.Sprintf("What %s %s?", d.verb, term)
	case "stands for":
		return fmt.Sprintf("What does %s stand for?", term)
	}
	return fmt.Sprintf("What is meant by “%s”?", d.term)
}

// definition reads s as a definition, or as a line of a glossary.
func (p *Page) definition(s sentence) (definition, bool) {
	text := s.text
	if e, ok := s.field(); ok {
		if _, ok := define(e.meaning + "."); !ok {
			return definition{term: e.term, meaning: e.meaning}, isTerm(e.term) && length(e.meaning) >= fewestWords
		}
		text = e.meaning + "."
	}
	d, ok := define(text)
	if lower := strings.ToLower(d.term); ok && d.article == "" && lower[1:] == d.term[1:] && !p.names[strings.Fields(d.term)[0]] && share(d.term, p.Title) == 0 {
		d.term = lower // its capital came from opening the sentence
	}
	return d, ok && prose.Finished(text)
}

// Definitions asks for the meaning of each term that the page defines. The heading is
// not shown, as it often holds half of the answer.
func Definitions(p *Page, propose func(Draft)) {
	once := func(d Draft, term string) {
		d.facts = append(d.facts, strings.Join(words.Content(term), " "))
		propose(d)
	}
	for _, s := range p.sentences {
		def, ok := p.definition(s)
		if !ok || incidental.MatchString(s.text) || !balanced(def.meaning) || prose.LeadIn(def.meaning) {
			continue
		}
		rule := "definition/sentence"
		if def.verb == "" {
			rule = "definition/glossary"
		}
		d := p.draft(rule, s.Span, "", def.question(), def.meaning)
		d.read(def.meaning)
		d.Cues = append(p.setting(s, def.meaning, d.Topic), p.phraseCues(s, def.term)...)
		d.Cues.note("defines", def.article, def.verb, def.alias != "", shape(def.term))
		d.Cues.note("classes", classing.MatchString(def.meaning), judges(def.meaning), vague.MatchString(firstWords(def.meaning, 4)), def.verb == "")
		d.Cues.classes("class", tokens(firstWords(def.meaning, 4)))
		d.Cues.note("class", firstWords(def.meaning, 2))
		d.Cues.overlap("term in meaning", def.term, def.meaning)
		d.Cues.overlap("term in title", def.term, p.Title)
		d.Cues.text("over", s.heading+" "+s.leadIn)
		d.hint = def.sureness()
		once(d, def.term)
	}
	for _, pair := range p.pairs {
		if term, ok := askedTerm(pair); ok {
			// A key that comes late to its term only mentions it.
			if d, ok := p.essay("definition/pair", pair, ""); ok && share(bare(term), firstWords(d.Key, 5)) > 0 {
				d.Cues.note("defines", Defines(pair))
				d.Cues.overlap("term in answer", term, pair.Answer)
				once(d, bare(term))
			}
		}
	}
}

// bare returns a term without its setting, so that "a handler in Apache" is not asked as well as "a handler".
func bare(term string) string {
	term, _, _ = strings.Cut(term, " in ")
	return term
}

var (
	asksMeaning  = regexp.MustCompile(`(?i)^(?:what(?: is|['’]s| are) (an? |the )?(.+?)|what (?:does|do) (?:an? |the )?(.+?) (?:mean|stand for)\b.*)\?$`)
	introduction = regexp.MustCompile(`^((?:In|At|Put|Simply|Essentially|Basically)\b[^,.]{0,25}, )?(?i:an? |the )?`)
	predicate    = regexp.MustCompile(`^(?: \([^()]+\))?(?:: | [–-] | \p{Ll}+ )(?:\S+ ){5}`)
)

// askedTerm returns the term whose meaning a pair may be asking for. "What is the top speed?"
// asks for a value, unless its answer shows otherwise.
func askedTerm(pair kb.Pair) (string, bool) {
	m := asksMeaning.FindStringSubmatch(pair.Question)
	if m == nil {
		return "", false
	}
	term := m[2] + m[3]
	return term, isTerm(term) && m[1] != "the " || Defines(pair)
}

// Defines reports whether a pair asks what a term is, and its answer defines the term
// or opens with it and goes on to describe it.
func Defines(pair kb.Pair) bool {
	m := asksMeaning.FindStringSubmatch(pair.Question)
	sentences := document.Sentences(pair.Answer)
	if m == nil || len(sentences) == 0 {
		return false
	}
	term, first := m[2]+m[3], prose.Unmarked(sentences[0].Of(pair.Answer))
	first = first[len(introduction.FindString(first)):]
	if d, ok := define(first); ok {
		return !judges(d.meaning) && share(d.term, term) == 1 && share(term, d.term+" "+d.alias+" "+pair.Title) == 1
	}
	opening, n := words.Split(first), len(words.Split(term))
	return m[1] != "the " && isTerm(term) && len(opening) > n && share(term, first[:opening[n-1].End]) == 1 &&
		predicate.MatchString(first[opening[n-1].End:]) && !judges(first[opening[n-1].End:])
}

// judges reports whether what is said of a term opens with an opinion, such as "a great choice".
func judges(said string) bool {
	return slices.ContainsFunc(tokens(firstWords(said, 4)), func(word string) bool { return praise[word] || hedge.MatchString(word) })
}
