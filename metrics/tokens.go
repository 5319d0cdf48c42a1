package metrics

import (
	"iter"
	"strings"
	"unicode"

	"github.com/protege-qg/protege/internal/words"
)

// A sentence is tokens joined by spaces, so that an n-gram is a substring and can key
// a map without being copied.
type sentence struct {
	text   string
	starts []int // of each token, and then len(text)
}

func join(tokens []string) sentence {
	starts := make([]int, len(tokens)+1)
	for i, token := range tokens {
		starts[i+1] = starts[i] + len(token) + 1
	}
	return sentence{strings.Join(tokens, " "), starts}
}

// count returns how many n-grams s has.
func (s sentence) count(n int) int {
	if n < 1 {
		return 0
	}
	return max(0, len(s.starts)-n)
}

func (s sentence) grams(n int) iter.Seq[string] {
	return func(yield func(string) bool) {
		for i := range s.count(n) {
			if !yield(s.text[s.starts[i] : s.starts[i+n]-1]) {
				return
			}
		}
	}
}

// shared counts the n-grams of candidate that a reference has, each at most as often
// as it occurs in one reference.
func shared(n int, candidate sentence, references ...sentence) int {
	type tally struct{ wanted, seen, matched int }
	index := make(map[string]int, 14)
	tallies := make([]tally, 0, 32)
	for gram := range candidate.grams(n) {
		i, ok := index[gram]
		if !ok {
			i, index[gram] = len(tallies), len(tallies)
			tallies = append(tallies, tally{})
		}
		tallies[i].wanted++
	}
	total := 0
	for _, reference := range references {
		for gram := range reference.grams(n) {
			if i, ok := index[gram]; ok {
				t := &tallies[i]
				if t.seen++; t.seen > t.matched && t.matched < t.wanted {
					t.matched++
					total++
				}
			}
		}
		for i := range tallies {
			tallies[i].seen = 0
		}
	}
	return total
}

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
func rougeTokens(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && (r <= unicode.MaxASCII || !unicode.IsMark(r))
	})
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

func sentences(texts []string, tokenize func(string) []string) []sentence {
	all := make([]sentence, len(texts))
	for i, text := range texts {
		all[i] = join(tokenize(text))
	}
	return all
}
