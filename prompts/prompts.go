// Package prompts decides what in a passage to ask about.
package prompts

import (
	"context"

	"github.com/protege-qg/protege/document"
)

// A Prompt steers the generator towards one question. Spans lie within the passage's Text.
type Prompt struct {
	// Text is free text to ask about, such as keywords or a name. If it is empty the
	// generator is steered by Answer, and if that is empty too, by the passage alone.
	Text string
	// Answer is the span that the question should ask for. If it is empty, an answer
	// is chosen for the question.
	Answer document.Span
	// Short is the phrase within Answer that answers most briefly, if one is known.
	Short document.Span
	// Score is the probability that Answer is worth asking about, or 0 if unknown.
	Score float64
	// From names the prompter, and is handed on to the pair.
	From string
}

// A Prompter proposes prompts for a passage. It may be called from several goroutines at once.
type Prompter interface {
	Prompts(ctx context.Context, passage document.Passage) ([]Prompt, error)
}

// Func adapts a function to a [Prompter].
type Func func(ctx context.Context, passage document.Passage) ([]Prompt, error)

// Prompts calls f.
func (f Func) Prompts(ctx context.Context, passage document.Passage) ([]Prompt, error) {
	return f(ctx, passage)
}
