package roberta

import (
	"encoding/json"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A Tokenizer is GPT-2's byte-level byte-pair encoding (Radford et al., 2019). Text that
// spells a special token, such as </s>, is plain text to it.
type Tokenizer struct {
	bytes  [256]int64
	merges map[[2]int64]merge
}

// A merge joins two tokens into one. Lower ranks are applied first.
type merge struct {
	rank int
	id   int64
}

func loadTokenizer(vocabPath, mergesPath string) (*Tokenizer, error) {
	data, err := os.ReadFile(vocabPath)
	if err != nil {
		return nil, err
	}
	var vocab map[string]int64
	if err := json.Unmarshal(data, &vocab); err != nil {
		return nil, fmt.Errorf("reading %s: %w", vocabPath, err)
	}
	if data, err = os.ReadFile(mergesPath); err != nil {
		return nil, err
	}
	t := &Tokenizer{merges: make(map[[2]int64]merge, len(vocab))}
	// The files spell a byte as its Latin-1 character or, if that is invisible, as the
	// next unused one from U+0100.
	spare := rune(0x100)
	for b := range rune(len(t.bytes)) {
		symbol := b
		if b == ' ' || !unicode.IsPrint(b) {
			symbol, spare = spare, spare+1
		}
		t.bytes[b] = vocab[string(symbol)]
	}
	for rank, line := range strings.Split(string(data), "\n")[1:] { // the first line is a version
		if left, right, ok := strings.Cut(line, " "); ok {
			t.merges[[2]int64{vocab[left], vocab[right]}] = merge{rank, vocab[left+right]}
		}
	}
	return t, nil
}

// piece is GPT-2's pattern less its look-ahead, which Encode stands in for. Merging is
// quadratic in a piece's length, so runs far longer than any word are cut.
var piece = regexp.MustCompile(strings.ReplaceAll(
	`^(?:'(?:[stmd]|re|ve|ll)| ?\pL+| ?\pN+| ?[^\s\pL\pN]+|[\s]+)`, `\s`, `\t-\r\x85\pZ`))

const maxPiece = 1024 // bytes

// Encode returns the tokens of text, without special ones.
func (t *Tokenizer) Encode(text string) []int64 {
	var ids []int64
	for text != "" {
		word := piece.FindString(text[:min(len(text), maxPiece)])
		// The last of several spaces belongs to the word after them.
		if last, size := utf8.DecodeLastRuneInString(word); unicode.IsSpace(last) && size < len(word) && len(word) < len(text) {
			word = word[:len(word)-size]
		}
		ids = append(ids, t.merged(word)...)
		text = text[len(word):]
	}
	return ids
}

func (t *Tokenizer) merged(word string) []int64 {
	ids := make([]int64, len(word))
	for i := range ids {
		ids[i] = t.bytes[word[i]]
	}
	for {
		at, first := -1, merge{}
		for i := range len(ids) - 1 {
			if m, ok := t.merges[[2]int64(ids[i:])]; ok && (at < 0 || m.rank < first.rank) {
				at, first = i, m
			}
		}
		if at < 0 {
			return ids
		}
		ids = slices.Replace(ids, at, at+2, first.id)
	}
}
