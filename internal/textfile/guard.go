package textfile

import (
	"regexp"
	"strings"
)

// notText matches the cells that a spreadsheet would run as a formula, or turn into a
// number, date or truth value, and those that only differ from them by leading apostrophes.
var notText = regexp.MustCompile(`(?i)^'*(?:[\t\r]|[\s\pZ]*(?:[-=+@＝＋－＠]|(?:true|false)\s*$|` +
	valueParts + `\d` + valueParts + `$))`)

const valueParts = `(?:[-+\d\s.,:/%()et\p{Sc}]|[ap]m|(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6})*`

// Guard marks a cell as text with an apostrophe, where it needs one.
func Guard(cell string) string {
	if notText.MatchString(cell) {
		return "'" + cell
	}
	return cell
}

// Unguard undoes Guard. It does no harm where the spreadsheet has done so already.
func Unguard(cell string) string {
	if rest, ok := strings.CutPrefix(cell, "'"); ok && notText.MatchString(rest) {
		return rest
	}
	return cell
}
