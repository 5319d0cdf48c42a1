package quiz

import (
	"math/rand/v2"
	"regexp"
	"slices"

	"github.com/protege-qg/protege/document"
	"github.com/protege-qg/protege/internal/words"
	"github.com/protege-qg/protege/kb"
)

var (
	asksMeaning = regexp.MustCompile(`(?i)^(?:what(?: is|['’]s| are) (?:an? |the )?(.+?)|what (?:does|do) (?:an? |the )?(.+?) (?:mean|stand for)\b.*)\?$`)
	asksReason  = regexp.MustCompile(`(?i)^(why|what (causes|makes|happens))\b`)
	asksMethod  = regexp.MustCompile(`(?i)^how (do|does|did|can|should|is|are|will|would|to)\b`)
	asksFact    = regexp.MustCompile(`(?i)^(who|when|where|which|how \w+|what (\w+ )+?(is|are|do|does|should|can))\b`)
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

// definedBy reports whether the question asks what a term is, and the answer defines that term.
func definedBy(pair kb.Pair) bool {
	m := asksMeaning.FindStringSubmatch(pair.Question)
	return m != nil && slices.ContainsFunc(document.Sentences(pair.Answer), func(s document.Span) bool {
		d, ok := define(s.Of(pair.Answer), pair.Question)
		return ok && share(d.term, m[1]+m[2]) == 1 && share(m[1]+m[2], d.term+" "+d.alias+" "+pair.Title) == 1
	})
}

// The questions that an amount can answer, and the measures that each accepts.
var askings = []struct {
	*regexp.Regexp
	measures []measure
}{
	{regexp.MustCompile(`(?i)^(what (percent\w*|share|proportion)|how much)\b`), []measure{percentage}},
	{regexp.MustCompile(`(?i)^(how much\b.*\b(costs?|pay|charge|spend|save|fees?)\b|how much (is|are)\b|what\b.*\b(price|cost|fee)\b)`), []measure{money}},
	{regexp.MustCompile(`(?i)^how (long|often|soon|quickly|fast|old|much time)\b`), []measure{duration}},
	{regexp.MustCompile(`(?i)^(how (far|tall|high|wide|deep|thick|big|large)|what size)\b`), []measure{distance}},
	{regexp.MustCompile(`(?i)^how (heavy|much\b.*\bweigh)`), []measure{weight}},
	{regexp.MustCompile(`(?i)^(how (hot|cold|warm)|(at )?what\b.*\btemperature)\b`), []measure{temperature}},
	{regexp.MustCompile(`(?i)^how (fast|powerful|loud|bright|much (power|energy|electricity|memory|v?ram|storage|space|water))\b`), []measure{rating}},
	{regexp.MustCompile(`(?i)^(when (was|were|did)|(in )?what year)\b`), []measure{year}},
}

var (
	howMany  = regexp.MustCompile(`(?i)^how many((?: \S+){1,2})`)
	asksName = regexp.MustCompile(`(?i)^(who|which|where)\b`)
	// The words by which a question asks, which its answer need not repeat.
	asking = regexp.MustCompile(`(?i)^how \w+|\b(cost|take|last|need|get|weigh|use|price|percentage)s?\b`)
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

// about reports whether a question keeps to the words of text and its topic, and denies nothing that text does not.
func (p *page) about(question, text, heading string, least float64) bool {
	asked := asking.ReplaceAllString(question, "")
	return share(asked, text+" "+p.topic(heading)) >= least && (!denial.MatchString(question) || denial.MatchString(text))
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
	return f, slices.Contains(p.testable(f.sentence), f.amount) && !slices.Contains(number.FindAllString(pair.Question, -1), f.digits) &&
		!incidental.MatchString(f.text) && p.about(pair.Question, f.text, f.heading, 0.75)
}

func (p *page) pairItem(pair kb.Pair, key string) Item {
	return p.item(document.Span{Start: pair.Start, End: pair.End}, pair.Heading, pair.Question, key)
}

// factoids keeps the questions whose short answer is sure.
func factoids(p *page, _ *rand.Rand, k int) []Item {
	var items []Item
	for _, pair := range p.pairs {
		if f, ok := p.asked(pair); ok {
			items = append(items, p.pairItem(pair, f.whole.Of(f.text)))
		} else if s, _, ok := p.term(pair); ok && asksName.MatchString(pair.Question) &&
			share(pair.Short.Text, pair.Question) == 0 && p.about(pair.Question, s.text, s.heading, 1) {
			items = append(items, p.pairItem(pair, pair.Short.Text))
		}
	}
	return best(items, k, question)
}

var (
	givesReason = regexp.MustCompile(`(?i)\b(because|since|due to|so that|so (you|it|they)|as a result|reasons?|caus\w+|(in order|helps?|,) to|which (means|can|makes)|prevents?|ensur\w+|leads? to|otherwise)\b`)
	givesMethod = regexp.MustCompile(`(?im)\b(by \w+ing|using|through|works? by)\b|^(to \w+ .*,|\d+\. )|\b(you can|click|select|press|tap|go to)\b`)
)

// explanations keeps the questions of why and how whose quote gives a reason or a method.
func explanations(p *page, _ *rand.Rand, k int) []Item {
	var items []Item
	for _, pair := range p.pairs {
		explains := asksReason.MatchString(pair.Question) && givesReason.MatchString(pair.Answer) ||
			asksMethod.MatchString(pair.Question) && givesMethod.MatchString(pair.Answer)
		if explains && p.about(pair.Question, pair.Answer, pair.Heading, 0.75) {
			items = append(items, p.pairItem(pair, pair.Answer))
		}
	}
	return best(items, k, question)
}
