package quizdraft

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/protege-qg/protege/internal/prose"
	"github.com/protege-qg/protege/internal/words"
)

// An entry is a term and what the page says of it.
type entry struct {
	sentence
	term, meaning string
	set
}

// A set is what entries must have in common to be told from each other.
type set struct{ source, under, column, kind string }

var (
	fieldLine = regexp.MustCompile(`^([^.:?!,]{2,40}?)(?::| [–—-]) +(\S.*?)\.?$`) // "Weight: 250 g"
	tableCell = regexp.MustCompile(`^For ([^,]{2,50}), the (\pL[\pL ]{1,30}?) (?:is|are) (.+)\.$`)
	tableNote = regexp.MustCompile(`^For ([^,]{2,50}), (\pL[\pL ]{1,30}?): (.+?)\.?$`)
	// The reader writes a table's cell after the names of its row and its column.
	row = regexp.MustCompile(`^For ([^,]{2,50}, the \pL[\pL ]{1,30}? (is|are) |.{2,60}, the [\p{Lu}\d].{0,30}? (is|are) |.{2,60}, [^,]{2,30}: )`)
	// These send the reader to another part of the page.
	seeElsewhere = regexp.MustCompile(`(?i)\bsee (above|below|also|section|the)\b`)
	// These label a remark, and name nothing.
	label = regexp.MustCompile(`(?i)^(pro )?(notes?|tips?|warning|caution|summary|important|examples?|step|option|related|source|q|a|pros?|cons?|update|read more|see also|best for|why|what|how|bottom line|verdict|description|solution|discussion)\b|^\d+$`)
)

// field reads a line that opens with a term and a colon or a dash.
func (s sentence) field() (entry, bool) {
	m := fieldLine.FindStringSubmatch(s.text)
	if m == nil || s.opens == "" || row.MatchString(s.text) {
		return entry{}, false
	}
	e := entry{s, m[1], m[2], set{source: "list", under: s.heading, kind: s.leadIn}}
	return e, len(words.Split(e.term)) <= 5 && !label.MatchString(e.term) && !prose.LeadIn(e.meaning) && !strings.HasSuffix(e.meaning, "?")
}

// listed reads a field or a table's cell, as the reader wrote it out.
func (p *Page) listed(s sentence) (entry, bool) {
	for _, cell := range []*regexp.Regexp{tableCell, tableNote} {
		if m := cell.FindStringSubmatch(s.text); m != nil {
			return entry{s, m[1], m[3], set{source: "table", under: s.heading, column: m[2]}}, true
		}
	}
	e, ok := s.field()
	if length(e.meaning) < 4 || len(s.amounts) > 0 && length(e.meaning) < 6 {
		// "Memory" is matched with "16 GB" without reading the page, unless all are in GB.
		if len(s.amounts) == 0 || s.amounts[0].number.Start < len(e.term) {
			return e, false
		}
		e.source, e.kind = "figure", s.amounts[0].unit
	}
	return e, ok
}

// defined reads a definition. Those of a whole page go together.
func (p *Page) defined(s sentence) (entry, bool) {
	d, ok := p.definition(s)
	_, listed := s.field()
	return entry{s, d.term, d.meaning, set{source: "definition", kind: fmt.Sprint(prose.Lower(d.term))}}, ok && !listed && !strings.HasPrefix(d.meaning, "that ")
}

// stated reads a claim less its amount. Those of one unit go together. Another date or amount of
// that unit would show which figure is near it.
func (p *Page) stated(s sentence) (entry, bool) {
	if len(s.amounts) > 2 || !s.claims() {
		return entry{}, false
	}
	testable := p.testable(s)
	if len(testable) == 0 {
		return entry{}, false
	}
	a := testable[0]
	placed := fact{s, a}.amongDates() || len(s.amounts) == 2 && s.amounts[0].unit == s.amounts[1].unit
	return entry{s, a.number.Of(s.text), blank(s.text, a.number), set{source: "gap", under: s.heading, kind: a.unit}}, !a.spelled() && !placed
}

const mostApart = 6000 // bytes between two entries of one group

// groups returns the page's entries by their sets.
func (p *Page) groups() [][]entry {
	var groups [][]entry
	latest := map[set]int{}
	for _, s := range p.sentences {
		for _, read := range []func(sentence) (entry, bool){p.listed, p.defined, p.stated} {
			e, ok := read(s)
			if !ok || len(e.meaning) > 220 || !balanced(e.term) || incidental.MatchString(e.meaning) || seeElsewhere.MatchString(e.meaning) || !balanced(e.meaning) {
				continue
			}
			i, ok := latest[e.set]
			if !ok || e.Start-groups[i][len(groups[i])-1].End > mostApart {
				latest[e.set], groups = len(groups), append(groups, []entry{e})
			} else {
				groups[i] = append(groups[i], e)
			}
		}
	}
	return groups
}

// distinct drops the entries that could be taken for another.
func distinct(entries []entry) []entry {
	return slices.DeleteFunc(slices.Clone(entries), func(e entry) bool {
		return slices.ContainsFunc(entries, func(other entry) bool {
			// In running text, "mesh WiFi" and "mesh WiFi systems" are one thing.
			nested := e.source == "definition" && max(share(e.term, other.term), share(other.term, e.term)) == 1
			return other.Span != e.Span && (nested || strings.EqualFold(e.term, other.term) || strings.EqualFold(e.meaning, other.meaning))
		})
	})
}

// opening returns the words that open every term, by which a table says what its rows are.
func opening(entries []entry) string {
	if entries[0].column == "" {
		return ""
	}
	start := entries[0].term
	for start != "" && (!strings.HasSuffix(start, " ") || slices.ContainsFunc(entries, func(e entry) bool { return !strings.HasPrefix(e.term, start) })) {
		start = start[:len(start)-1]
	}
	return start
}
