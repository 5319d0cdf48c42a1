package quizdraft

import (
	"regexp"
	"slices"
	"strings"

	"github.com/protege-qg/protege/internal/prose"
)

const (
	fewestWords = 5
	mostWords   = 32
)

// These faults are too rare for the check to learn their weight.
var (
	markup = regexp.MustCompile(`https?:|[{}<>=|_\\\[*•…]|\. ?\.|\pL{4}\. \pL|` +
		`[\p{Ll}\d%)] (The|You|There|It|If|We|For|In) \p{Ll}`) // and lines that have run together
	// These point at something outside the sentence.
	adrift = regexp.MustCompile(`^(It|Its|They|Their|That|Or|Then|Here|Another|Nevertheless|In the meantime)\b|, (that|it|they)\b|` +
		`(?i)\b(this|these|those|he|she|his|her|him|(of|in|at|for|with|by|on|from) that|the (same|former|latter|rest|following)|(years|months|days) (later|earlier)|(mentioned|described|detailed|shown) (above|below|earlier)|(table|figure|section|chapter|step) \d+)\b`)
	// These tell of one person, one trial or one made-up case, which nobody need remember.
	incidental = regexp.MustCompile(`\b(I|[Mm]y|me)\b|(?i)\b(for (example|instance)|let(['’]s| us)|suppose|imagine|said|says|told|reported|would|(last|past) (\w+ )?(year|month|week)s?|` +
		`we(['’](re|ve|d)| \w+ed| had| did| found| ran| saw| got| were)|our (own )?(test|stud|survey|research|code)\w*|respondents|participants)\b`)
	opens = regexp.MustCompile(`^["“]?([\p{Lu}\d$€£]|\p{Ll}\p{Lu})`)
)

// whole reports whether text opens and ends as a statement does.
func whole(text string) bool {
	return opens.MatchString(text) && prose.Finished(text) && balanced(text) && !strings.Contains(text, "?")
}

// claims reports whether s may be a statement that holds by itself.
func (s sentence) claims() bool {
	return length(s.text) >= fewestWords && length(s.text) <= mostWords && whole(s.text) && !strings.ContainsAny(s.text, ";!") &&
		!markup.MatchString(s.text) && !adrift.MatchString(s.text) && !incidental.MatchString(s.text) && !row.MatchString(s.text) &&
		(s.opens != "item" || !denial.MatchString(s.leadIn)) // "The warranty does not cover:"
}

var (
	number = regexp.MustCompile(`\b\d+([.,]\d+)*`)
	// An amount after one of these only tells which thing is meant.
	pointedAt = regexp.MustCompile(`(?i)\b(the|your|all|last|past|next|top|model) $`)
	idioms    = []string{"100 %", "360 degree", "360 °", "32 bit", "64 bit"}
)

// testable returns the amounts of s that are worth remembering, and that can be hidden or
// changed with nothing to give them away.
func (p *Page) testable(s sentence) []amount {
	label := len(row.FindString(s.text)) // its amounts only name the cell
	return slices.DeleteFunc(slices.Clone(s.amounts), func(a amount) bool {
		rest := blank(s.text, a.number) + " " + p.topic(s.heading)
		return a.tied || a.number.Start < label || a.value == 0 || a.value == 1 || a.precision() > 4 && a.measure != money ||
			slices.Contains(idioms, a.id()) || pointedAt.MatchString(s.text[:a.whole.Start]) || slices.Contains(number.FindAllString(rest, -1), a.digits)
	})
}
