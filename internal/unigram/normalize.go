package unigram

import (
	"encoding/binary"
	"errors"
	"strings"
	"unicode/utf8"

	"github.com/clipperhouse/uax29/v2/graphemes"
)

// longestCluster is the size in bytes past which the reference maps a grapheme cluster rune by rune.
const longestCluster = 5

// A charsmap is SentencePiece's compiled normalisation (NFKC and more): a double-array
// trie whose values are offsets into a table of NUL-terminated replacements.
type charsmap struct {
	trie         []uint32
	replacements string
}

func parseCharsmap(data []byte) (charsmap, error) {
	const unit = 4
	damaged := errors.New("unigram: the character map in tokenizer.json is damaged")
	if len(data) < unit {
		return charsmap{}, damaged
	}
	size, data := int(binary.LittleEndian.Uint32(data)), data[unit:]
	if size < unit || size > len(data) || !utf8.Valid(data[size:]) {
		return charsmap{}, damaged
	}
	m := charsmap{trie: make([]uint32, size/unit), replacements: string(data[size:])}
	for i := range m.trie {
		m.trie[i] = binary.LittleEndian.Uint32(data[i*unit:])
	}
	return m, nil
}

// lookup returns the replacement for the shortest prefix of key that has one.
func (m charsmap) lookup(key string) (string, bool) {
	const label, hasLeaf, value = 1<<31 | 0xFF, 1 << 8, 1<<31 - 1
	offset := func(unit uint32) int { return int(unit >> 10 << (unit & (1 << 9) >> 6)) }
	node := offset(m.trie[0])
	for _, b := range []byte(key) {
		node ^= int(b)
		if b == 0 || node >= len(m.trie) || m.trie[node]&label != uint32(b) {
			break
		}
		unit := m.trie[node]
		node ^= offset(unit)
		if unit&hasLeaf != 0 && node < len(m.trie) {
			at := min(int(m.trie[node]&value), len(m.replacements))
			replacement, _, _ := strings.Cut(m.replacements[at:], "\x00")
			return replacement, true
		}
	}
	return "", false
}

// An origin is the range of the input's bytes that a byte of normalised text came from.
type origin struct{ start, end int }

// normalize maps text's characters, makes each run of spaces one, and puts a space first.
// It returns the origin of each byte of the result.
func (m charsmap) normalize(text string) (string, []origin) {
	out := normalized{make([]byte, 0, len(text)+1), make([]origin, 0, len(text)+1)}
	for clusters := graphemes.FromString(text); clusters.Next(); {
		cluster, start := clusters.Value(), clusters.Start()
		if len(cluster) <= longestCluster {
			if replacement, ok := m.lookup(cluster); ok {
				out.write(replacement, origin{start, clusters.End()})
				continue
			}
		}
		for i, char := range cluster {
			_, size := utf8.DecodeRuneInString(cluster[i:])
			replacement, ok := m.lookup(string(char))
			if !ok {
				replacement = string(char)
			}
			out.write(replacement, origin{start + i, start + i + size})
		}
	}
	return string(out.text), out.origins
}

type normalized struct {
	text    []byte
	origins []origin
}

func (n *normalized) write(s string, from origin) {
	for _, b := range []byte(s) {
		last := len(n.text) - 1
		switch {
		case last < 0 && b != ' ':
			n.text, n.origins = append(n.text, ' ', b), append(n.origins, from, from)
		case last >= 0 && b == ' ' && n.text[last] == ' ':
			n.origins[last] = from
		default:
			n.text, n.origins = append(n.text, b), append(n.origins, from)
		}
	}
}
