package quiz

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"

	"github.com/protege-qg/protege/document"
	"github.com/protege-qg/protege/internal/prose"
)

const optionCount = 4

// If "over 250" is right, so is "over 200".
var openBound = regexp.MustCompile(`(?i)^(at least|at most|over|under|above|below|\w+ than) `)

// choices offers an amount among its neighbours, for a question or for a gap.
func choices(p *page, rng *rand.Rand, k int) []Item {
	type candidate struct {
		Item
		fact
		shown document.Span // what an option shows of the sentence
	}
	var candidates []candidate
	add := func(c candidate) {
		if openBound.MatchString(c.whole.Of(c.text)) {
			return
		}
		if lower, higher := p.wrongValues(c.sentence, c.amount); len(lower)+len(higher) >= optionCount-1 {
			candidates = append(candidates, c)
		}
	}
	for _, pair := range p.pairs {
		if f, ok := p.asked(pair); ok && !f.tied && f.key() == f.whole.Of(f.text) {
			add(candidate{p.pairItem(pair, f.whole.Of(f.text)), f, f.whole})
		}
	}
	for _, s := range p.sentences {
		if question, f, ok := p.specification(s); ok && f.key() == f.whole.Of(f.text) {
			add(candidate{p.item(s.Span, s.heading, question, f.whole.Of(f.text)), f, f.whole})
		}
	}
	for _, s := range p.claims() {
		for _, a := range p.testable(s) {
			shown := document.Span{Start: a.number.Start, End: a.whole.End}
			add(candidate{p.item(s.Span, s.heading, blank(s.text, shown), shown.Of(s.text)), fact{s, a}, shown})
		}
	}

	var items []Item
	rank, place := dealer(rng, optionCount), dealer(rng, optionCount)
	for _, c := range best(candidates, k, func(c candidate) string { return c.text }) {
		// The key is as often the smallest or the largest as in between, where the numbers allow.
		lower, higher := p.wrongValues(c.sentence, c.amount)
		below := max(min(rank(), len(lower)), optionCount-1-len(higher))
		for _, value := range shuffled(rng, slices.Concat(lower[:below], higher[:optionCount-1-below])) {
			c.Options = append(c.Options, prose.Squeeze(c.with(value, c.text, c.shown)))
		}
		c.Options = slices.Insert(c.Options, place(), c.Key)
		items = append(items, c.Item)
	}
	return items
}

// A lie is a claim with its false twin.
type lie struct {
	sentence
	twin string
}

// statements makes half of the claims that can be falsified false, and leaves the rest
// as they are. Since both halves come from one pool, their looks tell nothing.
func statements(p *page, rng *rand.Rand, k int) []Item {
	var items []Item
	truth, lies := dealer(rng, 2), p.lies(rng)
	for _, l := range lies[:min(k, len(lies))] {
		if truth() == 0 {
			items = append(items, p.item(l.Span, l.heading, l.text, "true"))
		} else {
			items = append(items, p.item(l.Span, l.heading, l.twin, "false"))
		}
	}
	return items
}

func (p *page) lies(rng *rand.Rand) []lie {
	var changed, affirmed, denied []lie
	for _, s := range p.claims() {
		if twin, ok := p.changeAmount(s, rng); ok {
			changed = append(changed, lie{s, twin})
		} else if twin, ok := reverse(s.text); ok && denial.MatchString(s.text) {
			affirmed = append(affirmed, lie{s, twin})
		} else if ok {
			denied = append(denied, lie{s, twin})
		}
	}
	// Pages affirm far more than they deny, so without a limit "not" would mean false.
	return slices.Concat(changed, affirmed, denied[:min(len(denied), len(affirmed)+1)])
}

var (
	// What may be so of one number may be so of another.
	hedge   = regexp.MustCompile(`(?i)\b(may|might|could|some|sometimes|many|often|even|perhaps)\b`)
	ceiling = regexp.MustCompile(`(?i)^up to`)
	article = regexp.MustCompile(`(?i)\ban? $`)
)

// changeAmount gives s a value that the page rules out. A bound is left alone, since
// "over 10" is true if "over 20" is, but a ceiling can be raised.
func (p *page) changeAmount(s sentence, rng *rand.Rand) (string, bool) {
	if hedge.MatchString(s.text) || denial.MatchString(s.text) {
		return "", false
	}
	for _, a := range p.testable(s) {
		lower, higher := p.wrongValues(s, a)
		switch {
		case ceiling.MatchString(a.whole.Of(s.text)), strings.Contains(s.text, " can "):
			lower = nil
		case a.loose:
			continue
		}
		values := slices.Concat(lower[:min(len(lower), 3)], higher[:min(len(higher), 3)])
		if article.MatchString(s.text[:a.number.Start]) {
			values = slices.DeleteFunc(values, func(v float64) bool { return takesAn(a.write(v)) != takesAn(a.digits) })
		}
		if len(values) > 0 {
			return a.with(values[rng.IntN(len(values))], s.text, document.Span{End: len(s.text)}), true
		}
	}
	return "", false
}

var vowelNumber = regexp.MustCompile(`(?i)^(8|1[18]\b|e)`)

func takesAn(digits string) bool { return vowelNumber.MatchString(digits) }

var (
	verb = regexp.MustCompile(`\b(can)(not|['’]t)?\b|\b(is|are|does|do|will|must)( not|n['’]t)?\b|\bwon['’]t\b`)
	// With any of these a denial may cover only a part, or leave the statement true.
	tangle = regexp.MustCompile(`(?i)[,;:(—–"“]|\b(and|or|but|if|when|while|because|since|as|that|which|who|what|how|where|so|until|unless|though|although` +
		`|all|any\w*|every\w*|most|only|also|just|always|usually|typically|generally|still|very|yet|no|never|there|we|our|can be)\b`)
	praise = regexp.MustCompile(`(?i)\b(good|great|best|better|easy|important|perfect|ideal|example|highly|quite|really|optionally|should)\b`)
	// Most sentences with "is" or "can" describe or praise, and their denials are plainly absurd.
	copula    = regexp.MustCompile(`\b(is|are|can) |\b(is|are)n['’]t`)
	checkable = regexp.MustCompile(`\b(required|supported|included|available|compatible|optional|free|covered|allowed|refundable|eligible|enabled|\w+proof|can (use|connect|run|return|cancel|renew|pay|apply|order|transfer|change|install|delete|request))\b`)
)

// reverse denies a statement of one clause, or takes its denial away.
func reverse(text string) (string, bool) {
	found := verb.FindAllStringSubmatchIndex(text, -1)
	if len(found) != 1 || hedge.MatchString(text) || tangle.MatchString(text) || praise.MatchString(text) ||
		copula.MatchString(text) && !checkable.MatchString(text) {
		return "", false
	}
	before, said, after := text[:found[0][0]], text[found[0][0]:found[0][1]], text[found[0][1]:]
	opposite, ok := opposites[strings.ReplaceAll(said, "’", "'")]
	return prose.Squeeze(before + opposite + after), ok && before != "" && !denial.MatchString(before+after)
}

var opposites = map[string]string{
	"can": "cannot", "cannot": "can", "can't": "can",
	"is": "is not", "is not": "is", "isn't": "is",
	"are": "are not", "are not": "are", "aren't": "are",
	"will not": "will", "won't": "will",
	"must": "need not", "must not": "must",
	"do not": "", "don't": "",
}
