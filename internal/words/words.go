// Package words splits English text into words and compares them by their stems.
package words

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/kljensen/snowball/english"
)

// A Word is the bytes [Start, End) of the text that it was split from.
type Word struct {
	Text       string
	Start, End int
}

// Split returns the words and numbers of text, without the punctuation around them.
// Names such as AT&T's, Wi-Fi, i7-12700K, 3.6, 1,200, Node.js and C++ stay whole.
func Split(text string) []Word {
	var words []Word
	for start := 0; start < len(text); {
		r, size := utf8.DecodeRuneInString(text[start:])
		if !alphanumeric(r) {
			start += size
			continue
		}
		end := wordEnd(text, start)
		words = append(words, Word{text[start:end], start, end})
		start = end
	}
	return words
}

func wordEnd(text string, start int) int {
	var last rune
	end := start
	for end < len(text) {
		r, size := utf8.DecodeRuneInString(text[end:])
		if !alphanumeric(r) && !unicode.IsMark(r) {
			next, _ := utf8.DecodeRuneInString(text[end+size:])
			if !joins(last, r, next) {
				break
			}
		}
		last = r
		end += size
	}
	if end == start+1 && unicode.IsUpper(last) { // C++, C#, A+
		end = len(text) - len(strings.TrimLeft(text[end:], "+#"))
	}
	return end
}

// joins reports whether the punctuation mark r is part of a word, given its neighbours.
func joins(before, r, after rune) bool {
	switch r {
	case '-', '‐', '‑', '\'', '’', '&', '_':
		return alphanumeric(after)
	case '.': // not "ends.Next", where a space was forgotten
		return alphanumeric(after) && (!unicode.IsLower(before) || !unicode.IsUpper(after))
	case ',', ':', '/':
		return unicode.IsDigit(before) && unicode.IsDigit(after)
	}
	return false
}

func alphanumeric(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) }

var plainMarks = strings.NewReplacer("’", "'", "‐", "-", "‑", "-")

// fold removes the differences of case and typography between spellings of one word.
func fold(word string) string { return plainMarks.Replace(strings.ToLower(word)) }

// Stem returns the lower-case Snowball stem of word. A word with a digit in it is
// a model number or an amount, and loses only a possessive: 5s is not 5.
func Stem(word string) string {
	word = fold(word)
	if strings.ContainsFunc(word, unicode.IsDigit) {
		return strings.TrimSuffix(word, "'s")
	}
	return english.Stem(word, true)
}

// Stop reports whether word is a function word, such as "the", "which" or "won't".
// Negations are among them, so [Content] does not tell a claim from its denial.
func Stop(word string) bool {
	if word == "US" || word == "IT" {
		return false
	}
	word = fold(word)
	if strings.HasSuffix(word, "n't") {
		return true
	}
	word, _, _ = strings.Cut(word, "'")
	switch word {
	case "also", "cannot", "could", "many", "may", "might", "much", "must", "shall", "us", "would":
		return true // missing from Snowball's list
	}
	return english.IsStopWord(word)
}

// Content returns the stems of the words of text that are not stop words, in order.
func Content(text string) []string {
	var stems []string
	for _, w := range Split(text) {
		if !Stop(w.Text) {
			stems = append(stems, Stem(w.Text))
		}
	}
	return stems
}
