// Package facts writes a set of triples out as a passage, so that the stages made for pages can
// ask about it. Generation and training both go through it, and the shipped adapters were fitted
// to what it writes: changing that means retraining.
package facts

import (
	"cmp"
	"math"
	"regexp"
	"strings"

	"github.com/protege-qg/protege/document"
	"github.com/protege-qg/protege/generate"
	"github.com/protege-qg/protege/internal/prose"
	"github.com/protege-qg/protege/prompts"
	"github.com/protege-qg/protege/triples"
)

const (
	heading  = "Facts from a table or a knowledge graph"
	nameless = "something"

	// The start of a long value is enough to tell what to ask.
	maxShown = 160
)

// A Text is facts written out, a sentence a line, as in "For Kelo K2, price: $49."
type Text struct {
	Text   string
	Answer document.Span // where it first has the answers
}

// Quote returns all of a checked set, as its pairs quote it.
func Quote(set triples.Set) Text { return write(set, math.MaxInt) }

// Generator returns g or, for the dual encoder, the search that gives candidates for the top k.
func Generator(g generate.Generator, k int) generate.Generator {
	const fewest, most, penalty = 3, 48, 2
	if model, ok := g.(*generate.Model); ok {
		return model.Diverse(max(fewest, 2*min(k, most/2)), penalty)
	}
	return g
}

// Input returns what the generator reads for a checked set. Its one prompt is the answer.
func Input(set triples.Set) generate.Input {
	shown := write(set, maxShown)
	passage := document.Passage{Source: set.Source, Heading: heading, Text: shown.Text}
	start := 0
	for line := range strings.Lines(shown.Text) {
		passage.Sentences = append(passage.Sentences, document.Span{Start: start, End: start + len(strings.TrimSuffix(line, "\n"))})
		start += len(line)
	}
	return generate.Input{Passage: passage, Prompts: []prompts.Prompt{{Answer: shown.Answer}}}
}

// A statement is a fact, or all those that have answers for one subject and predicate.
type statement struct {
	subject, predicate string
	objects            []string
	answers            bool
}

func statements(set triples.Set, answers prose.Set) (list []statement) {
	lists, listed := map[[2]string]int{}, map[triples.Triple]bool{}
	for _, t := range set.Triples {
		key, answer := [2]string{t.Subject, t.Predicate}, answers[prose.Fold(t.Object)]
		// A fact that is given twice is a hop that is taken twice.
		if i, ok := lists[key]; ok && answer && !listed[t] {
			list[i].objects = append(list[i].objects, t.Object)
		} else {
			if answer && !ok {
				lists[key] = len(list)
			}
			list = append(list, statement{t.Subject, t.Predicate, []string{t.Object}, answer})
		}
		listed[t] = true
	}
	return list
}

func write(set triples.Set, limit int) Text {
	var text strings.Builder
	put := func(before, part string) document.Span {
		text.WriteString(before)
		start := text.Len()
		text.WriteString(cut(cmp.Or(prose.Squeeze(part), nameless), limit))
		return document.Span{Start: start, End: text.Len()}
	}
	var asSubject, asObject document.Span
	answers := answersOf(set)
	for _, s := range statements(set, answers) {
		if subject := put("For ", s.subject); answers[prose.Fold(s.subject)] {
			asSubject = cmp.Or(asSubject, subject)
		}
		put(", ", spaced(s.predicate))
		object := put(": ", strings.Join(s.objects, ", "))
		if s.answers {
			asObject = cmp.Or(asObject, object)
		}
		if !prose.Finished(object.Of(text.String())) {
			text.WriteByte('.')
		}
		text.WriteByte('\n')
	}
	return Text{strings.TrimSuffix(text.String(), "\n"), cmp.Or(asObject, asSubject)}
}

func answersOf(set triples.Set) prose.Set {
	answers := prose.Set{}
	for _, answer := range set.Answers {
		answers[prose.Fold(answer)] = true
	}
	return answers
}

// cut shortens text to a limit in bytes, between words if it can.
func cut(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	if space := strings.LastIndexByte(text[:limit+1], ' '); space > 0 {
		return text[:space]
	}
	return strings.ToValidUTF8(text[:limit], "")
}

var (
	camelCase = regexp.MustCompile(`^(\p{Ll}{2,}|\p{Lu}\p{Ll}{2,})(\p{Lu}\p{Ll}+)+$`) // but not "mAh" or "WiFi"
	hump      = regexp.MustCompile(`\B\p{Lu}\p{Ll}+`)
)

// spaced returns a predicate that is spelled as in a program, "noise_db" or "startDate", as words.
func spaced(predicate string) string {
	predicate = strings.TrimRight(strings.ReplaceAll(predicate, "_", " "), ": ")
	if !camelCase.MatchString(predicate) {
		return predicate
	}
	return hump.ReplaceAllStringFunc(predicate, func(word string) string { return " " + strings.ToLower(word) })
}
