package bert

import (
	"fmt"
	"os"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// maxWordRunes is the length beyond which the reference gives up on a word.
const maxWordRunes = 100

// A Token is a WordPiece and the bytes [Start, End) of the text that it came from.
type Token struct {
	ID         int64
	Start, End int
}

// A Tokenizer splits text as BERT's uncased WordPiece does, except that "[SEP]" and
// its like are plain text. It is safe for concurrent use.
type Tokenizer struct {
	first, later      map[string]int64 // the pieces that open a word, and those that continue one
	unknown, cls, sep int64
}

// LoadTokenizer reads a vocab.txt file.
func LoadTokenizer(path string) (*Tokenizer, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("bert: %w", err)
	}
	pieces := strings.Split(strings.TrimSuffix(string(data), "\n"), "\n")
	t := &Tokenizer{first: make(map[string]int64, len(pieces)), later: map[string]int64{}}
	for id, piece := range pieces {
		if rest, ok := strings.CutPrefix(piece, "##"); ok {
			t.later[rest] = int64(id)
		} else {
			t.first[piece] = int64(id)
		}
	}
	for name, id := range map[string]*int64{"[UNK]": &t.unknown, "[CLS]": &t.cls, "[SEP]": &t.sep} {
		var ok bool
		if *id, ok = t.first[name]; !ok {
			return nil, fmt.Errorf("bert: %s is not a WordPiece vocabulary: it lacks a special token", path)
		}
	}
	return t, nil
}

// A letter is one normalised rune and the bytes of the text that it came from.
type letter struct {
	r          rune
	start, end int
}

// Split returns the tokens of text, with no special ones added.
func (t *Tokenizer) Split(text string) []Token {
	var tokens []Token
	var word []letter
	flush := func() { tokens, word = t.appendPieces(tokens, word), word[:0] }
	for start, r := range text {
		if ignored(r) {
			continue
		}
		for _, r1 := range unaccented(text[start : start+utf8.RuneLen(r)]) {
			l := letter{unicode.ToLower(r1), start, start + utf8.RuneLen(r)}
			switch {
			case unicode.IsSpace(r1):
				flush()
			case standsAlone(r1):
				flush()
				word = append(word, l)
				flush()
			default:
				word = append(word, l)
			}
		}
	}
	flush()
	return tokens
}

// appendPieces covers word with the longest pieces that fit, from the left.
func (t *Tokenizer) appendPieces(tokens []Token, word []letter) []Token {
	if len(word) == 0 {
		return tokens
	}
	before, unknown := len(tokens), Token{t.unknown, word[0].start, word[len(word)-1].end}
	if len(word) > maxWordRunes {
		return append(tokens, unknown)
	}
	for pieces := t.first; len(word) > 0; pieces = t.later {
		id, n := longest(pieces, word)
		if n == 0 {
			return append(tokens[:before], unknown)
		}
		tokens, word = append(tokens, Token{id, word[0].start, word[n-1].end}), word[n:]
	}
	return tokens
}

// longest returns the longest piece that word starts with, and its length in letters.
func longest(pieces map[string]int64, word []letter) (id int64, n int) {
	text := make([]byte, 0, 64)
	for _, l := range word {
		text = utf8.AppendRune(text, l.r)
	}
	for n = len(word); n > 0; n-- {
		if id, ok := pieces[string(text)]; ok {
			return id, n
		}
		text = text[:len(text)-utf8.RuneLen(word[n-1].r)]
	}
	return 0, 0
}

// Head returns the first n tokens of text.
func (t *Tokenizer) Head(text string, n int) []Token {
	tokens := t.Split(text)
	return tokens[:min(n, len(tokens))]
}

// Join lays out "[CLS] first [SEP] second [SEP]", or "[CLS] first [SEP]" if second is
// empty, cutting the end of the longer one until there are at most limit tokens.
func (t *Tokenizer) Join(limit int, first, second []Token) (ids, types []int64) {
	room := limit - 2
	if len(second) > 0 {
		room--
	}
	first = first[:min(len(first), max(room/2, room-len(second)))]
	second = second[:min(len(second), room-len(first))]

	ids, types = []int64{t.cls}, []int64{0}
	for kind, part := range [][]Token{first, second} {
		if kind == 1 && len(part) == 0 {
			break
		}
		for _, token := range part {
			ids, types = append(ids, token.ID), append(types, int64(kind))
		}
		ids, types = append(ids, t.sep), append(types, int64(kind))
	}
	return ids, types
}

// ignored reports whether r is a control character, or stands for bytes that are not UTF-8.
func ignored(r rune) bool {
	if r == '\t' || r == '\n' || r == '\r' {
		return false
	}
	return r == utf8.RuneError || unicode.In(r, unicode.Cc, unicode.Cf, unicode.Co)
}

func unaccented(char string) string {
	if len(char) == 1 {
		return char
	}
	return strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Mn, r) {
			return -1
		}
		return r
	}, norm.NFD.String(char))
}

// standsAlone reports whether r is a word by itself: punctuation, an ASCII symbol or an ideograph.
func standsAlone(r rune) bool {
	if r < utf8.RuneSelf {
		return unicode.IsPunct(r) || unicode.IsSymbol(r)
	}
	return unicode.IsPunct(r) || unicode.Is(ideographs, r)
}

// ideographs is the reference's list of CJK blocks, which is narrower than [unicode.Han].
var ideographs = &unicode.RangeTable{
	R16: []unicode.Range16{{Lo: 0x3400, Hi: 0x4DBF, Stride: 1}, {Lo: 0x4E00, Hi: 0x9FFF, Stride: 1}, {Lo: 0xF900, Hi: 0xFAFF, Stride: 1}},
	R32: []unicode.Range32{
		{Lo: 0x20000, Hi: 0x2A6DF, Stride: 1}, {Lo: 0x2A700, Hi: 0x2B81F, Stride: 1},
		{Lo: 0x2B920, Hi: 0x2CEAF, Stride: 1}, {Lo: 0x2F800, Hi: 0x2FA1F, Stride: 1},
	},
}
