package repeat

import (
	"hash/fnv"
	"slices"
	"strings"
	"unicode"

	"github.com/protege-qg/protege/internal/prose"
	"github.com/protege-qg/protege/internal/words"
)

// A term is the hash of a stem or of a key, which is quicker to compare and smaller to keep.
type term uint64

func termOf(text string) term {
	h := fnv.New64a()
	h.Write([]byte(text))
	return term(h.Sum64())
}

// terms is a sorted set.
type terms []term

func (t terms) has(x term) bool {
	_, ok := slices.BinarySearch(t, x)
	return ok
}

// in counts the members of t that u has too.
func (t terms) in(u terms) (n int) {
	for _, x := range t {
		if u.has(x) {
			n++
		}
	}
	return n
}

func (t terms) within(u terms) bool { return len(t) <= len(u) && t.in(u) == len(t) }

func set(list terms) terms {
	slices.Sort(list)
	return slices.Clone(slices.Compact(list)) // with no room to spare
}

// A meaning is what is compared of a question or an answer.
type meaning struct {
	all      terms // every word that carries meaning
	specific terms // its names and numbers, with their units
	plain    terms // the others
	polar    terms // small words that turn a meaning round
}

func meaningOf(text string) meaning {
	var specific, plain, polar terms
	all := words.Split(text)
	titled, counted := TitleCase(all), -1 // where the unit of the last number would start
	for _, w := range all {
		lower := strings.ToLower(w.Text)
		switch {
		case Negation(lower):
			polar = append(polar, termOf("not"))
		case polarWords[lower]:
			polar = append(polar, termOf(lower))
		case words.Stop(w.Text), fillers[lower]:
		case lower == "price" || lower == "prices":
			plain = append(plain, termOf("cost"))
		default:
			key := Key(w.Text)
			if number, unit, ok := strings.Cut(lower, "-"); ok && isNumber(Key(number)) { // two-year
				key, specific = Key(number), append(specific, termOf(Key(unit)))
			}
			name := lower != w.Text || strings.ContainsFunc(key, unicode.IsDigit)
			if name || w.Start == counted {
				specific = append(specific, termOf(key))
			}
			if !name || titled { // in a headline it may be a name or not
				plain = append(plain, termOf(key))
			}
			if isNumber(key) {
				specific = append(specific, marksOf(w, text)...)
				counted = w.End + 1
			}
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

// TitleCase reports whether a text is written as a headline, so that capitals show no names.
func TitleCase(all []words.Word) bool {
	if slices.ContainsFunc(all, func(w words.Word) bool { return prose.Lower(w.Text) && !words.Stop(w.Text) }) {
		return false
	}
	return slices.ContainsFunc(all, func(w words.Word) bool {
		return w != all[0] && len(w.Text) > 1 && prose.Capitalized(w.Text) && words.Stop(w.Text)
	})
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
	polarWords = prose.SetOf("off before after over under above below up down out")
	fillers    = prose.SetOf("actually average exactly main really typical typically usually")
)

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
