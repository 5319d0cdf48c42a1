package repeat

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/protege-qg/protege/internal/words"
)

var (
	numberWords = strings.Fields("zero one two three four five six seven eight nine ten eleven twelve")
	unjoined    = strings.NewReplacer("-", "", "‐", "", "‑", "", ",", "")
)

// Key is equal for the forms of one word, and the spellings of one name or number:
// Wi-Fi and WiFi, U.S and US, 1,200 and 1200, 5.00 and 5, two and 2.
func Key(word string) string {
	if n := slices.Index(numberWords, strings.ToLower(word)); n >= 0 {
		return strconv.Itoa(n)
	}
	if last := len(word) - 1; last > 0 && word[last] == 's' && unicode.IsUpper(rune(word[last-1])) {
		word = word[:last] // APIs
	}
	if len(word) > 2 && word[1] == '.' && !strings.ContainsFunc(word, unicode.IsDigit) {
		word = strings.ReplaceAll(word, ".", "")
	}
	return words.Stem(unjoined.Replace(strings.TrimSuffix(word, ".00")))
}

func isNumber(key string) bool { return key != "" && strings.Trim(key, "0123456789.") == "" }

// marksOf returns the currency and percent marks of the number w, which [words.Split] leaves out.
func marksOf(w words.Word, text string) (marks terms) {
	before, _ := utf8.DecodeLastRuneInString(text[:w.Start])
	after, _ := utf8.DecodeRuneInString(text[w.End:])
	for _, r := range []rune{before, after} {
		if r == '%' || unicode.Is(unicode.Sc, r) {
			marks = append(marks, termOf(string(r)))
		}
	}
	return marks
}
