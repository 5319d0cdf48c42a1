package main

import (
	"math/rand/v2"
	"slices"
	"strings"
	"unicode"

	"github.com/protege-qg/protege/internal/dataset"
	"github.com/protege-qg/protege/internal/words"
	"github.com/protege-qg/protege/prompts"
)

// shares says how often each kind of input is drawn. Questions that draw none of the
// three prompts are prompted by their answer's span.
type shares struct {
	Keywords float64 `json:"keywords"` // of questions: prompted by their answer's best keyword
	Entities float64 `json:"entities"` // of questions: prompted by a name in them
	NoPrompt float64 `json:"noPrompt"` // of questions: not prompted
	Untitled float64 `json:"untitled"` // of passages: shown without their title
}

func (s shares) valid() bool {
	return min(s.Keywords, s.Entities, s.NoPrompt, s.Untitled) >= 0 && s.Keywords+s.Entities+s.NoPrompt <= 1
}

// oracle draws a prompt for qa. These are the paper's ORACLE prompts, made from the reference.
func (s shares) oracle(random *rand.Rand, qa dataset.QA) prompts.Prompt {
	prompt := prompts.Prompt{Answer: qa.Answers[0].Span}
	switch draw := random.Float64(); {
	case qa.Prompt != "":
		prompt.Text = qa.Prompt
	case draw < s.NoPrompt:
		return prompts.Prompt{}
	case draw < s.NoPrompt+s.Entities:
		prompt.Text = entity(qa)
	case draw < s.NoPrompt+s.Entities+s.Keywords:
		if keywords := prompts.RAKE(qa.Answers[0].Text); len(keywords) > 0 {
			prompt.Text = keywords[0].Text
		}
	}
	return prompt
}

// entity stands in for a user's dictionary: it returns the longest run of the question's
// content words that the answer also has, or "".
func entity(qa dataset.QA) string {
	answer := words.Content(qa.Answers[0].Text)
	longest, start := "", -1
	for _, w := range words.Split(qa.Question) {
		if words.Stop(w.Text) || !slices.Contains(answer, words.Stem(w.Text)) {
			start = -1
			continue
		}
		if start < 0 {
			start = w.Start
		}
		if w.End-start > len(longest) {
			longest = qa.Question[start:w.End]
		}
	}
	return longest
}

// untitle sometimes returns p without its title, and most often without its heading too.
// Questions that name what is then gone are left out: they would teach the model to invent.
func (s shares) untitle(random *rand.Rand, p dataset.Passage) dataset.Passage {
	const keepHeading = 0.3
	if random.Float64() >= s.Untitled {
		return p
	}
	bare := p
	bare.Title = ""
	if random.Float64() >= keepHeading {
		bare.Heading = ""
	}
	shown := words.Content(bare.Heading + "\n" + bare.Text)
	bare.QAs = slices.DeleteFunc(slices.Clone(p.QAs), func(qa dataset.QA) bool {
		return slices.ContainsFunc(words.Split(qa.Question), func(w words.Word) bool {
			return isName(w) && !slices.Contains(shown, words.Stem(w.Text))
		})
	})
	if len(bare.QAs) == 0 {
		return p
	}
	return bare
}

func isName(w words.Word) bool {
	marked := strings.ContainsFunc(w.Text, func(r rune) bool { return unicode.IsUpper(r) || unicode.IsDigit(r) })
	return marked && w.Start > 0 && !words.Stop(w.Text)
}
