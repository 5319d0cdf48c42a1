package quizdraft

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/protege-qg/protege/document"
	"github.com/protege-qg/protege/kb"
)

// A fact is an amount in a sentence.
type fact struct {
	sentence
	amount
}

var (
	per = regexp.MustCompile(`^(\+| or (more|less|fewer|\w+er)\b| (off|more|less|extra)\b)?( ?/ ?\pL+| (per|an?|each) (square )?(second|minute|hour|day|night|week|month|year|person|user|seat|mile|foot|inch|gallon|pound)\b| per \pL+| daily| weekly| monthly| annually){0,2}`)
	day = regexp.MustCompile(`(\b\d\d? )?\b(` + months + `)( \d\d?,)? $`)
	// "every 3 days" is not "3 days".
	every = regexp.MustCompile(`(?i)\b(every|from|start(s|ing)? at) $`)
)

// keySpan returns the amount as an answer: with its rate, or with its day and month.
func (f fact) keySpan() document.Span {
	if f.measure == year {
		return document.Span{Start: f.whole.Start - len(day.FindString(f.text[:f.whole.Start])), End: f.whole.End}
	}
	return document.Span{Start: f.whole.Start - len(every.FindString(f.text[:f.whole.Start])), End: f.whole.End + len(per.FindString(f.text[f.whole.End:]))}
}

// amongDates reports whether f is a date, and its sentence has another.
func (f fact) amongDates() bool {
	return f.measure == year && dates.MatchString(blank(f.text, f.keySpan()))
}

// The questions that an amount can answer, and the measure that each accepts.
var askings = map[measure]*regexp.Regexp{
	percentage:  regexp.MustCompile(`(?i)^(what (percent\w*|share|proportion)|how much)\b|^what\b.*\b(rate|fee|discount)\b`),
	money:       regexp.MustCompile(`(?i)^(how much\b.*\b(costs?|pay|charge|spend|save|fees?|earn)\b|how much (is|are)\b|what\b.*\b(price|cost|fee)\b)`),
	duration:    regexp.MustCompile(`(?i)^how (long|soon|quickly|fast|old|often|much time)\b|^when (do|does|should|can|will)\b|^what\b.*\b(time|life|period|lifespan|age|warranty)\b`),
	distance:    regexp.MustCompile(`(?i)^(how (far|tall|high|wide|deep|thick|big|large)|what size)\b|^what\b.*\b(size|length|height|width|depth|distance|range)\b`),
	weight:      regexp.MustCompile(`(?i)^how (heavy|much\b.*\bweigh)|^what\b.*\bweight\b`),
	temperature: regexp.MustCompile(`(?i)^(how (hot|cold|warm)|(at )?what\b.*\btemperature)\b`),
	rating:      regexp.MustCompile(`(?i)^how (fast|powerful|loud|bright|big|large|much \w+ (do|does|can|will|should))\b|^what\b.*\b(capacity|speed|wattage|voltage|output|size)\b`),
	year:        regexp.MustCompile(`(?i)^(when (was|were|did)|(in )?what year)\b`),
}

var figures = regexp.MustCompile(`(?i)\bfree\b|` + figure)

var howMany = regexp.MustCompile(`(?i)^how many((?: \S+){1,3})`)

// answers reports whether f is the sort of amount that the question asks for.
func (f fact) answers(question string) bool {
	if m := howMany.FindStringSubmatch(question); m != nil {
		counted := strings.Fields(f.text[f.number.End:])
		return share(strings.Join(counted[:min(3, len(counted))], " "), m[1]) > 0 && len(counted) > 0 && f.measure != year && f.measure != money
	}
	return f.measure != count && askings[f.measure].MatchString(question)
}

var subject = regexp.MustCompile(`^(?:The|An?) (\p{Lu}\S*)`)

// settles reports whether f holds for just what the pair asks. A review may turn to a rival,
// ounces may be a volume, a table's cell needs its row and its whole value, and a second date may
// be the one that is meant.
func (p *Page) settles(f fact, pair kb.Pair) bool {
	named, cell := subject.FindStringSubmatch(f.text), tableCell.FindStringSubmatch(f.text)
	switch {
	case named != nil && share(named[1], pair.Question) == 0,
		cell != nil && (share(cell[1], pair.Question) < 1 || cell[3] != f.keySpan().Of(f.text)),
		f.amongDates(),
		f.measure == weight && strings.Contains(pair.Question, "weigh") && !strings.Contains(strings.ToLower(f.text), "weigh"):
		return false
	}
	return p.keepsTo(pair, pair.Answer) && !incidental.MatchString(f.text) &&
		(f.ranged || !f.hyphened(f.text) && slices.Contains(p.testable(f.sentence), f.amount))
}

// answer drafts a pair's question with the part span of s as its key.
func (p *Page) answer(rule string, pair kb.Pair, s sentence, span document.Span) Draft {
	d := p.asked(rule, pair, pair.Heading, span.Of(s.text))
	var quote []string
	for _, quoted := range p.quoted(pair) {
		if quoted.Span == s.Span {
			quoted.text = marked(s.text, span)
		}
		quote = append(quote, quoted.text)
	}
	d.read(strings.Join(quote, " "))
	d.Cues.text("quote", s.text)
	d.Cues.around(s.text[:span.Start], s.text[span.End:])
	d.Cues.overlap("question in sentence", pair.Question, s.text)
	d.Cues.overlap("question before key", pair.Question, s.text[:span.Start])
	d.Cues.level("unasked", float64(len(stems(s.text)))*(1-share(s.text, pair.Question+" "+d.Key+" "+d.Topic)), 1, 2, 3, 5, 8, 12)
	return d
}

// askedAmounts drafts the questions of pairs whose quote has only one amount that could
// answer them, and questions about the page's specifications.
func (p *Page) askedAmounts(propose func(Draft, fact)) {
	for _, pair := range p.pairs {
		var found []fact
		for _, s := range p.quoted(pair) {
			for _, a := range s.amounts {
				if f := (fact{s, a}); f.answers(pair.Question) && !slices.Contains(number.FindAllString(pair.Question, -1), a.digits) {
					found = append(found, f)
				}
			}
		}
		// A range may be read as two amounts, of which the last covers both.
		if n := len(found); n == 2 && found[1].ranged && found[0].Span == found[1].Span && found[0].number.Start >= found[1].whole.Start {
			found = found[1:]
		}
		if len(found) == 1 && p.settles(found[0], pair) {
			f := found[0]
			d := p.answer("factoid/amount", pair, f.sentence, f.keySpan())
			d.Cues = append(d.Cues, p.amountCues(f.sentence, f.amount)...)
			d.Cues.note("asks", firstWords(d.Question, 2), f.measure)
			d.Cues.note("asks for", firstWords(d.Question, 2), firstWords(digits.ReplaceAllString(d.Key, "0"), 2))
			d.Cues.level("figures", float64(len(figures.FindAllString(strings.Replace(pair.Answer, d.Key, "", 1), -1))), 1, 2, 3, 5)
			propose(d, f)
		}
	}
	for _, s := range p.sentences {
		if property, question, f, ok := p.specification(s); ok {
			d := p.draft("factoid/specification", s.Span, s.heading, question, f.keySpan().Of(s.text))
			d.Cues, d.facts = append(p.setting(s, question, d.Topic), p.amountCues(s, f.amount)...), []string{d.Topic + question}
			d.read(marked(s.text, f.keySpan()))
			d.Cues.text("property", property)
			propose(d, f)
		}
	}
}

// These end the name of something that is measured.
var measured = regexp.MustCompile(`(?i)^([\pL-]+ ){0,3}(weight|height|width|depth|length|diameter|thickness|size|capacity|volume|price|cost|fee|rate|limit|` +
	`time|life|duration|period|warranty|range|speed|power|wattage|voltage|impedance|sensitivity|frequency|resolution|temperature|memory|storage|output|level)$`)

var rowName = regexp.MustCompile(`^(\p{Ll}+) (\p{Lu}.*)`) // "plan Pro"

// specification asks for the amount in a line such as "Weight: 250 g" or in a table's cell.
func (p *Page) specification(s sentence) (property, question string, f fact, ok bool) {
	if len(s.amounts) != 1 || len(p.testable(s)) != 1 && !s.amounts[0].ranged {
		return "", "", fact{}, false
	}
	f, value := fact{s, s.amounts[0]}, ""
	if m := tableCell.FindStringSubmatch(s.text); m != nil {
		property, value, question = m[2], m[3], fmt.Sprintf("What is the %s for %s?", uncapitalized(m[2]), rowName.ReplaceAllString(m[1], "the $1 “$2”"))
	} else if e, ok := s.field(); ok && p.Title != "" && s.leadIn == "" && p.labels[e.term+"\n"+s.heading] == 1 {
		property, value, question = e.term, e.meaning, fmt.Sprintf("What is the %s?", uncapitalized(e.term))
	}
	return property, question, f, measured.MatchString(property) && value == f.keySpan().Of(s.text)
}

// Factoids drafts the questions that one amount or one name answers.
func Factoids(p *Page, propose func(Draft)) {
	p.askedAmounts(func(d Draft, _ fact) { propose(d) })
	for _, pair := range p.pairs {
		quoted := p.quoted(pair)
		if !asksName.MatchString(pair.Question) || Explains(pair) || len(quoted) != 1 {
			continue
		}
		s := quoted[0]
		news := slices.DeleteFunc(p.namesOf(s), func(span document.Span) bool {
			return share(span.Of(s.text), pair.Question+" "+p.topic(pair.Heading)) > 0.5
		})
		if len(news) == 1 && p.keepsTo(pair, s.text) {
			d := p.answer("factoid/name", pair, s, news[0])
			d.Cues = append(d.Cues, p.phraseCues(s, d.Key)...)
			d.Cues.note("asks before", firstWords(d.Question, 1), strings.ToLower(lastWord.FindString(s.text[:news[0].Start])))
			propose(d)
		}
	}
}

var lastWord = regexp.MustCompile(`\S* ?$`)
