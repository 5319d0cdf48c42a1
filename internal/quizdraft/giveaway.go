package quizdraft

import (
	"regexp"
	"slices"
	"strings"

	"github.com/protege-qg/protege/internal/words"
)

var seam = regexp.MustCompile(`(\pL)[-_./]|(\p{Ll})(\p{Lu}\p{Ll})`)

// parts returns the stems in text, with those of "hold-job" and "moveToTrash" taken apart.
func parts(text string) []string { return words.Content(seam.ReplaceAllString(text, "$1$2 $3")) }

// echoed reports whether a stem is one of some others, or shows in one, or one in it.
func echoed(stem string, others []string) bool {
	shows := func(short, long string) bool {
		return len(short) > 3 && strings.Contains(long, short) || len(short) == 3 && strings.HasPrefix(long, short)
	}
	return slices.ContainsFunc(others, func(other string) bool { return stem == other || shows(stem, other) || shows(other, stem) })
}

// givenAway reports whether what the learner sees echoes a part of key.
func givenAway(key, seen string) bool {
	shown := parts(seen)
	return slices.ContainsFunc(parts(key), func(stem string) bool { return echoed(stem, shown) })
}

// telltale reports whether a word of an entry's description echoes its own term and no other.
func telltale(e entry, entries []entry) bool {
	own := parts(e.term)
	return slices.ContainsFunc(parts(e.meaning), func(stem string) bool {
		return echoed(stem, own) && !slices.ContainsFunc(entries, func(other entry) bool { return other.Span != e.Span && echoed(stem, parts(other.term)) })
	})
}
