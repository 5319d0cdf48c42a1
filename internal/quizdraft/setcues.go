package quizdraft

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/protege-qg/protege/internal/prose"
)

// A tip and its reason can be paired in more than one way.
var advising = anyOf(`benefits|advantages|why|tips|actions|reasons|practices|takeaways|pros|cons|glance`)

// entryCues tell whether an entry describes its term.
func (p *Page) entryCues(e entry) Cues {
	c := p.setting(e.sentence, e.meaning, p.topic(e.under))
	c.text("term", e.term)
	c.overlap("term in meaning", e.term, e.meaning)
	c.overlap("term in topic", e.term, p.topic(e.under))
	c.level("gaps", float64(strings.Count(e.meaning, gap)), 1, 2)
	return c
}

// traits are what the entries of a good set all have, or all lack.
var traits = map[string]func(entry) bool{
	"item":        func(e entry) bool { return e.opens == "item" },
	"opening":     func(e entry) bool { return e.opens == "section" },
	"finished":    func(e entry) bool { return prose.Finished(e.text) },
	"gapped":      func(e entry) bool { return strings.Contains(e.meaning, gap) },
	"gap first":   func(e entry) bool { return strings.Contains(firstWords(e.meaning, 2), gap) },
	"figures":     func(e entry) bool { return number.MatchString(e.meaning) },
	"short":       func(e entry) bool { return length(e.meaning) < 6 },
	"long":        func(e entry) bool { return length(e.meaning) > 24 },
	"lower":       func(e entry) bool { return prose.Lower(e.meaning) },
	"marked":      func(e entry) bool { return markup.MatchString(e.meaning) || strings.Contains(e.meaning, ":") },
	"adrift":      func(e entry) bool { return adrift.MatchString(e.meaning) },
	"one word":    func(e entry) bool { return length(e.term) == 1 },
	"wordy":       func(e entry) bool { return length(e.term) > 3 },
	"plain term":  func(e entry) bool { return isTerm(e.term) },
	"titled":      func(e entry) bool { return name.FindString(e.term) == e.term },
	"numbered":    func(e entry) bool { return number.MatchString(e.term) },
	"a property":  func(e entry) bool { return measured.MatchString(e.term) },
	"named after": func(e entry) bool { return share(e.term, e.meaning) > 0 },
}

// setCues tell whether entries are of one kind, and yet can be told apart.
func (p *Page) setCues(entries []entry) Cues {
	var c Cues
	first := entries[0]
	c.text("over", first.under+" "+first.leadIn+" "+first.column)
	c.note("advises", advising.MatchString(first.under+" "+first.leadIn))
	c.note("entries", len(entries))
	for _, name := range slices.Sorted(maps.Keys(traits)) {
		lacking := len(slices.DeleteFunc(slices.Clone(entries), traits[name]))
		c = append(c, Cue{fmt.Sprint(name, lacking > 0, lacking < len(entries)), 1.5})
	}
	var alike, crossed, apart float64
	var terms, meanings []float64
	forms, ends, openings := prose.Set{}, prose.Set{}, prose.Set{}
	for i, e := range entries {
		term, meaning := tokens(strings.ToLower(e.term)), tokens(strings.ToLower(e.meaning))
		forms[shape(term[len(term)-1])], ends[term[len(term)-1]], openings[shape(meaning[0])] = true, true, true
		terms, meanings = append(terms, valueOf(number.FindString(e.term))), append(meanings, valueOf(number.FindString(e.meaning)))
		for _, other := range slices.Concat(entries[:i], entries[i+1:]) {
			alike, crossed = max(alike, share(e.meaning, other.meaning)), max(crossed, share(e.term, other.meaning))
		}
		apart = max(apart, float64(e.Start-entries[max(0, i-1)].End))
	}
	c.note("forms", len(forms))
	c.note("shared ends", len(entries)-len(ends))
	c.note("openings", len(openings))
	c.note("rising", rising(terms), rising(meanings)) // sizes and prices can be matched by their order
	c.level("alike", alike, 0.1, 0.25, 0.5, 0.75)
	c.level("crossed", crossed, 0.1, 0.5, 1)
	c.level("apart", apart, 10, 100, 400, 1500)
	return c
}

func rising(values []float64) bool { return values[0] < values[1] && slices.IsSorted(values) }
