package metrics

import (
	"strings"
	"unicode"

	"github.com/protege-qg/protege/internal/words"
)

// wordTokens are lower-case words without punctuation; Wi-Fi and 3.6 are one word each.
func wordTokens(text string) []string {
	var tokens []string
	for _, word := range words.Split(text) {
		tokens = append(tokens, strings.ReplaceAll(strings.ToLower(word.Text), "’", "'"))
	}
	return tokens
}

// rougeTokens are lower-case runs of letters and digits. rouge-score keeps only a-z
// and 0-9, and so finds no words in Russian.
func rougeTokens(text string) sentence {
	var joined strings.Builder
	joined.Grow(len(text) + 1)
	starts := make([]int, 1, 16)
	endToken := func() {
		if joined.Len() > starts[len(starts)-1] {
			joined.WriteByte(' ')
			starts = append(starts, joined.Len())
		}
	}
	for _, r := range text {
		switch {
		case 'a' <= r && r <= 'z':
			joined.WriteByte(byte(r))
		case unicode.IsLetter(r) || unicode.IsDigit(r) || r > unicode.MaxASCII && unicode.IsMark(r):
			joined.WriteRune(unicode.ToLower(r))
		default:
			endToken()
		}
	}
	endToken()
	return sentence{joined.String(), starts}
}

// mtevalTokens are those of WMT's mteval-v13a script, sacreBLEU's "13a".
func mtevalTokens(text string) []string {
	text = strings.TrimRightFunc(text, pythonSpace)
	for _, r := range [][2]string{
		{"<skipped>", ""}, {"-\n", ""}, {"&quot;", `"`}, {"&amp;", "&"}, {"&lt;", "<"}, {"&gt;", ">"},
	} {
		text = strings.ReplaceAll(text, r[0], r[1])
	}
	spaced := append(make([]byte, 0, len(text)+16), ' ')
	for _, c := range []byte(text) {
		if symbols[c] {
			spaced = append(spaced, ' ', c, ' ')
		} else {
			spaced = append(spaced, c)
		}
	}
	spaced = append(spaced, ' ')
	if strings.ContainsAny(text, ".,-") {
		spaced = separate(spaced, "", " ", func(a, b byte) bool { return !digit(a) && point(b) })
		spaced = separate(spaced, " ", "", func(a, b byte) bool { return point(a) && !digit(b) })
		spaced = separate(spaced, "", " ", func(a, b byte) bool { return digit(a) && b == '-' })
	}
	return strings.FieldsFunc(string(spaced), pythonSpace)
}

// separate puts a space within each matching pair of bytes, and before and after around
// it. Pairs do not overlap, as in the script's regular expressions; that decides "a..5".
func separate(text []byte, before, after string, match func(a, b byte) bool) []byte {
	out := make([]byte, 0, len(text)+16)
	for i := 0; i < len(text); i++ {
		if i+1 < len(text) && match(text[i], text[i+1]) {
			out = append(append(append(out, before...), text[i], ' ', text[i+1]), after...)
			i++
		} else {
			out = append(out, text[i])
		}
	}
	return out
}

// symbols are the ASCII punctuation marks that are always tokens: all but . , ' and -.
var symbols = func() (set [256]bool) {
	for _, c := range "!\"#$%&()*+/:;<=>?@[\\]^_`{|}~" {
		set[c] = true
	}
	return set
}()

func digit(c byte) bool { return '0' <= c && c <= '9' }
func point(c byte) bool { return c == '.' || c == ',' }

// pythonSpace is what Python's str.split splits at.
func pythonSpace(r rune) bool { return unicode.IsSpace(r) || '\x1c' <= r && r <= '\x1f' }

// squadTokens are words as SQuAD's evaluation script compares them: lower-case, without
// ASCII punctuation or articles.
func squadTokens(text string) []string {
	text = strings.Map(func(r rune) rune {
		if r <= unicode.MaxASCII && (unicode.IsPunct(r) || unicode.IsSymbol(r)) {
			return -1
		}
		return unicode.ToLower(r)
	}, text)
	var tokens []string
	for token := range strings.FieldsFuncSeq(text, pythonSpace) {
		if token != "a" && token != "an" && token != "the" {
			tokens = append(tokens, token)
		}
	}
	return tokens
}
