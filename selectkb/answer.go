package selectkb

import (
	"math"
	"regexp"
	"strings"

	"github.com/protege-qg/protege/document"
	"github.com/protege-qg/protege/internal/prose"
	"github.com/protege-qg/protege/internal/words"
	"github.com/protege-qg/protege/prompts"
)

var (
	wantsFigure = regexp.MustCompile(`(?i)^(when|what (year|percentage|size)|how (much|many|long|often|old|big|far|fast|heavy))\b`)
	figure      = regexp.MustCompile(`\b\d`)
)

// Answer returns the span of p.Text that best answers question, for prompts that named none.
// It takes the whole answer (see [prompts.Widen]) that has most of the question's words, the
// rarer in the passage the better, and is empty only if nothing in p could be an answer.
// It needs no model, and leaves it to a [Selector] to judge whether the span does answer.
func Answer(question string, p document.Passage) document.Span {
	if p.Sentences == nil {
		p.Sentences = document.Sentences(p.Text)
	}
	var (
		spans   []document.Span
		stems   []prose.Set
		holders = map[string]int{}
	)
	for _, sentence := range p.Sentences {
		span := prompts.Widen(p, sentence)
		if len(spans) > 0 && span == spans[len(spans)-1] || answersNothing(span.Of(p.Text), p.Heading) {
			continue
		}
		has := prose.SetOf(strings.Join(words.Content(span.Of(p.Text)), " "))
		for stem := range has {
			holders[stem]++
		}
		spans, stems = append(spans, span), append(stems, has)
	}

	var best document.Span
	asked, most := words.Content(question), -1.0
	for i, span := range spans {
		score := 0.0
		for _, stem := range asked {
			if stems[i][stem] {
				score += math.Log(1 + float64(len(spans))/float64(holders[stem]))
			}
		}
		if wantsFigure.MatchString(question) && figure.MatchString(span.Of(p.Text)) {
			score++
		}
		if score > most {
			best, most = span, score
		}
	}
	return best
}
