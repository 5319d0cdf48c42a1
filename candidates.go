package protege

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/protege-qg/protege/document"
	"github.com/protege-qg/protege/generate"
	"github.com/protege-qg/protege/internal/words"
	"github.com/protege-qg/protege/kb"
	"github.com/protege-qg/protege/prompts"
	"github.com/protege-qg/protege/selectkb"
)

// byPage stands as the prompter and the model of a question that the page itself asks.
const byPage = "page"

// checkSpans refuses prompts that could not be quoted.
func checkSpans(in generate.Input) error {
	text := in.Passage.Text
	isBoundary := func(i int) bool { return i == len(text) || i >= 0 && i < len(text) && utf8.RuneStart(text[i]) }
	for _, prompt := range in.Prompts {
		for _, span := range []document.Span{prompt.Answer, prompt.Short} {
			if span.Start > span.End || !isBoundary(span.Start) || !isBoundary(span.End) {
				return fmt.Errorf("the Prompter gave the span [%d, %d) in a passage of %d bytes; count bytes of whole characters from the start of Passage.Text",
					span.Start, span.End, len(text))
			}
		}
	}
	return nil
}

// questionsFor runs g, and refuses a result that does not have one list for each input.
func questionsFor(ctx context.Context, g Generator, inputs []generate.Input) ([][]generate.Question, error) {
	questions, err := g.Generate(ctx, inputs)
	if err == nil && len(questions) != len(inputs) {
		return nil, fmt.Errorf("the Generator returned %d lists of questions for %d inputs; return one for each, even if empty", len(questions), len(inputs))
	}
	return questions, err
}

// candidates pairs each generated question with its answer, after any that the page asks itself.
func candidates(inputs []generate.Input, questions [][]generate.Question) (list []selectkb.Candidate, err error) {
	for i := range inputs {
		in := &inputs[i]
		if question, answer, ok := in.Passage.Asked(); ok {
			own := candidate(&in.Passage, prompts.Prompt{Answer: answer, From: byPage}, generate.Question{Text: question, Model: byPage})
			own.Authored = true
			list = append(list, own)
		}
		for _, q := range questions[i] {
			if q.Prompt < 0 || q.Prompt >= len(in.Prompts) {
				return nil, fmt.Errorf("the Generator answered prompt %d of a passage that has %d; Question.Prompt is an index into Input.Prompts", q.Prompt, len(in.Prompts))
			}
			list = append(list, candidate(&in.Passage, in.Prompts[q.Prompt], q))
		}
	}
	return list, nil
}

func candidate(passage *document.Passage, prompt prompts.Prompt, q generate.Question) selectkb.Candidate {
	answer := prompt.Answer
	if answer.Empty() {
		answer = selectkb.Answer(q.Text, *passage)
	}
	pair := kb.Pair{
		Question: strings.TrimSpace(q.Text), Answer: answer.Of(passage.Text),
		Start: passage.Offset + answer.Start, End: passage.Offset + answer.End,
		Source: passage.Source, Title: passage.Title, Heading: passage.Heading, Meta: maps.Clone(passage.Meta),
		Model: q.Model, Prompter: prompt.From,
	}
	short := prompt.Short
	if !short.Empty() && short.Start >= answer.Start && short.End <= answer.End && !givesAway(q.Text, short.Of(passage.Text)) {
		pair.Short = &kb.Phrase{Text: short.Of(passage.Text), Start: passage.Offset + short.Start, End: passage.Offset + short.End}
	}
	return selectkb.Candidate{Pair: pair, Passage: passage, LogProb: q.LogProb, Confidence: q.Confidence, PromptScore: prompt.Score, Unfinished: q.Unfinished}
}

// givesAway reports whether a question has all the words of a phrase, which then is not what it asks for.
func givesAway(question, phrase string) bool {
	asked := words.Content(question)
	return !slices.ContainsFunc(words.Content(phrase), func(stem string) bool { return !slices.Contains(asked, stem) })
}
