// Package wording finds other ways to ask a question, checks that they keep its meaning, and
// chooses those that differ most.
//
// The generator reads the question as a passage, and each prompt asks for one form of wording, so
// one pass of the encoder gives all the candidates. The shipped adapters were fitted to these
// passages and prompts: changing them means retraining.
package wording

import (
	"slices"
	"strings"

	"github.com/protege-qg/protege/document"
	"github.com/protege-qg/protege/generate"
	"github.com/protege-qg/protege/internal/prose"
	"github.com/protege-qg/protege/internal/words"
	"github.com/protege-qg/protege/prompts"
)

const heading = "Ask this same question in other words"

// A form says how a wording departs from its question, in three ways that suit any question.
const (
	sameStart, newStart, phraseFirst = "same start", "new start", "phrase first"
	sameTerms, synonyms              = "same terms", "synonyms"
	shorter, longer                  = "short", "long"
)

var questionWords = prose.SetOf("what which who whom whose when where why how " +
	"am is are was were do does did can could will would shall should may might must has have had")

// Passage returns what the generator reads for a question.
func Passage(question string) document.Passage {
	text := prose.Squeeze(question)
	return document.Passage{Heading: heading, Text: text, Sentences: []document.Span{{End: len(text)}}}
}

// Generator returns g or, for the dual encoder, the search that writes several wordings a form.
func Generator(g generate.Generator) generate.Generator {
	const groups, penalty = 3, 1
	if model, ok := g.(*generate.Model); ok {
		return model.Diverse(groups, penalty)
	}
	return g
}

// Prompts returns a prompt for every form that keeps the terms. Training sets the others apart,
// but asked for synonyms the generator seldom keeps the meaning.
func Prompts() (list []prompts.Prompt) {
	for _, start := range []string{newStart, sameStart, phraseFirst} {
		for _, length := range []string{shorter, longer} {
			list = append(list, prompts.Prompt{Text: form(start, sameTerms, length)})
		}
	}
	return list
}

// Form returns the text of the prompt that asks for this wording of a question.
func Form(question, wording string) string {
	start, terms, length := phraseFirst, sameTerms, shorter
	if first := firstWord(wording); first == firstWord(question) {
		start = sameStart
	} else if questionWords[first] {
		start = newStart
	}
	kept := words.Content(wording)
	if replaced := slices.DeleteFunc(words.Content(question), func(stem string) bool { return slices.Contains(kept, stem) }); len(replaced) > 1 {
		terms = synonyms
	}
	if len(words.Split(wording)) > len(words.Split(question))+1 {
		length = longer
	}
	return form(start, terms, length)
}

func form(start, terms, length string) string { return start + ", " + terms + ", " + length }

func firstWord(text string) string {
	all := words.Split(strings.ToLower(text))
	if len(all) == 0 {
		return ""
	}
	word, _, _ := strings.Cut(strings.ReplaceAll(all[0].Text, "’", "'"), "'")
	return word
}
