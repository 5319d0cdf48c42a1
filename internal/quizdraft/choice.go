package quizdraft

import (
	"regexp"
	"strings"

	"github.com/protege-qg/protege/document"
)

// WrongOptions is how many wrong options a multiple-choice item has.
const WrongOptions = 3

// If "over 250" is right, so is "over 200".
var openBound = regexp.MustCompile(`(?i)^(at least|at most|over|under|above|below|\w+ than) `)

// Choices offers an amount among its neighbours, for a question or for a gap.
func Choices(p *Page, propose func(Draft)) {
	offer := func(d Draft, f fact, shown document.Span) {
		lower, higher := p.wrongValues(f.sentence, f.amount)
		if f.tied || openBound.MatchString(f.whole.Of(f.text)) || len(lower)+len(higher) < WrongOptions {
			return
		}
		written := func(values []float64) (options []string) {
			for _, value := range values {
				options = append(options, f.with(value, f.text, shown))
			}
			return options
		}
		d.Lower, d.Higher, d.facts = written(lower), written(higher), append(d.facts, f.text)
		propose(d)
	}
	p.askedAmounts(func(d Draft, f fact) {
		d.Rule = strings.Replace(d.Rule, "factoid", "choice", 1)
		offer(d, f, f.keySpan())
	})
	for _, s := range p.sentences {
		if !s.claims() {
			continue
		}
		for _, a := range p.testable(s) {
			shown := document.Span{Start: a.number.Start, End: a.whole.End}
			offer(p.counted("choice/gap", fact{s, a}, shown), fact{s, a}, shown)
		}
	}
}
