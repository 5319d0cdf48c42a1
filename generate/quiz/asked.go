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

var (
	asksReason = regexp.MustCompile(`(?i)^(why|what (causes|makes|happens))\b`)
	asksMethod = regexp.MustCompile(`(?i)^how (do|does|did|can|should|is|are|will|would|to)\b`)
	asksFact   = regexp.MustCompile(`(?i)^(who|when|where|which|how \w+|what (\w+ )+?(is|are|do|does|should|can))\b`)
)

// TypeOf returns [Definition], [Explanation] or [Factoid] for a pair that asks that type
// of question, and "" for any other, such as one that is answered yes or no.
func TypeOf(pair kb.Pair) Type {
	switch q := pair.Question; {
	case asksReason.MatchString(q), asksMethod.MatchString(q):
		return Explanation
	case definedBy(pair):
		return Definition
	case asksFact.MatchString(q), asksMeaning.MatchString(q) && (pair.Short != nil || len(amountsIn(pair.Answer)) > 0):
		return Factoid
	}
	return ""
}

// The questions that an amount can answer, and the measures that each accepts.
var askings = []struct {
	*regexp.Regexp
	measures []measure
}{
	{regexp.MustCompile(`(?i)^(what (percent\w*|share|proportion)|how much)\b`), []measure{percentage}},
	{regexp.MustCompile(`(?i)^(how much\b.*\b(costs?|pay|charge|spend|save|fees?)\b|how much (is|are)\b|what\b.*\b(price|cost|fee)\b)`), []measure{money}},
	{regexp.MustCompile(`(?i)^how (long|soon|quickly|old|much time)\b|^what\b.*\b(time|battery life|period|lifespan)\b`), []measure{duration}},
	{regexp.MustCompile(`(?i)^(how (far|tall|wide|deep|thick|big|large)|what size)\b|^what\b.*\b(size|length|height|width|depth|distance|range)\b`), []measure{distance}},
	{regexp.MustCompile(`(?i)^how (heavy|much\b.*\bweigh)|^what\b.*\bweight\b`), []measure{weight}},
	{regexp.MustCompile(`(?i)^(how (hot|cold|warm)|(at )?what\b.*\btemperature)\b`), []measure{temperature}},
	{regexp.MustCompile(`(?i)^how (fast|powerful|loud|bright|much \w+ (do|does|can|will|should))\b|^what\b.*\b(capacity|speed|wattage|voltage|output)\b`), []measure{rating}},
	{regexp.MustCompile(`(?i)^(when (was|were|did)|(in )?what year)\b`), []measure{year}},
}

var (
	howMany  = regexp.MustCompile(`(?i)^how many((?: \S+){1,2})`)
	asksName = regexp.MustCompile(`(?i)^(where|who (\w+ed|makes|made|owns))\b`)
	// The words by which a question asks, which its answer need not repeat.
	asking = regexp.MustCompile(`(?i)^how \w+|\b(cost|take|last|need|get|weigh|use|price|percentage|time|size)s?\b`)
)

// answers reports whether a is the sort of amount that the question asks for.
func (a amount) answers(question string) bool {
	if m := howMany.FindStringSubmatch(question); m != nil {
		return stems(m[1])[words.Stem(a.unit)]
	}
	for _, asked := range askings {
		if asked.MatchString(question) && slices.Contains(asked.measures, a.measure) {
			return true
		}
	}
	return false
}

// leastScore is what a pair needs for its question to be used, and not only its quote.
const leastScore = 0.75

// about reports whether a pair's question can be trusted to ask for text: it scores well
// or has no score, at least a share of its words are from text or its topic, and it
// denies nothing that text does not.
func (p *page) about(pair kb.Pair, text string, least float64) bool {
	asked := asking.ReplaceAllString(pair.Question, "")
	return (pair.Score == 0 || pair.Score >= leastScore) && share(asked, text+" "+p.topic(pair.Heading)) >= least &&
		(!denial.MatchString(pair.Question) || denial.MatchString(text))
}

var subject = regexp.MustCompile(`^(?:The|An?) (\p{Lu}\S*)`)

// namesAnother reports whether text is about a named thing that the question does not
// name, as when a review turns to a rival.
func namesAnother(question, text string) bool {
	m := subject.FindStringSubmatch(text)
	return m != nil && share(m[1], question) == 0
}

// asked returns the amount that answers a pair's question, if its quote has only one that could.
func (p *page) asked(pair kb.Pair) (fact, bool) {
	var found []fact
	for _, s := range p.quoted(pair) {
		for _, a := range s.amounts {
			if a.answers(pair.Question) {
				found = append(found, fact{s, a})
			}
		}
	}
	if len(found) != 1 {
		return fact{}, false
	}
	f := found[0]
	return f, (f.ranged || slices.Contains(p.testable(f.sentence), f.amount)) && !slices.Contains(number.FindAllString(pair.Question, -1), f.digits) &&
		!incidental.MatchString(f.text) && !alternative.MatchString(f.text) && p.about(pair, f.text, 1) && !namesAnother(pair.Question, f.text) && f.settles(pair.Question)
}

var (
	conditional = regexp.MustCompile(`(?i)\b(if|unless|average)\b`)
	alternative = regexp.MustCompile(`\d.*, or \W?\d|\bas (low|little|much|high) as\b`)
)

// settles reports whether the fact holds for just what the question asks: a price may
// have a condition, ounces may be a volume, and a table's cell needs its row.
func (f fact) settles(question string) bool {
	cell := tableCell.FindStringSubmatch(f.text)
	switch {
	case cell != nil && share(cell[1], question) < 1, f.measure == year && share(question, f.text) < 1:
		return false
	case f.measure == weight:
		return strings.Contains(strings.ToLower(f.text), "weigh")
	}
	return f.measure != money || !f.loose && conditional.MatchString(f.text) == conditional.MatchString(question)
}

var asksAmount = regexp.MustCompile(`(?i)^how (many|much)\b`)

// counts reports whether a pair asks how many or how much, and its short answer is the
// one number that its quote adds to the question. It serves for units that are not known.
func (p *page) counts(pair kb.Pair) bool {
	if pair.Short == nil || !asksAmount.MatchString(pair.Question) || len(p.quoted(pair)) != 1 {
		return false
	}
	asked := number.FindAllString(pair.Question, -1)
	added := slices.DeleteFunc(number.FindAllString(pair.Answer, -1), func(n string) bool { return slices.Contains(asked, n) })
	return len(added) == 1 && strings.Contains(pair.Short.Text, added[0]) && len(strings.Fields(pair.Short.Text)) <= 4 &&
		!incidental.MatchString(pair.Answer) && !namesAnother(pair.Question, pair.Answer) && p.about(pair, pair.Answer, 1)
}

func (p *page) pairItem(pair kb.Pair, key string) Item {
	return p.item(document.Span{Start: pair.Start, End: pair.End}, pair.Heading, pair.Question, key)
}

// factoids keeps the questions whose short answer is sure, and asks for the page's specifications.
func factoids(p *page, _ *rand.Rand, k int) []Item {
	var items []Item
	for _, pair := range p.pairs {
		if f, ok := p.asked(pair); ok {
			items = append(items, p.pairItem(pair, f.key()))
		} else if p.counts(pair) {
			items = append(items, p.pairItem(pair, pair.Short.Text))
		} else if s, _, ok := p.term(pair); ok && asksName.MatchString(pair.Question) &&
			share(pair.Short.Text, pair.Question) == 0 && p.about(pair, s.text, 1) {
			items = append(items, p.pairItem(pair, pair.Short.Text))
		}
	}
	for _, s := range p.sentences {
		if question, f, ok := p.specification(s); ok {
			items = append(items, p.item(s.Span, s.heading, question, f.key()))
		}
	}
	return best(items, k, func(item Item) string { return item.Topic + item.Question })
}

var (
	illustrates = regexp.MustCompile(`(?i)\b(example|we['’]ll|let['’]s|also|above|below|aforementioned)\b|\bI\b`)
	givesReason = regexp.MustCompile(`(?i)\b(because|since|due to|so that|so (you|it|they)|as a result|reasons?|caus\w+|(in order|helps?|,) to|which (means|can|makes)|prevents?|ensur\w+|leads? to|otherwise)\b`)
	givesMethod = regexp.MustCompile(`(?im)\bby \w+ing\b|^(to \w+ .*,|\d+\. )|\b(click|select|press|tap|go to|you (can|must|should|need to) (set|hold|run|open|enter|call|send|submit|add|turn))\b`)
)

var (
	follows  = regexp.MustCompile(`(?i)^(it|they|this|that|these|those|or|and|but|so|however|instead|alongside|he|she|yes|no)\b|^([^,.]+, )(this|that) |^["“]`)
	ownLabel = regexp.MustCompile(`^(\p{Lu}\S* )([\pL&-]+ ){0,3}\S+: (\p{Lu})|^\p{Lu}\S+: (\p{Lu})`)
)

// unlabelled returns an answer of one line without its bullet and its label.
func unlabelled(answer string) string {
	if strings.Contains(answer, "\n") || strings.Contains(answer, " 2. ") {
		return answer
	}
	return ownLabel.ReplaceAllString(prose.Unmarked(answer), "$3$4")
}

const longestKey = 90 // words

// complete reports whether an answer can be a key as it stands.
func complete(answer string) bool {
	return prose.Finished(answer) && len(strings.Fields(answer)) <= longestKey && !strings.Contains(answer, "?") && balanced(answer) &&
		!follows.MatchString(unlabelled(answer)) && !illustrates.MatchString(answer)
}

// adds reports whether an answer says enough that its question does not.
func adds(pair kb.Pair) bool { return share(pair.Answer, pair.Question) <= 0.6 }

// explanations keeps the questions of why and how whose quote gives a reason or a method.
func explanations(p *page, _ *rand.Rand, k int) []Item {
	var items []Item
	for _, pair := range p.pairs {
		explains := asksReason.MatchString(pair.Question) && givesReason.MatchString(pair.Answer) ||
			asksMethod.MatchString(pair.Question) && givesMethod.MatchString(pair.Answer)
		if explains && p.about(pair, pair.Answer, 0.8) && complete(pair.Answer) && adds(pair) {
			items = append(items, p.pairItem(pair, unlabelled(pair.Answer)))
		}
	}
	return best(items, k, question)
}
