package repeat

import (
	"slices"
	"strings"
	"unicode"

	"github.com/protege-qg/protege/internal/words"
)

// terms is a sorted set of stems.
type terms []string

func (t terms) has(term string) bool {
	_, ok := slices.BinarySearch(t, term)
	return ok
}

// in counts the members of t that u has too.
func (t terms) in(u terms) (n int) {
	for _, term := range t {
		if u.has(term) {
			n++
		}
	}
	return n
}

func (t terms) within(u terms) bool { return len(t) <= len(u) && t.in(u) == len(t) }

func set(list []string) terms {
	slices.Sort(list)
	return slices.Compact(list)
}

// A meaning is what is compared of a question or an answer.
type meaning struct {
	all      terms // every word that carries meaning
	specific terms // its names and numbers
	plain    terms // the others
	polar    terms // small words that turn a meaning round
}

func meaningOf(text string) meaning {
	var specific, plain, polar []string
	for _, w := range words.Split(text) {
		lower := strings.ToLower(w.Text)
		switch {
		case Negation(lower):
			polar = append(polar, "not")
		case polarWords[lower]:
			polar = append(polar, lower)
		case words.Stop(w.Text), fillers[lower]:
		case lower != w.Text || strings.ContainsFunc(lower, unicode.IsDigit):
			specific = append(specific, words.Stem(lower))
		case lower == "price" || lower == "prices":
			plain = append(plain, "cost")
		default:
			plain = append(plain, words.Stem(lower))
		}
	}
	return meaning{set(slices.Concat(specific, plain)), set(specific), set(plain), set(polar)}
}

// contrasts reports whether m and o each have a name or number that the other lacks.
func (m meaning) contrasts(o meaning) bool {
	return !m.specific.within(o.all) && !o.specific.within(m.all)
}

// overlap is the share of the smaller set that is in the larger; two empty sets overlap wholly.
func overlap(a, b terms) float64 {
	if len(a) == 0 && len(b) == 0 {
		return 1
	}
	return float64(a.in(b)) / float64(max(1, min(len(a), len(b))))
}

// Negation reports whether a lower-case word denies what follows it.
func Negation(word string) bool {
	switch word {
	case "not", "no", "never", "cannot", "without":
		return true
	}
	return strings.HasSuffix(word, "n't") || strings.HasSuffix(word, "n’t")
}

var (
	polarWords = lookup("off before after over under above below up down out")
	fillers    = lookup("actually average exactly main really typical typically usually")
)

func lookup(list string) map[string]bool {
	m := map[string]bool{}
	for word := range strings.FieldsSeq(list) {
		m[word] = true
	}
	return m
}

// kindOf says what sort of answer a question wants: its question word, or "" for yes or no.
func kindOf(question string) string {
	all := words.Split(strings.ToLower(question))
	for i, w := range all {
		switch word := words.Stem(w.Text); word {
		case "how":
			if i+1 < len(all) && (all[i+1].Text == "much" || all[i+1].Text == "many") {
				return "what" // "How much does it cost?" is "What is its cost?"
			}
			return word
		case "what", "which":
			return "what"
		case "whi", "who", "when", "where":
			return word
		case "is", "are", "do", "doe", "can", "should", "will":
			if i == 0 {
				return ""
			}
		}
	}
	return ""
}
