// Package unigram is T5's tokenizer: SentencePiece's Unigram model (Kudo, 2018), read from
// a tokenizer.json file. It gives the IDs and offsets of Hugging Face's tokenizers library,
// with two differences: the spelling of a control token, such as "</s>", is plain text here,
// and a token's offsets take in the combining accent of its last letter.
package unigram

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode/utf8"
)

// T5's control tokens.
const (
	Pad     int32 = 0 // also the decoder's first input
	EOS     int32 = 1
	Unknown int32 = 2 // a run of characters that the vocabulary lacks
)

// Missing is what [Tokenizer.Decode] writes for [Unknown], so that no loss goes unseen.
const Missing = "\uFFFD"

// unknownPenalty is how far below the rarest piece SentencePiece scores an unknown character.
const unknownPenalty = 10

// A Token is an ID and the bytes [Start, End) of the text that it stands for.
// A word's first token takes in the space before it.
type Token struct {
	ID         int32
	Start, End int
}

// A Tokenizer turns text into tokens and back. It is safe for concurrent use.
type Tokenizer struct {
	chars        charsmap
	pieces       []string // by ID, with spaces as spaces; empty for control tokens
	scores       []float64
	ids          map[string]int32
	longest      int // bytes in the longest piece
	unknownScore float64
}

type file struct {
	AddedTokens []struct{ ID int32 } `json:"added_tokens"`
	Normalizer  struct {
		Normalizers []struct {
			Charsmap []byte `json:"precompiled_charsmap"`
		}
	}
	Model struct{ Vocab [][2]any }
}

// Parse reads the contents of a T5 model's tokenizer.json.
func Parse(data []byte) (*Tokenizer, error) {
	var f file
	if err := json.Unmarshal(data, &f); err != nil {
		return nil, fmt.Errorf("unigram: not a T5 tokenizer.json: %w", err)
	}
	if len(f.Normalizer.Normalizers) == 0 || len(f.Model.Vocab) <= int(Unknown) {
		return nil, errors.New("unigram: not a T5 tokenizer.json: it lacks a vocabulary or a character map")
	}
	chars, err := parseCharsmap(f.Normalizer.Normalizers[0].Charsmap)
	if err != nil {
		return nil, err
	}
	control := make(map[int32]bool, len(f.AddedTokens))
	for _, token := range f.AddedTokens {
		control[token.ID] = true
	}
	n := len(f.Model.Vocab)
	t := &Tokenizer{chars: chars, pieces: make([]string, n), scores: make([]float64, n), ids: make(map[string]int32, n)}
	for id := range int32(n) {
		piece, isText := f.Model.Vocab[id][0].(string)
		score, isNumber := f.Model.Vocab[id][1].(float64)
		if !isText || !isNumber {
			return nil, fmt.Errorf("unigram: vocabulary entry %d is not a piece and a score", id)
		}
		if !control[id] {
			piece = strings.ReplaceAll(piece, "▁", " ")
			t.pieces[id], t.scores[id], t.ids[piece] = piece, score, id
			t.longest = max(t.longest, len(piece))
		}
	}
	t.pieces[Unknown] = Missing
	t.unknownScore = slices.Min(t.scores) - unknownPenalty
	return t, nil
}

// Len returns the number of IDs in the vocabulary.
func (t *Tokenizer) Len() int { return len(t.pieces) }

// Encode returns the tokens of text, with no [EOS] after them.
func (t *Tokenizer) Encode(text string) []Token {
	normal, origins := t.chars.normalize(text)
	tokens := t.segment(normal)
	for i, token := range tokens {
		tokens[i].Start, tokens[i].End = origins[token.Start].start, origins[token.End-1].end
	}
	return tokens
}

// IDs returns the IDs of tokens, followed by [EOS].
func IDs(tokens []Token) []int32 {
	ids := make([]int32, 0, len(tokens)+1)
	for _, token := range tokens {
		ids = append(ids, token.ID)
	}
	return append(ids, EOS)
}

// Decode returns the text of ids. [Unknown] becomes [Missing]; other control tokens,
// and IDs outside the vocabulary, become nothing.
func (t *Tokenizer) Decode(ids []int32) string {
	var text strings.Builder
	for _, id := range ids {
		if id >= 0 && int(id) < len(t.pieces) {
			text.WriteString(t.pieces[id])
		}
	}
	return strings.TrimPrefix(text.String(), " ")
}

// A path is the best way found to split a word's first bytes: its score and its last piece.
type path struct {
	score float64
	id    int32
	start int
}

// segment splits normalised text into pieces, word by word. Offsets are into that text.
func (t *Tokenizer) segment(text string) []Token {
	tokens := make([]Token, 0, len(text)/4)
	var best []path
	for start := 0; start < len(text); {
		end := len(text)
		if n := strings.IndexByte(text[start+1:], ' '); n >= 0 {
			end = start + 1 + n
		}
		best = t.viterbi(text[start:end], best[:0])
		first := len(tokens)
		for at := end - start; at > 0; at = best[at].start {
			last := best[at]
			if n := len(tokens); last.id == Unknown && n > first && tokens[n-1].ID == Unknown {
				tokens[n-1].Start = start + last.start
			} else {
				tokens = append(tokens, Token{last.id, start + last.start, start + at})
			}
		}
		slices.Reverse(tokens[first:])
		start = end
	}
	return tokens
}

// viterbi appends to best, for each i, the likeliest path through word[:i].
func (t *Tokenizer) viterbi(word string, best []path) []path {
	best = append(best, path{})
	for range len(word) {
		best = append(best, path{score: math.Inf(-1)})
	}
	offer := func(start, end int, id int32, score float64) {
		if score += best[start].score; score > best[end].score {
			best[end] = path{score, id, start}
		}
	}
	for start, char := range word {
		next := start + utf8.RuneLen(char)
		for end := next; end <= min(len(word), start+t.longest); end++ {
			if id, ok := t.ids[word[start:end]]; ok {
				offer(start, end, id, t.scores[id])
			}
		}
		offer(start, next, Unknown, t.unknownScore)
	}
	return best
}
