// Package prose recognises the marks by which plain text shows its structure.
package prose

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

var (
	bullet = regexp.MustCompile(`^(?:[-*+–o·→][ \t]+|[•◦▪‣⁃●○■□☐✓✔✗✅❌►▶➢➤\x{f0a7}\x{f0b7}]\x{fe0f}?[ \t]*)`)
	number = regexp.MustCompile(`^(?:(?:\d{1,3}|[a-z]|[ivx]{2,4})(?:\.\)|[.)])|\((?:\d{1,3}|[a-z]|[ivx]{2,4})\)|[A-Z]\)|Step \d{1,2}[.:])[ \t]+`)
)

// Bullet returns the bullet that line starts with, and the space after it, or "".
func Bullet(line string) string { return bullet.FindString(head(line)) }

// Number returns the number of a step, such as "2. ", "b) " or "Step 2: ", that line starts with, or "".
func Number(line string) string { return number.FindString(head(line)) }

// head keeps the cost of a match apart from the length of the line.
func head(line string) string { return line[:min(len(line), 16)] }

// Item reports whether line starts an item of a list.
func Item(line string) bool { return Bullet(line) != "" || Number(line) != "" }

// Unmarked returns line without its bullet or number.
func Unmarked(line string) string {
	line = line[len(Bullet(line)):]
	return line[len(Number(line)):]
}

// Unclosed returns text without the quotes, brackets and spaces at its end.
func Unclosed(text string) string { return strings.TrimRight(text, "\"'”’»)]*_ \t\r\n") }

// Finished reports whether text ends as a sentence does.
func Finished(text string) bool {
	r, _ := utf8.DecodeLastRuneInString(Unclosed(text))
	return strings.ContainsRune(".!?…。！？", r)
}

// CaptionPattern matches, in any case, a picture's caption or credit and the byline of an embedded post.
const CaptionPattern = `^(figure|fig\.|table|photo) \d+[.:]|^\(?(image|photo|picture) (credits?|source|courtesy)\b|^[—–] .*\(@\w+\)`

var answerMark = regexp.MustCompile(`^(A|Answer) ?\d*:\s+`)

// AnswerMark returns the "A: " that an FAQ's answer starts with, or "".
func AnswerMark(text string) string { return answerMark.FindString(text) }

// LeadIn reports whether text announces something that follows it.
func LeadIn(text string) bool { return strings.HasSuffix(Unclosed(text), ":") }

// Capitalized reports whether text starts with a capital letter.
func Capitalized(text string) bool {
	r, _ := utf8.DecodeRuneInString(text)
	return unicode.IsUpper(r)
}

// Lower reports whether text starts with a small letter.
func Lower(text string) bool {
	r, _ := utf8.DecodeRuneInString(text)
	return unicode.IsLower(r)
}

// Squeeze returns text on one line, with single spaces between its words.
func Squeeze(text string) string { return strings.Join(strings.Fields(text), " ") }

// Fold is [Squeeze] in lower case, for comparing names.
func Fold(text string) string { return strings.ToLower(Squeeze(text)) }

// A Set holds words.
type Set map[string]bool

// SetOf returns the set of the words in list, which spaces separate.
func SetOf(list string) Set {
	set := Set{}
	for word := range strings.FieldsSeq(list) {
		set[word] = true
	}
	return set
}
