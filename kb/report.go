package kb

import (
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"slices"
)

// A Report says what an update did.
type Report struct {
	Passages int // in the revision's documents
	Asked    int // the passages that pairs were made for
	Repeats  int // the pairs left out for repeating one in the base, or rewording a rejected one

	// Every pair that differs from before is in one of these, as it is now.
	Added    []Pair
	Stale    []Pair // newly stale
	Restored []Pair // no longer stale
	Moved    []Pair // still standing, but with a new place, title, heading, metadata or fingerprint

	// Conflicts are the groups of published pairs that give different answers to one question.
	Conflicts [][]Pair
}

func (r *Report) compare(before, after []Pair) {
	r.Added = slices.Clone(after[len(before):])
	for i, old := range before {
		switch p := after[i]; {
		case p.Stale && !old.Stale:
			r.Stale = append(r.Stale, p)
		case old.Stale && !p.Stale:
			r.Restored = append(r.Restored, p)
		case !reflect.DeepEqual(p, old):
			r.Moved = append(r.Moved, p)
		}
	}
	r.Conflicts = conflicts(after)
}

func conflicts(pairs []Pair) [][]Pair {
	shown := slices.DeleteFunc(slices.Clone(pairs), func(p Pair) bool {
		_, _, ok := p.Published()
		return !ok
	})
	var found [][]Pair
	for _, similar := range groupBy(shown, topic) {
		for len(similar) > 1 {
			var group, rest []Pair
			for _, p := range similar {
				if len(group) == 0 || askAlike(group[0], p) {
					group = append(group, p)
				} else {
					rest = append(rest, p)
				}
			}
			if slices.ContainsFunc(group[1:], func(p Pair) bool { return !agree(group[0], p) }) {
				found = append(found, group)
			}
			similar = rest
		}
	}
	return found
}

var questionWord = regexp.MustCompile(`(?i)\b(what|which|who|whom|whose|when|where|why|how)\b`)

// topic is equal for questions that have the same content words, and both or neither want a yes or no.
func topic(p Pair) string {
	question, _, _ := p.Published()
	return fmt.Sprint(questionWord.MatchString(question), slices.Sorted(maps.Keys(stemSet(question))))
}

func askAlike(a, b Pair) bool {
	first, _, _ := a.Published()
	second, _, _ := b.Published()
	return sameQuestion(first, second)
}

func agree(a, b Pair) bool {
	_, first, _ := a.Published()
	_, second, _ := b.Published()
	return sameAnswer(first, second)
}
