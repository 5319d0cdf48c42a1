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

// spelledOut reports whether short is the initials of a run of words in text, as "LPD" is in "the line printer daemon".
func spelledOut(short, text string) bool {
	var initials strings.Builder
	for _, w := range words.Split(text) {
		initials.WriteByte(w.Text[0])
	}
	return len(short) > 1 && strings.Contains(strings.ToLower(initials.String()), strings.ToLower(short))
}

// givenAway reports whether what the learner sees echoes a part of key, or spells it out.
func givenAway(key, seen string) bool {
	shown := parts(seen)
	return spelledOut(key, seen) || slices.ContainsFunc(parts(key), func(stem string) bool { return echoed(stem, shown) })
}

// mnemonic matches the options, constants and commands of a program, which are named for what they do.
var mnemonic = regexp.MustCompile(`[_=<>\\]|(^| )[-%$/[?]+\pL|^\p{Ll}+[-.]\p{Ll}+$|^\pL$`)

// telltale reports whether an entry's term is a mnemonic, or its description spells the term out
// or has words that together echo that term and no other.
func telltale(e entry, entries []entry) bool {
	if e.source != "definition" && mnemonic.MatchString(strings.TrimPrefix(e.term, opening(entries))) {
		return true
	}
	term := parts(e.term)
	echoes := slices.DeleteFunc(parts(e.meaning), func(stem string) bool { return !echoed(stem, term) })
	rival := func(other entry) bool {
		theirs := parts(other.term)
		return other.Span != e.Span && !slices.ContainsFunc(echoes, func(stem string) bool { return !echoed(stem, theirs) })
	}
	return spelledOut(e.term, e.meaning) || len(echoes) > 0 && !slices.ContainsFunc(entries, rival)
}

var sequence = anyOf(`first|second|third|fourth|fifth|last|final\w*|after\w*|before|later|then|again|until|origin\w*|initial\w*|follow\w*|succe\w*|` +
	`born|died|founded|formed|established|began|renamed|sequel|\w{3,}est`)

// ordered reports whether the wording of sentences with gaps puts their figures in order.
func ordered(entries []entry) bool {
	placed := 0
	for _, e := range entries {
		if e.source == "gap" && sequence.MatchString(e.meaning) {
			placed++
		}
	}
	return placed >= len(entries)-1
}
