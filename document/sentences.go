package document

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/protege-qg/protege/internal/prose"
	"github.com/protege-qg/protege/internal/words"
)

// Sentences returns the sentences of text in order; only white space lies between them.
// An item of a list starts a sentence and keeps its bullet or number. A line break ends
// a sentence unless the line was wrapped to fit the page.
func Sentences(text string) []Span {
	var sentences []Span
	for lines := splitLines(text); len(lines) > 0; {
		n := slices.IndexFunc(lines, Span.Empty)
		if n < 0 {
			n = len(lines)
		}
		for _, line := range unwrap(text, lines[:n]) {
			sentences = append(sentences, splitSentences(text, line)...)
		}
		lines = lines[min(n+1, len(lines)):]
	}
	return sentences
}

// splitSentences splits one unwrapped line.
func splitSentences(text string, line Span) []Span {
	var (
		sentences []Span
		s         splitter
		starts    []int
	)
	end := line.Start
	for token := range strings.FieldsSeq(line.Of(text)) {
		start := end + strings.Index(text[end:], token)
		s.tokens, starts, end = append(s.tokens, token), append(starts, start), start+len(token)
	}
	for i, token := range s.tokens {
		if i == len(s.tokens)-1 || s.endsAt(i) {
			sentences = append(sentences, Span{starts[s.first], starts[i] + len(token)})
			s.first = i + 1
		}
	}
	return sentences
}

// A splitter walks the tokens that white space separates. Each decision looks at a
// bounded number of them, which keeps the time linear.
type splitter struct {
	tokens   []string
	first    int    // the first token of the current sentence
	nextItem string // the number that would continue a list within the line, such as "2.)"
}

func (s *splitter) token(i int) string {
	if i < 0 || i >= len(s.tokens) {
		return ""
	}
	return s.tokens[i]
}

var footnote = regexp.MustCompile(`(\[\w{1,3}\])+$`)

// endsAt reports whether a sentence ends with token i.
func (s *splitter) endsAt(i int) bool {
	if s.numbersItem(i) {
		return false
	}
	if s.startsItem(i + 1) {
		return true
	}
	token := s.token(i)
	if strings.HasSuffix(token, "]") {
		token = footnote.ReplaceAllString(token, "")
	}
	if !prose.Finished(token) {
		return false
	}
	bare, next := prose.Unclosed(token), strings.TrimLeft(s.token(i+1), "\"'“‘([*_")
	switch {
	case prose.Unclosed(s.token(i+1)) == ".":
		// In "done. . . . Then", the ellipsis opens the next sentence.
		return bare != "." && s.dotsBefore(i+4) == 3 && prose.Capitalized(s.token(i+4))
	case bare == ".":
		return s.dotsBefore(i+1) != 3 && !prose.Lower(next)
	case strings.HasSuffix(bare, "..") || strings.HasSuffix(bare, "…"):
		return bare == token && prose.Capitalized(next) && next != "I"
	case bare != token || !strings.HasSuffix(bare, "."):
		return !plainLower(next)
	}
	return s.fullStop(i, strings.TrimLeft(strings.TrimSuffix(bare, "."), "\"'“‘(["), next)
}

// dotsBefore counts the lone dots, up to four, that come just before token i.
func (s *splitter) dotsBefore(i int) int {
	n := 0
	for n < 4 && s.token(i-1-n) == "." {
		n++
	}
	return n
}

// numbersItem reports whether token i is the bullet or number that opens the sentence.
func (s *splitter) numbersItem(i int) bool {
	opens := i == s.first || i == s.first+1 && (s.token(i-1) == "Step" || prose.Bullet(s.token(i-1)+" ") != "")
	if !opens {
		return false
	}
	token := s.token(i) + " "
	token = token[len(prose.Bullet(token)):]
	if prose.Number(token) != "" {
		s.nextItem = successor(strings.TrimSpace(token))
	}
	return prose.Unmarked(token) == ""
}

// startsItem reports whether token i opens an item in the middle of a line.
func (s *splitter) startsItem(i int) bool {
	token := s.token(i)
	switch {
	case strings.HasPrefix(token, "•"), strings.HasPrefix(token, "⁃"):
		return prose.Bullet(s.token(0)+" ") != "" || prose.LeadIn(s.token(i-1))
	case token == s.nextItem:
		return prose.Capitalized(s.token(i+1)) && !words.Stop(s.token(i-1))
	case token == "1." && prose.LeadIn(s.token(i-1)):
		return slices.Contains(s.tokens[i:min(i+80, len(s.tokens))], "2.")
	}
	return false
}

// successor turns "1.)" into "2.)" and "(a)" into "(b)".
func successor(number string) string {
	count := strings.Trim(number, "().")
	if n, err := strconv.Atoi(count); err == nil {
		return strings.Replace(number, count, strconv.Itoa(n+1), 1)
	}
	return strings.Replace(number, count, string(rune(count[0]+1)), 1)
}

var (
	// Abbreviations that come before something, and so end no sentence.
	prefixes = prose.SetOf("Mr Mrs Ms Dr Prof Mt Rev Sen Rep Gov Capt Lt Sgt e.g E.g i.e I.e eg ie vs Vs v cf viz approx Approx incl excl esp")
	// Abbreviations that come before a number.
	counters = prose.SetOf("no nos n° p pp fig figs vol ch sec art eq ext apt ste rs tel ver est ca c max min avg " +
		"jan feb mar apr jun jul aug sep sept oct nov dec")
	// Abbreviations that come after a number.
	units = prose.SetOf("in ft yd mi oz lb lbs fl sq cu gal qt pt tsp tbsp hr hrs min mins sec mo yr yrs")
	// Abbreviations that may stand anywhere.
	abbreviations = prose.SetOf("co corp inc ltd bros jr sr st ave blvd rd dept univ assn govt al ph.d misc")
	dotted        = regexp.MustCompile(`(^|-)(\pL\.)+\pL$`) // U.S, non-U.S, a.m

	openers      = prose.SetOf("However Meanwhile Next Finally Please Today Yet Mr Mrs Ms Dr")
	prepositions = prose.SetOf("At By In On From After Before Until")
)

// fullStop reports whether the dot after word, which is token i, ends the sentence.
func (s *splitter) fullStop(i int, word, next string) bool {
	lower, before := strings.ToLower(word), s.token(i-1)
	tail := lower[strings.LastIndexAny(lower, "./-")+1:] // of "cu.ft" or "Mon.-Fri"
	initial := len(word) == 1 && prose.Capitalized(word) && (i == s.first || prose.Capitalized(before) || words.Stop(before))
	switch {
	case prefixes[word], counters[lower] && startsWithDigit(strings.TrimPrefix(next, "$")):
		return false
	case initial, abbreviations[lower], dotted.MatchString(word), units[tail] && (startsWithDigit(before) || units[strings.TrimSuffix(before, ".")]):
		onlyPhrase := i-s.first < 3 && prepositions[s.token(s.first)] // "At 5 a.m."
		return opensSentence(next) && !onlyPhrase
	case plainLower(next): // a short word may be an abbreviation that is not listed
		return len(tail) > 4 || lower != "etc" && prose.Lower(s.token(0)) && prose.Lower(s.token(s.first))
	}
	return true
}

// opensSentence reports whether token would have no capital in the middle of a sentence.
func opensSentence(token string) bool {
	word := strings.TrimRight(token, ".,:")
	initial := len(word) == 1 && word != token
	return prose.Capitalized(word) && !initial && (words.Stop(word) || openers[word])
}

// plainLower reports whether token starts with a small letter and is not a name like iPhone.
func plainLower(token string) bool {
	return prose.Lower(token) && !strings.ContainsFunc(token, unicode.IsUpper)
}

func startsWithDigit(token string) bool {
	return strings.IndexFunc(strings.TrimPrefix(token, "("), unicode.IsNumber) == 0
}
