package quiz

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/protege-qg/protege/internal/prose"
)

// These end the name of something that is measured.
var measured = regexp.MustCompile(`(?i)^([\pL-]+ ){0,3}(weight|height|width|depth|length|diameter|thickness|size|capacity|volume|price|cost|fee|rate|limit|` +
	`time|life|duration|period|warranty|range|speed|power|wattage|voltage|impedance|sensitivity|frequency|resolution|temperature|memory|storage|output|level)$`)

// specification asks for the amount in a line such as "Weight: 250 g" or in a table's cell.
func (p *page) specification(s sentence) (question string, f fact, ok bool) {
	if len(s.amounts) != 1 || len(p.testable(s)) != 1 || incidental.MatchString(s.text) {
		return "", fact{}, false
	}
	f = fact{s, s.amounts[0]}
	var property, value string
	if m := tableCell.FindStringSubmatch(s.text); m != nil {
		property, value, question = m[2], m[3], fmt.Sprintf("What is the %s for %s?", m[2], m[1])
	} else if e, ok := p.field(s); ok && p.Title != "" && s.leadIn == "" && p.labels[e.term+"\n"+s.heading] == 1 {
		property, value, question = e.term, e.meaning, fmt.Sprintf("What is the %s?", uncapitalized(e.term))
	}
	return question, f, measured.MatchString(property) && value == f.key()
}

// uncapitalized lowers the words of a label, but for those with further capitals, as in "USB".
func uncapitalized(label string) string {
	split := strings.Fields(label)
	for i, word := range split {
		if lower := strings.ToLower(word); len(word) > 1 && prose.Capitalized(word) && strings.HasSuffix(lower, word[1:]) {
			split[i] = lower
		}
	}
	return strings.Join(split, " ")
}

var (
	per = regexp.MustCompile(`^( ?/ ?\pL+| (per|a) (second|minute|hour|day|night|week|month|year|person|user|mile|square \w+))\b`)
	day = regexp.MustCompile(`(\b\d\d? )?\b(` + months + `)( \d\d?,)? $`)
)

// key returns the amount as an answer: with its rate, or with its day and month.
func (f fact) key() string {
	key := f.whole.Of(f.text)
	if f.measure == year {
		return day.FindString(f.text[:f.whole.Start]) + key
	}
	return key + per.FindString(f.text[f.whole.End:])
}
