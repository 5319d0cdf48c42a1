package quiz

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/protege-qg/protege/document"
	"github.com/protege-qg/protege/internal/prose"
	"github.com/protege-qg/protege/internal/words"
)

const (
	fewestTerms = 3
	mostOfGroup = 5    // keeps one long table from filling a quiz
	mostApart   = 6000 // bytes between two entries of one item

	matchTerms = "Match each term with its description."
	matchGaps  = "Match each figure with the gap that it fills."
)

// groups returns the entries that read finds, by their sets.
func (p *page) groups(read func(sentence) (entry, bool)) [][]entry {
	var groups [][]entry
	latest := map[set]int{}
	for _, s := range p.sentences {
		e, ok := read(s)
		if !ok || len(e.meaning) > 200 || !balanced(e.term) || !balanced(e.meaning) || incidental.MatchString(strings.ReplaceAll(e.meaning, gap, "")) {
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
	for _, group := range slices.Concat(p.groups(p.described), p.groups(p.defined), p.groups(p.introduced), p.groups(p.gapped)) {
		for made := len(items); len(group) >= fewestTerms && len(items)-made < mostOfGroup; {
			n := fewestTerms
			if len(group) < 2*fewestTerms {
				n = len(group)
			}
			// Take in further entries until enough of them are distinct.
			for n < min(len(group), 3*fewestTerms) && len(distinct(group[:n])) < fewestTerms {
				n++
			}
			if part := distinct(group[:n]); len(part) >= fewestTerms {
				items = append(items, p.matching(part, rng))
			}
			group = group[n:]
		}
	}
	return best(items, k, func(item Item) string { return item.Question + strings.Join(item.Terms, "\n") })
}

// distinct drops the entries that give their own term away or could be taken for another.
func distinct(entries []entry) []entry {
	return slices.DeleteFunc(slices.Clone(entries), func(e entry) bool {
		return telltale(e, entries) || slices.ContainsFunc(entries, func(other entry) bool { return other.Span != e.Span && alike(e, other) })
	})
}

func alike(a, b entry) bool {
	// In running text, "mesh WiFi" and "mesh WiFi systems" are one thing.
	inText := a.heading == "" && a.leadIn == "" && a.question == matchTerms
	return strings.EqualFold(a.term, b.term) || strings.EqualFold(a.meaning, b.meaning) ||
		inText && max(share(a.term, b.term), share(b.term, a.term)) == 1
}

// telltale reports whether an entry's description repeats a word that only its own term has.
func telltale(e entry, entries []entry) bool {
	said := stems(e.meaning)
	return slices.ContainsFunc(words.Content(e.term), func(stem string) bool {
		return said[stem] && !slices.ContainsFunc(entries, func(other entry) bool { return other.Span != e.Span && stems(other.term)[stem] })
	})
}

func (p *page) matching(entries []entry, rng *rand.Rand) Item {
	first := entries[0]
	question, rows := first.question, ""
	if first.column != "" {
		rows = opening(entries)
		question = fmt.Sprintf("Match each %swith its entry under “%s”.", cmp.Or(rows, "item "), first.column)
	}
	item := p.item(document.Span{Start: first.Start, End: entries[len(entries)-1].End}, first.heading, question, "")
	item.Matches, item.Options = rng.Perm(len(entries)), make([]string, len(entries))
	var keys []string
	for i, e := range entries {
		item.Terms = append(item.Terms, prose.Squeeze(e.term[len(rows):]))
		item.Options[item.Matches[i]] = prose.Squeeze(e.meaning)
		keys = append(keys, fmt.Sprintf("%d-%s", i+1, letter(item.Matches[i])))
	}
	item.Key = strings.Join(keys, ", ")
	return item
}

// opening returns the words that open every term, by which a table says what its rows are.
func opening(entries []entry) string {
	start := entries[0].term
	for start != "" && (!strings.HasSuffix(start, " ") || slices.ContainsFunc(entries, func(e entry) bool { return !strings.HasPrefix(e.term, start) })) {
		start = start[:len(start)-1]
	}
	return start
}
