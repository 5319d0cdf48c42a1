package quiz

import (
	"fmt"
	"math/rand/v2"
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
		`( \([^()]+\)|, (?:also (?:known as|called)|or) [^,]+,)? (is defined as|refers to|stands for|means|is|are) (.{12,})$`)
	// A meaning places its term in a class, and then tells it from the rest of the class.
	classing = regexp.MustCompile(`^((?:[\pL-]+,? ){1,6}?)(?:that|which|who|where|in which|by which|used|designed|made|consisting)\b` +
		`|^(?:\S+ ){1,3}(?:types?|kind|form|process|practice|method|technique|measure|unit|set|collection|system|device|tool|protocol|standard|term|act|way) (?:of|for|to|with)\b`)
	firstWords = regexp.MustCompile(`^(\S+ ){5}`)
	// These praise or compare, and do not say what a thing is.
	opinion = regexp.MustCompile(`(?i)\b(good|great|best|better|excellent|perfect|ideal|important|essential|crucial|vital|key|popular|favou?rite|nice|solid|` +
		`brilliant|ultimate|just|fantastic|amazing|wonderful|easy|easiest|top|big|huge|major|significant|common|useful|bit|little|lot|very|really|` +
		`only|first|last|main|most|more|less|one|ones|another|other|next|same|few|some\w*|many|all|not|no|also|often|usually|our|your|their|its|you|we|` +
		`things?|reasons?|problems?|issues?|goal|idea|result|answer|point|choice|options?|difference|downside|benefits?|example|note|tip|step|must|leader|symbol|largest|iconic|exciting|new|core|threat|anyone|heart)\b`)
	refersBack   = regexp.MustCompile(`\b(this|these|those|above|below|following|here)\b|^the (same|(\S+ ){0,3}\S+$)`)
	arguing      = regexp.MustCompile(`\b(however|because|though|was|were)\b`)
	singularNoun = regexp.MustCompile(`^((simply|essentially|basically) )?(an?|the) `)
	pluralNoun   = regexp.MustCompile(`^(an? |([\pL-]+,? ){0,3}\pL+[^su ]s )`)
	passive      = regexp.MustCompile(`^(\S+ly )?(\S+ed|made|built|\S+ing) |^(\S+ )?(to|for|in|on|as|with|at|by|from) `)
)

// define reads a sentence as a definition. Where the term is the topic itself, less
// proof is needed that the sentence sets out to define it.
func define(text, topic string) (definition, bool) {
	m := defining.FindStringSubmatch(prose.Unmarked(text))
	if m == nil || !isTerm(m[2]) {
		return definition{}, false
	}
	d := definition{article: strings.ToLower(m[1]), term: m[2], alias: m[3], verb: m[4], meaning: strings.TrimSuffix(m[5], ".")}
	switch d.verb {
	case "means": // of a term in quotes; else it tells of a consequence
		return d, strings.ContainsAny(strings.TrimSuffix(text, m[5]), `"“`)
	case "refers to": // a person or a book may refer to something too
		return d, !strings.Contains(d.term, " ") || !isName(d.term) || strings.ContainsAny(strings.TrimSuffix(text, m[5]), `"“(`)
	case "is", "are":
		if d.article == "the" && prose.Lower(d.term) && !strings.Contains(d.term, " ") {
			return d, false // "the facility" is one that was named before
		}
		class := classing.FindString(d.meaning)
		if class == "" && share(d.term, topic) == 1 {
			class = firstWords.FindString(d.meaning)
		}
		noun := d.verb == "is" && singularNoun.MatchString(class) || d.verb == "are" && pluralNoun.MatchString(class) && !passive.MatchString(class)
		return d, noun && !opinion.MatchString(class) && !arguing.MatchString(d.meaning)
	}
	return d, true
}

func isTerm(text string) bool {
	split := words.Split(text)
	return len(split) > 0 && strings.ContainsFunc(text, unicode.IsLetter) && len(split) <= 4 && !opinion.MatchString(text) && !pointer.MatchString(text) &&
		!slices.ContainsFunc(split, func(w words.Word) bool { return words.Stop(w.Text) && w.Text != "of" })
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

var glossary = regexp.MustCompile(`(?i)\b(definitions|glossary|terminology|vocabulary|key terms|types of|kinds of)\b`)

// definition reads s as a definition, or as a line of a glossary.
func (p *page) definition(s sentence) (definition, bool) {
	if e, ok := p.field(s); ok {
		defines := glossary.MatchString(s.heading+" "+s.leadIn) || singularNoun.MatchString(strings.ToLower(e.meaning))
		class := classing.FindString(e.meaning)
		return definition{term: e.term, meaning: e.meaning}, defines && class != "" && isTerm(e.term) &&
			!opinion.MatchString(class) && !arguing.MatchString(e.meaning) && share(e.term, class) < 1
	}
	d, ok := define(s.text, p.topic(s.heading))
	if lower := strings.ToLower(d.term); ok && d.article == "" && lower[1:] == d.term[1:] && !p.names[strings.Fields(d.term)[0]] {
		d.term = lower // its capital came from opening the sentence
	}
	return d, ok && !refersBack.MatchString(d.meaning) && prose.Finished(s.text) && !incidental.MatchString(s.text)
}

// definitions asks for the meaning of each term that the page defines. The heading is
// not shown, as it often holds half of the answer.
func definitions(p *page, _ *rand.Rand, k int) []Item {
	var items []Item
	for _, s := range p.sentences {
		if d, ok := p.definition(s); ok {
			items = append(items, p.item(s.Span, "", d.question(), d.meaning))
		}
	}
	for _, pair := range p.pairs {
		if definedBy(pair) && p.about(pair, pair.Answer, 1) && complete(pair.Answer) {
			items = append(items, p.item(document.Span{Start: pair.Start, End: pair.End}, "", pair.Question, unlabelled(pair.Answer)))
		}
	}
	return best(items, k, func(item Item) string { return strings.Join(words.Content(item.Question), " ") })
}

var (
	asksMeaning  = regexp.MustCompile(`(?i)^(?:what(?: is|['’]s| are) (an? |the )?(.+?)|what (?:does|do) (?:an? |the )?(.+?) (?:mean|stand for)\b.*)\?$`)
	introduction = regexp.MustCompile(`^((?:In|At|Put|Simply|Essentially|Basically)\b[^,.]{0,25}, )?(?i:an? |the )?`)
	predicate    = regexp.MustCompile(`^(?: \([^()]+\))?((?:: | [–-] | \p{Ll}+ )(?:\S+ ){5})`)
)

// definedBy reports whether a pair asks what a term is, and its answer defines the term
// or opens with it and goes on to describe it.
func definedBy(pair kb.Pair) bool {
	m := asksMeaning.FindStringSubmatch(pair.Question)
	sentences := document.Sentences(pair.Answer)
	if m == nil || len(sentences) == 0 {
		return false
	}
	term, first := m[2]+m[3], prose.Unmarked(sentences[0].Of(pair.Answer))
	first = first[len(introduction.FindString(first)):]
	if d, ok := define(first, term); ok {
		return share(d.term, term) == 1 && share(term, d.term+" "+d.alias+" "+pair.Title) == 1
	}
	// "What is the top speed?" asks for a value, and not for a meaning.
	opening, n := words.Split(first), len(words.Split(term))
	if m[1] == "the " || !isTerm(term) || len(opening) <= n || share(term, first[:opening[n-1].End]) < 1 {
		return false
	}
	said := predicate.FindStringSubmatch(first[opening[n-1].End:])
	return said != nil && !strings.Contains(said[1], "designed") && !opinion.MatchString(said[1]) && !hedge.MatchString(said[1]) && !arguing.MatchString(said[1])
}
