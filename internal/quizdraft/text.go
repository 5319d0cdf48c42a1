package quizdraft

import (
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/protege-qg/protege/internal/prose"
	"github.com/protege-qg/protege/internal/words"
)

var link = regexp.MustCompile(`^(?:(?:However|Also|Additionally|In addition|Furthermore|Moreover|Plus|In fact|Of course|Finally|Lastly|That said|Remember|Overall|` +
	`Fortunately|Unfortunately|Luckily|Meanwhile|Similarly|Likewise|So|Yes|No|What['’]s more|In (?:short|summary|conclusion|essence|general)|Ultimately|Alternatively|` +
	`Therefore|Thus|As a result|On the other hand|(?:In|By) contrast|Still|Now|Well|Next|First|Second|Third),|(?:Absolutely|Yes|No)[!.]|And|But|Yet|(?:Pro )?(?i:note|tip|important|warning|summary):) +`)

// unlinked returns text without the word that ties it to what went before.
func unlinked(text string) string {
	if tie := link.FindString(text); tie != "" {
		return capitalized(text[len(tie):])
	}
	return text
}

// capitalized gives text a capital, unless it opens with a word such as "iPad".
func capitalized(text string) string {
	if first, _, _ := strings.Cut(text, " "); first != "" && first[0] < utf8.RuneSelf && first == strings.ToLower(first) {
		return strings.ToUpper(text[:1]) + text[1:]
	}
	return text
}

func stems(text string) prose.Set {
	set := prose.Set{}
	for _, stem := range words.Content(text) {
		set[stem] = true
	}
	return set
}

// share returns the share of the content words of part that are in text, or 1 if it has none.
func share(part, text string) float64 {
	wanted, found := stems(part), 0
	for stem := range stems(text) {
		if wanted[stem] {
			found++
		}
	}
	if len(wanted) == 0 {
		return 1
	}
	return float64(found) / float64(len(wanted))
}

// firstWords returns the first n words of text, in lower case.
func firstWords(text string, n int) string {
	split := strings.Fields(strings.ToLower(text))
	return strings.Join(split[:min(n, len(split))], " ")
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

func balanced(text string) bool {
	count := func(mark string) int { return strings.Count(text, mark) }
	return count("(") == count(")") && count("“") == count("”") && count(`"`)%2 == 0
}

func length(text string) int { return len(strings.Fields(text)) }

func anyOf(list string) *regexp.Regexp { return regexp.MustCompile(`(?i)\b(` + list + `)\b`) }

var (
	denial = anyOf(`not|no|never|cannot|without|avoid|except|unless|myths?|mistakes?|\w+n['’]ts?`)
	hedge  = anyOf(`may|might|could|some|sometimes|many|often|even|perhaps`)
)
