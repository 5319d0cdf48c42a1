package selectkb

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/protege-qg/protege/document"
	"github.com/protege-qg/protege/internal/caveat"
	"github.com/protege-qg/protege/internal/prose"
	"github.com/protege-qg/protege/internal/words"
)

// Screen drops the candidates that are plainly faulty, whatever wrote them, and keeps the
// order of the rest. It needs no model. Run it before a [Selector]. Where an exception follows
// a quote ("This does not apply to sale items."), it lengthens the quote to take that in.
//
// A question may use the names and numbers of its passage, title and heading; for a
// candidate with no Passage, those of its Answer.
func Screen(candidates []Candidate) (kept []Candidate, dropped []Dropped) {
	var known *source
	for _, c := range candidates {
		if p := passageOf(c); known == nil || !known.is(p) {
			known = newSource(p)
		}
		if reason := fault(c, known); reason != "" {
			dropped = append(dropped, Dropped{c.Pair, reason})
		} else {
			kept = append(kept, withCaveats(c, known.Passage))
		}
	}
	return kept, dropped
}

func withCaveats(c Candidate, p document.Passage) Candidate {
	span := document.Span{Start: c.Start, End: c.End}.Shift(-p.Offset)
	if span.Start >= 0 && !span.Empty() && span.End <= len(p.Text) && span.Of(p.Text) == c.Answer {
		span = caveat.Extend(p, span)
		c.Answer, c.End = span.Of(p.Text), p.Offset+span.End
	}
	return c
}

func passageOf(c Candidate) document.Passage {
	if c.Passage != nil {
		return *c.Passage
	}
	return document.Passage{Title: c.Title, Heading: c.Heading, Text: c.Answer, Offset: c.Start}
}

// fault returns the first thing that is wrong with c, or "".
func fault(c Candidate, known *source) Reason {
	question := words.Split(c.Question)
	switch {
	case len(question) == 0:
		return Empty
	case c.Unfinished:
		return Unfinished
	case hasControl(c.Question) || known.mangles(c.Question):
		return Garbled
	case stutters(question, known):
		return Stutter
	case !asks(c.Question):
		return Statement
	case known.lacks(question):
		return Invented
	case answersNothing(c.Answer, known.Heading):
		return NoAnswer
	case c.Authored: // the rest are a generator's faults
		return ""
	case dependent(c.Question, question):
		return Dependent
	case inverts(question, c.Answer, known.leadIn(c)), crossesBound(c.Question, c.Answer):
		return Inverted
	case known.confuses(question, words.Split(c.Answer)), mixesTimes(c.Question, c.Answer):
		return WrongSubject
	}
	return ""
}

var controlToken = regexp.MustCompile(`(?i)<\s*(/?s|unk|pad|extra_id_\d+|\|\w+\|)\s*>|\[(unk|cls|sep|pad|mask)\]`)

func hasControl(question string) bool {
	return controlToken.MatchString(question) || strings.ContainsFunc(question, func(r rune) bool {
		return r == unicode.ReplacementChar || unicode.IsControl(r) && !unicode.IsSpace(r)
	})
}

// contrasting words are what a sound question has when it says a phrase twice.
var contrasting = prose.SetOf("and or vs versus than from between to as")

// stutters reports whether a question says a word twice running, or a phrase twice over,
// where its source does not.
func stutters(question []words.Word, known *source) bool {
	seen := map[[2]string]int{}
	for i := 1; i < len(question); i++ {
		a, b := question[i-1].Text, question[i].Text
		if strings.EqualFold(a, b) && question[i].Start == question[i-1].End+1 && !known.says(a+" "+b) {
			return true
		}
		if words.Stop(a) || words.Stop(b) {
			continue
		}
		phrase := [2]string{words.Stem(a), words.Stem(b)}
		if first, ok := seen[phrase]; ok && !slices.ContainsFunc(question[first:i], among(contrasting)) {
			return true
		}
		seen[phrase] = i
	}
	return false
}

func among(set prose.Set) func(words.Word) bool {
	return func(w words.Word) bool { return set[strings.ToLower(w.Text)] }
}

var interrogative = regexp.MustCompile(`(?i)\b(what|which|who|whom|whose|when|where|why|how)\b|` +
	`(^|[,;:.–—-] +)\W*((so|and|but) )?(am|is|are|was|were|do|does|did|can|cannot|could|will|won|would|shall|should|may|might|must|has|have|had|need|any)(n?['’]t)?\b`)

// asks reports whether text has the form of a question, and not only its mark.
func asks(text string) bool {
	return strings.HasSuffix(prose.Unclosed(text), "?") && interrogative.MatchString(text)
}

// answersNothing reports whether a quote is empty, or only asks, introduces or repeats its heading.
func answersNothing(quote, heading string) bool {
	if len(words.Split(quote)) == 0 || prose.Squeeze(quote) == heading && !prose.Finished(quote) {
		return true
	}
	sentences := document.Sentences(quote)
	if prose.LeadIn(quote) && len(sentences) > 0 {
		sentences = sentences[:len(sentences)-1]
	}
	return !slices.ContainsFunc(sentences, func(s document.Span) bool { return !strings.HasSuffix(s.Of(quote), "?") })
}

var (
	aboutThePage = regexp.MustCompile(`(?i)\b(the|this) (author|writer|narrator|passage|paragraph|excerpt)(['’]s)?( (say|suggest|recommend|think|mention|use|like|want|feel|mean)|\?)|` +
		`\b(in|to|of|does|is) th(is|e) (article|passage|paragraph|excerpt)\b( about)?[?,]|\bthis (article|post|blog|guide|page|section|chapter|passage|example|tutorial|list|study)\b|` +
		`\b(step|figure|table|tip|example) #?\d+ ?\?|\bthe (following|above|former|latter|next step)\?|\b(mentioned|described|listed|shown) (above|below|here)\b`)
	pronouns = prose.SetOf("it its it's it’s they their them he his him she her this these those")
	// measures follow "how", and name no subject.
	measures = prose.SetOf("long often big far fast soon heavy large old well")
	// After these, "it" stands for what follows: "Is it safe to swim?"
	postponing = prose.SetOf("to that if when for worth whether")
)

// dependent reports whether a question cannot be understood with its passage out of sight.
func dependent(text string, question []words.Word) bool {
	if aboutThePage.MatchString(text) {
		return true
	}
	subject := slices.IndexFunc(question, func(w words.Word) bool { return !words.Stop(w.Text) && !among(measures)(w) })
	pronoun := slices.IndexFunc(question, among(pronouns))
	if subject < 0 {
		return !slices.ContainsFunc(question, among(prose.SetOf("you we your our")))
	}
	if pronoun < 0 || pronoun > subject || !words.Stop(question[pronoun].Text) {
		return false
	}
	rest := question[pronoun+1:]
	if word := strings.ToLower(question[pronoun].Text); word == "this" || word == "these" || word == "those" {
		return len(rest) < 2 // "this speaker" will do on a product's page
	}
	return !slices.ContainsFunc(rest, isName) && !slices.ContainsFunc(rest[:max(0, len(rest)-1)], among(postponing))
}
