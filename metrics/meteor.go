package metrics

import (
	"context"
	"math"
	"slices"
	"strings"

	"github.com/kljensen/snowball/english"
)

// METEOR aligns a candidate with a reference word for word (Banerjee and Lavie, 2005),
// and is in [0, 1):
//
//	P R / (0.9 P + 0.1 R) · (1 - 0.5 (chunks / matches)³)
//
// P and R are the matched shares of the candidate and the reference, and a chunk is a
// run of matches that is unbroken in both. Equal words match first, then equal Snowball
// stems, then synonyms; no word matches twice.
//
// This is NLTK's recipe, on lower-cased "13a" tokens, and not the Java program's: a text
// of four words scores 0.9922 against itself, not 1.
type METEOR struct {
	// Synonyms returns the words that mean the same as a lower-case word. It may be nil.
	// NLTK looks up stems, and so misses most inflected words; this is given the word
	// as written, and what it returns is compared by stem.
	Synonyms func(word string) []string
}

// Sentence returns the candidate's highest METEOR against any reference, or 0 with none.
func (m METEOR) Sentence(candidate string, references ...string) float64 {
	ours, best := mtevalTokens(strings.ToLower(candidate)), 0.0
	for _, reference := range references {
		best = max(best, m.align(ours, mtevalTokens(strings.ToLower(reference))).score())
	}
	return best
}

// Measure implements [Metrics]. The score is meteor, the mean of [METEOR.Sentence].
func (m METEOR) Measure(ctx context.Context, set Set) (Scores, error) {
	sum := 0.0
	if err := each(ctx, set, func(q string, references []string) { sum += m.Sentence(q, references...) }); err != nil {
		return nil, err
	}
	return Scores{{"meteor", ratio(sum, len(set.Questions)), m.signature()}}, nil
}

func (m METEOR) signature() string {
	const recipe = "meteor recipe=nltk tokens=13a case=folded stems=snowball synonyms="
	if m.Synonyms != nil {
		return recipe + "custom"
	}
	return recipe + "none"
}

func (m METEOR) align(candidate, reference []string) alignment {
	a := alignment{make([]int, len(candidate)), make([]bool, len(reference))}
	for i := range a.partner {
		a.partner[i] = unmatched
	}
	a.match(func(i, j int) bool { return candidate[i] == reference[j] })

	ours, theirs := stems(candidate), stems(reference)
	a.match(func(i, j int) bool { return mayShareStem(candidate[i], reference[j]) && ours(i) == theirs(j) })

	if m.Synonyms != nil {
		synonyms := map[int][]string{}
		for i, j := range a.partner {
			if j == unmatched {
				for _, synonym := range m.Synonyms(candidate[i]) {
					synonyms[i] = append(synonyms[i], english.Stem(synonym, true))
				}
			}
		}
		a.match(func(i, j int) bool { return slices.Contains(synonyms[i], theirs(j)) })
	}
	return a
}

// stems returns a function that stems words[i] when it is first asked to.
func stems(words []string) func(i int) string {
	known := make([]string, len(words))
	return func(i int) string {
		if known[i] == "" {
			known[i] = english.Stem(words[i], true)
		}
		return known[i]
	}
}

// mayShareStem spares most words the stemmer, which costs more than all the rest of
// METEOR. Snowball keeps the first two letters of a word but for a few exceptions: it
// rewrites apostrophes and y (dying, die), and can strip e or i with an ending (oed, o).
func mayShareStem(a, b string) bool {
	letter := func(c byte) bool { return 'a' <= c && c <= 'z' }
	if a[0] != b[0] {
		return quoted(a) || quoted(b)
	}
	if len(a) < 2 || len(b) < 2 || a[1] == b[1] || !letter(a[0]) || !letter(a[1]) || !letter(b[1]) {
		return true
	}
	return a[1] == 'y' || b[1] == 'y' || strings.IndexByte("aeiou", a[0]) >= 0
}

func quoted(word string) bool { return word[0] == '\'' || word[0] >= 0x80 }

const unmatched = -1

// An alignment pairs words of a candidate with words of a reference.
type alignment struct {
	partner []int  // for each word of the candidate, its index in the reference
	taken   []bool // for each word of the reference
}

// match pairs the free words that are alike, from the right as NLTK does.
func (a alignment) match(alike func(i, j int) bool) {
	for i := range slices.Backward(a.partner) {
		for j := len(a.taken) - 1; j >= 0 && a.partner[i] == unmatched; j-- {
			if !a.taken[j] && alike(i, j) {
				a.partner[i], a.taken[j] = j, true
			}
		}
	}
}

func (a alignment) score() float64 {
	matches, chunks := 0, 0
	for i, j := range a.partner {
		if j == unmatched {
			continue
		}
		matches++
		if i == 0 || j == 0 || a.partner[i-1] != j-1 {
			chunks++
		}
	}
	// β = 3 gives the weights 0.9 and 0.1.
	mean := Overlap{ratio(matches, len(a.partner)), ratio(matches, len(a.taken))}.F(3)
	return mean * (1 - 0.5*math.Pow(ratio(chunks, matches), 3))
}
