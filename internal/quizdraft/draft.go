// Package quizdraft proposes quiz items by loose rules, and estimates with a learned check,
// and a reviewer if there is one, whether each could be set as it stands. The rules see to it that
// a key is the page's own and that a wrong answer is ruled out; the rest is mostly left to those two.
package quizdraft

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/protege-qg/protege/document"
	"github.com/protege-qg/protege/internal/prose"
)

// A Draft is an item before anything about it is left to a seed.
type Draft struct {
	document.Span        // bears out the key
	Rule          string // what proposed it
	Topic         string
	Question, Key string // of a statement, its true and its false form

	Lower, Higher   []string // wrong options, in two lists that lead away from the key
	Terms, Meanings []string // to be matched, in step

	Cues     Cues      // what the check sees
	Readings []Reading // what a Reviewer sees; the draft is only as good as the worst
	Chance   float64   // that it is usable; set by Likely, and then by Reviewed

	checked float64  // the check's log-odds; set by Likely
	hint    float64  // log-odds for what the check has not learnt, such as a pair's score
	facts   []string // what it tests, which one item of a type is enough for
}

// Estimate returns the chance that the draft is usable, by the check alone.
func (d Draft) Estimate() float64 { return chance(d.Cues.logit(d.Rule) + d.hint) }

func chance(logOdds float64) float64 { return 1 / (1 + math.Exp(-logOdds)) }

// A Drafter proposes the drafts of one type.
type Drafter func(p *Page, propose func(Draft))

// Likely returns the drafts to which the check gives at least that chance.
func (p *Page) Likely(drafter Drafter, least float64) (drafts []Draft) {
	drafter(p, func(d Draft) {
		d.checked = d.Cues.logit(d.Rule)
		if d.Chance = chance(d.checked + d.hint); d.Chance >= least {
			d.Cues = nil // they are most of its memory
			drafts = append(drafts, d)
		}
	})
	return drafts
}

// Best sorts drafts, the likeliest first, and keeps one for each fact.
func Best(drafts []Draft) []Draft {
	slices.SortStableFunc(drafts, func(a, b Draft) int { return cmp.Compare(b.Chance, a.Chance) })
	tested := prose.Set{}
	return evened(slices.DeleteFunc(drafts, func(d Draft) bool {
		if slices.ContainsFunc(d.facts, func(fact string) bool { return tested[strings.ToLower(fact)] }) {
			return true
		}
		for _, fact := range d.facts {
			tested[strings.ToLower(fact)] = true
		}
		return false
	}))
}

func (p *Page) draft(rule string, span document.Span, heading, question, key string) Draft {
	return Draft{Span: span, Rule: rule, Topic: p.topic(heading), Question: prose.Squeeze(question), Key: prose.Squeeze(key)}
}
