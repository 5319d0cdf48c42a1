package quiz

import (
	"fmt"
	"strings"

	"github.com/protege-qg/protege/internal/printable"
)

// GIFT has no escape for the arrow of a matching pair, nor for the "&&" that opens
// the placeholders of Moodle's importer, so these become look-alikes.
var giftEscaper = strings.NewReplacer(`\`, `\\`, "~", `\~`, "=", `\=`, "#", `\#`, "{", `\{`, "}", `\}`, ":", `\:`,
	"->", "→", "&&0", "& &0", "&&1", "& &1")

func giftText(s string) string { return giftEscaper.Replace(printable.Line(s)) }

// giftPlain marks text as plain, or Moodle would read it as HTML. The mark also keeps
// an opening "%50%" or "[html]" from being read as a weight or a format.
func giftPlain(s string) string { return "[plain]" + giftText(s) }

// gift writes an item in Moodle's GIFT format. Definitions and explanations become
// essays, with their keys as the feedback.
func gift(out *strings.Builder, number int, item Item) {
	stem := giftPlain(item.Question)
	if item.Topic != "" {
		stem = giftPlain(item.Topic) + `\n` + giftText(item.Question)
	}
	fmt.Fprintf(out, "::%d %s::%s {\n", number, giftText(string(item.Type)), stem)
	switch item.Type {
	case Cloze, Factoid:
		fmt.Fprintf(out, "=%s\n", giftPlain(strings.ReplaceAll(item.Key, "*", `\*`))) // * is a wildcard
	case TrueFalse:
		fmt.Fprintln(out, strings.ToUpper(giftText(item.Key)))
	case MultipleChoice:
		for _, option := range item.Options {
			mark := "~"
			if option == item.Key {
				mark = "="
			}
			fmt.Fprintf(out, "%s%s\n", mark, giftPlain(option))
		}
	case Matching:
		// Moodle puts the right side in a menu, which suits the terms, as they are short.
		for i, term := range item.Terms {
			fmt.Fprintf(out, "=%s -> %s\n", giftPlain(item.Options[item.Matches[i]]), giftText(term))
		}
	case Definition, Explanation:
	}
	fmt.Fprintf(out, "####%s\n}\n\n", giftPlain(item.Quote))
}
