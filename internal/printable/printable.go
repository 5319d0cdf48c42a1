// Package printable makes text from a page safe to show in a terminal.
package printable

import (
	"strings"
	"unicode"
)

// Text returns s without the characters that move the cursor, begin an escape sequence
// or reverse the direction of writing. Line feeds stay; other white space becomes a space.
func Text(s string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\n':
			return r
		case unicode.IsSpace(r):
			return ' '
		case unicode.IsControl(r), unicode.Is(unicode.Bidi_Control, r):
			return -1
		}
		return r
	}, s)
}

// Line is like [Text], but returns one line with single spaces.
func Line(s string) string { return strings.Join(strings.Fields(Text(s)), " ") }
