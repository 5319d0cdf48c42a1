package quizdraft

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/protege-qg/protege/document"
)

const (
	fewestTerms = 3
	soundCloze  = 0.8
	mostOfGroup = 15 // entries; keeps one long table from filling a quiz
)

// Matchings drafts every run of three or four entries that belong together.
func Matchings(p *Page, propose func(Draft)) {
	for _, group := range p.groups() {
		group = distinct(group[:min(len(group), mostOfGroup)])
		whole := slices.Clone(group)
		group = slices.DeleteFunc(group, func(e entry) bool { return telltale(e, whole) })
		for n := fewestTerms; n <= fewestTerms+1; n++ {
			for i := 0; i+n <= len(group) && (n == fewestTerms || group[0].source != "gap"); i++ {
				if run := group[i : i+n]; !ordered(run) && !slices.ContainsFunc(run, func(e entry) bool { return telltale(e, run) }) {
					propose(p.matching(run))
				}
			}
		}
	}
}

func (p *Page) matching(entries []entry) Draft {
	first, rows := entries[0], opening(entries)
	question := "Match each term with its description."
	switch first.source {
	case "table":
		question = fmt.Sprintf("Match each %s with its entry under “%s”.", rowNoun(rows), first.column)
	case "figure":
		question = "Match each with its figure."
	case "gap":
		question = "Match each figure with the gap that it fills."
	}
	d := p.draft("matching/"+first.source, document.Span{Start: first.Start, End: entries[len(entries)-1].End}, first.under, question, "")
	d.Cues = p.setCues(entries)
	var pairings []string
	for _, e := range entries {
		pairings = append(pairings, e.term[len(rows):]+" = "+e.meaning)
		d.Terms, d.Meanings = append(d.Terms, e.term[len(rows):]), append(d.Meanings, e.meaning)
		d.facts = append(d.facts, strings.Join([]string{e.term, e.column, e.meaning}, "\n"))
		if e.source == "gap" { // the set is only as good as its worst sentence
			a := p.testable(e.sentence)[0]
			d.Readings = append(d.Readings, gapReading(e.sentence, a.number, d.Topic))
			d.hint = min(d.hint, 4*(p.counted("cloze/amount", fact{e.sentence, a}, a.number).Estimate()-soundCloze))
		}
		for _, cue := range p.entryCues(e) {
			d.Cues = append(d.Cues, Cue{cue.Name, cue.Value / 3})
		}
	}
	if d.Readings == nil {
		d.Readings = []Reading{{Item: "match: " + strings.Join(pairings, " | "), Topic: d.Topic, Answer: first.column}}
	}
	return d
}

// rowNoun returns what can follow "each", given the words that open a table's rows.
func rowNoun(opening string) string {
	opening = strings.TrimSpace(opening)
	if length(opening) > 1 || strings.HasSuffix(opening, "s") {
		return "entry under “" + opening + "”"
	}
	return cmp.Or(opening, "item")
}
