package facts

import (
	"slices"
	"strings"
	"unicode"

	"github.com/protege-qg/protege/internal/prose"
	"github.com/protege-qg/protege/internal/repeat"
	"github.com/protege-qg/protege/internal/words"
	"github.com/protege-qg/protege/triples"
)

// nameWords is how much of a long catalogue title is enough to name its product.
const nameWords = 6

var truthValues = prose.SetOf("yes no y n true false")

// GivesAway reports whether a question holds one of its answers, or a number that only they have.
func GivesAway(set triples.Set, question string) bool {
	answers, asked := answersOf(set), allKeys(question)
	var given []string
	for _, t := range set.Triples {
		for _, part := range []string{t.Subject, spaced(t.Predicate), t.Object} {
			if !answers[prose.Fold(part)] {
				given = append(given, keys(part)...)
			}
		}
	}
	leaks := func(key string) bool {
		return strings.ContainsFunc(key, unicode.IsDigit) && slices.Contains(asked, key) && !slices.Contains(given, key)
	}
	return slices.ContainsFunc(set.Answers, func(answer string) bool {
		said := keys(answer)
		return !truthValues[prose.Fold(answer)] && (holds(asked, said) || slices.ContainsFunc(said, leaks))
	})
}

// Title returns the first subject that shows no answer, else the first such object, else "".
func Title(set triples.Set) string {
	var subjects, objects []string
	for _, t := range set.Triples {
		subjects, objects = append(subjects, t.Subject), append(objects, t.Object)
	}
	answers := answersOf(set)
	for _, entity := range slices.Concat(subjects, objects) {
		if entity != "" && !answers[prose.Fold(entity)] && !GivesAway(set, entity) {
			return entity
		}
	}
	return ""
}

// Names reports whether a question says what it is about: that it names, whole, one of the things
// in its facts that is not an answer. "Kelo K2" does not name the Kelo K2 Pro.
func Names(set triples.Set, question string) bool {
	answers, asked := answersOf(set), allKeys(question)
	return slices.ContainsFunc(set.Triples, func(t triples.Triple) bool {
		return slices.ContainsFunc([]string{t.Subject, t.Object}, func(entity string) bool {
			name := keys(entity)
			return !answers[prose.Fold(entity)] && holds(asked, name[:min(len(name), nameWords)])
		})
	})
}

func holds(all, some []string) bool {
	return len(some) > 0 && !slices.ContainsFunc(some, func(key string) bool { return !slices.Contains(all, key) })
}

func allKeys(text string) (list []string) {
	for _, w := range words.Split(text) {
		list = append(list, repeat.Key(w.Text))
	}
	return list
}

// keys returns what is compared of a name or a value. A small word counts only as a letter, or
// where there are no others: "Vitamin A", "The Who".
func keys(text string) (list []string) {
	for i, w := range words.Split(text) {
		if !words.Stop(w.Text) || i > 0 && len(w.Text) == 1 && prose.Capitalized(w.Text) {
			list = append(list, repeat.Key(w.Text))
		}
	}
	if list == nil {
		return allKeys(text)
	}
	return list
}
