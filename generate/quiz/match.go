package quiz

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"

	"github.com/protege-qg/protege/document"
	"github.com/protege-qg/protege/internal/prose"
	"github.com/protege-qg/protege/internal/words"
)

const (
	fewestTerms = 3
	mostTerms   = 5
	mostApart   = 2000 // bytes between two entries of one item
)

// An entry is a term and what the page says of it.
type entry struct {
	document.Span
	term, meaning string
	set
}

// A set is what entries must have in common to be matched together.
type set struct{ heading, leadIn, column string }

var (
	fieldLine = regexp.MustCompile(`^([^.:?!,]{2,40}?)(?::| [–—-]) +(\S.*?)\.?$`) // "Weight: 250 g"
	tableCell = regexp.MustCompile(`^For ([^,]{2,50}), the (\pL[\pL ]{1,30}?) (?:is|are) (.+)\.$`)
	// A description is prose. "Memory" is matched with "16 GB" without reading the page.
	describes = regexp.MustCompile(`^\S+( \S+)*?( \p{Ll}+,?){3}`)
	// These label a remark, and name nothing.
	label = regexp.MustCompile(`(?i)^(pro )?(notes?|tips?|warning|caution|important|examples?|step|option|related|source|q|a|pros?|cons?|update|read more|see also)\b|^\d+$`)
)

// field reads a line that opens with a term and a colon or a dash.
func (p *page) field(s sentence) (entry, bool) {
	m := fieldLine.FindStringSubmatch(s.text)
	if m == nil || !s.item && !p.opensLine(s) {
		return entry{}, false
	}
	e := entry{s.Span, m[1], m[2], set{heading: s.heading, leadIn: s.leadIn}}
	return e, len(words.Split(e.term)) <= 5 && !label.MatchString(e.term) && !prose.LeadIn(e.meaning) && !strings.HasSuffix(e.meaning, "?")
}

// entry reads a field, a table's cell as the reader wrote it out, or a definition.
func (p *page) entry(s sentence) (entry, bool) {
	if e, ok := p.field(s); ok {
		return e, describes.MatchString(e.meaning)
	}
	if m := tableCell.FindStringSubmatch(s.text); m != nil {
		return entry{s.Span, m[1], m[3], set{heading: s.heading, column: m[2]}}, true
	}
	d, ok := p.definition(s)
	return entry{Span: s.Span, term: d.term, meaning: d.meaning}, ok
}

// groups returns the entries that stand together in a list, a column or a run of definitions.
func (p *page) groups() [][]entry {
	var groups [][]entry
	latest := map[set]int{}
	for _, s := range p.sentences {
		e, ok := p.entry(s)
		if !ok || len(e.meaning) > 200 || !balanced(e.term) || !balanced(e.meaning) || incidental.MatchString(e.meaning) {
			continue
		}
		if i, ok := latest[e.set]; ok && e.Start-groups[i][len(groups[i])-1].End <= mostApart {
			groups[i] = append(groups[i], e)
		} else {
			latest[e.set], groups = len(groups), append(groups, []entry{e})
		}
	}
	return groups
}

func matchings(p *page, rng *rand.Rand, k int) []Item {
	var items []Item
	for _, group := range p.groups() {
		for part := range slices.Chunk(group, mostTerms) {
			if part = distinct(part); len(part) >= fewestTerms {
				items = append(items, p.matching(part, rng))
			}
		}
	}
	return best(items, k, func(item Item) string { return item.Question + strings.Join(item.Terms, "\n") })
}

// distinct drops the entries that give their own term away or could be taken for another.
func distinct(entries []entry) []entry {
	return slices.DeleteFunc(slices.Clone(entries), func(e entry) bool {
		return telltale(e, entries) || slices.ContainsFunc(entries, func(other entry) bool {
			return other.Span != e.Span && (strings.EqualFold(other.term, e.term) || strings.EqualFold(other.meaning, e.meaning))
		})
	})
}

// telltale reports whether an entry's description repeats a word that only its own term has.
func telltale(e entry, entries []entry) bool {
	said := stems(e.meaning)
	return slices.ContainsFunc(words.Content(e.term), func(stem string) bool {
		return said[stem] && !slices.ContainsFunc(entries, func(other entry) bool { return other.Span != e.Span && stems(other.term)[stem] })
	})
}

func (p *page) matching(entries []entry, rng *rand.Rand) Item {
	first, question := entries[0], "Match each term with its description."
	if first.column != "" {
		question = fmt.Sprintf("Match each with its %s.", first.column)
	}
	item := p.item(document.Span{Start: first.Start, End: entries[len(entries)-1].End}, first.heading, question, "")
	item.Matches, item.Options = rng.Perm(len(entries)), make([]string, len(entries))
	var keys []string
	for i, e := range entries {
		item.Terms = append(item.Terms, prose.Squeeze(e.term))
		item.Options[item.Matches[i]] = prose.Squeeze(e.meaning)
		keys = append(keys, fmt.Sprintf("%d-%s", i+1, letter(item.Matches[i])))
	}
	item.Key = strings.Join(keys, ", ")
	return item
}
