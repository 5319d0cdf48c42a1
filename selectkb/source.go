package selectkb

import (
	"slices"
	"strings"
	"unicode"

	"github.com/protege-qg/protege/document"
	"github.com/protege-qg/protege/internal/prose"
	"github.com/protege-qg/protege/internal/repeat"
	"github.com/protege-qg/protege/internal/words"
)

// A source is what a question was written from, and so all that it may name.
type source struct {
	document.Passage
	text string // title, heading and passage

	// These hold keys.
	names          prose.Set // all that a question may use
	heading        prose.Set
	proper, common prose.Set          // written with a capital or digit, and without
	frames         map[[3]string]bool // each name between its neighbours
}

func newSource(p document.Passage) *source {
	text := p.Title + " .\n" + p.Heading + " .\n" + p.Text
	all := words.Split(text)
	s := &source{
		Passage: p, text: text, names: keysOf(all), heading: keysOf(words.Split(p.Heading)),
		proper: prose.Set{}, common: prose.Set{}, frames: map[[3]string]bool{},
	}
	s.names["ok"] = true // no name, for all its capitals
	for i, w := range all {
		if !isName(w) {
			s.common[repeat.Key(w.Text)] = true
			continue
		}
		at := slotAt(all, i)
		s.proper[at.key], s.frames[[3]string{at.before, at.key, at.after}] = true, true
		if i+1 < len(all) && hasDigit(w.Text) != hasDigit(all[i+1].Text) { // "8 GB" may be written "8GB"
			s.names[repeat.Key(w.Text+all[i+1].Text)] = true
		}
	}
	return s
}

func (s *source) is(p document.Passage) bool {
	return s.Text == p.Text && s.Title == p.Title && s.Heading == p.Heading && s.Offset == p.Offset
}

// says reports whether the source has phrase at the start of a word.
func (s *source) says(phrase string) bool {
	return strings.HasPrefix(s.text, phrase) || strings.Contains(s.text, " "+phrase) || strings.Contains(s.text, "\n"+phrase)
}

// isName reports whether w is a name or a number, unless it opens a sentence.
func isName(w words.Word) bool {
	return strings.ContainsFunc(w.Text, func(r rune) bool { return unicode.IsUpper(r) || unicode.IsDigit(r) }) && !words.Stop(w.Text)
}

func hasDigit(word string) bool { return strings.ContainsFunc(word, unicode.IsDigit) }

// spelledOut numbers count as names. Smaller ones are everyday words.
var spelledOut = prose.SetOf("three four five six seven eight nine ten eleven twelve")

// parts splits a compound, such as "K2-compatible", "10-20" or "kelo.com", into the words that
// it joins. It leaves a model number whole: i7 and 12700K are no parts of i7-12700K.
func parts(word string) []string {
	all := strings.FieldsFunc(word, func(r rune) bool {
		return strings.ContainsRune("-‐‑/", r) || strings.ContainsRune("._&", r) && !hasDigit(word)
	})
	coded := slices.DeleteFunc(slices.Clone(all), func(part string) bool {
		return len(part) > 2 && !hasDigit(part) && part[1:] == strings.ToLower(part[1:]) || words.Stop(part)
	})
	if len(coded) < 2 || !hasDigit(word) || !strings.ContainsFunc(strings.Join(coded, ""), unicode.IsLetter) {
		return all
	}
	return []string{strings.Join(coded, "-")}
}

// lacks reports whether a question has a name or number that the source does not.
func (s *source) lacks(question []words.Word) bool {
	titled := repeat.TitleCase(question)
	unknown := func(word string) bool {
		if titled {
			word = strings.ToLower(word)
		}
		return !s.names[repeat.Key(word)] && (isName(words.Word{Text: word}) || spelledOut[word])
	}
	for i, w := range question {
		joined := func(j int) bool {
			return j > 0 && j < len(question) && s.names[repeat.Key(question[j-1].Text+question[j].Text)]
		}
		opens := i == 0 && !hasDigit(w.Text)
		if !opens && unknown(w.Text) && slices.ContainsFunc(parts(w.Text), unknown) && !joined(i) && !joined(i+1) {
			return true
		}
	}
	return false
}

// mangles reports whether a question has a word of the source less the characters that a
// generator's vocabulary may lack: "koda" for "Škoda", "MAXn" for "MAX{n}".
func (s *source) mangles(question string) bool {
	trim := func(field string) string { return strings.Trim(field, `.,;:!?"'()“”‘’`) }
	for whole := range strings.FieldsSeq(s.text) {
		if whole = trim(whole); !strings.ContainsFunc(whole, fragile) {
			continue
		}
		for field := range strings.FieldsSeq(question) {
			if field = trim(field); len(field) > 2 && field != whole && lost(whole, field) && !s.names[repeat.Key(field)] && !words.Stop(field) && !s.says(field+" ") {
				return true
			}
		}
	}
	return false
}

func fragile(r rune) bool {
	return r > unicode.MaxASCII && unicode.IsLetter(r) || strings.ContainsRune(`{}~<^\`, r)
}

// lost reports whether rest is whole with nothing but fragile characters taken out.
func lost(whole, rest string) bool {
	for _, r := range whole {
		var ok bool
		if rest, ok = strings.CutPrefix(rest, string(r)); !ok && !fragile(r) {
			return false
		}
	}
	return rest == ""
}

// leadIn returns what introduces c's quote if that is in a list: the line before the list,
// or else the heading.
func (s *source) leadIn(c Candidate) string {
	start := c.Start - s.Offset
	if start < 0 || start > len(s.Text) {
		return s.Heading
	}
	lines := strings.Split(s.Text[:start], "\n")
	for _, line := range slices.Backward(lines[:len(lines)-1]) {
		if prose.LeadIn(line) {
			return line
		}
		if !prose.Item(line) && strings.TrimSpace(line) != "" {
			break
		}
	}
	return s.Heading
}
