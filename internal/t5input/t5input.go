// Package t5input turns a passage and its prompts into the dual encoder's input.
// Generation and training both go through it, so the two cannot drift apart.
// The shipped adapters were fitted to these templates: changing one means retraining.
package t5input

import (
	"fmt"
	"regexp"
	"sort"

	"github.com/protege-qg/protege/document"
	"github.com/protege-qg/protege/internal/unigram"
	"github.com/protege-qg/protege/prompts"
)

const (
	contextTemplate = "Generate a question about this page. Title: %s. Section: %s. Text: "
	promptPrefix    = "Ask about: "

	// maxLabelTokens keeps a long title or heading from swamping the passage.
	maxLabelTokens = 40
)

// An Input is what the model reads for one passage.
type Input struct {
	Text    string          // the context: title, heading and passage in their template
	Tokens  []unigram.Token // of Text, with offsets into it
	Context []int32         // the IDs of Tokens, then EOS
	Prompts []Prompt
}

// A Prompt is a range of the context's tokens, or tokens of its own, or neither.
type Prompt struct {
	Start int     `json:"start,omitempty"` // a span prompt is Context[Start:End]
	End   int     `json:"end,omitempty"`
	IDs   []int32 `json:"ids,omitempty"` // a free-text prompt, ending in EOS
}

// Len returns the number of p's tokens. It is 0 if the passage alone steers the question.
func (p Prompt) Len() int { return p.End - p.Start + len(p.IDs) }

// New returns the input for passage, with one [Prompt] for each of list.
func New(tokenizer *unigram.Tokenizer, passage document.Passage, list []prompts.Prompt) (Input, error) {
	head := fmt.Sprintf(contextTemplate, shorten(tokenizer, unnumbered(passage.Title)), shorten(tokenizer, unnumbered(passage.Heading)))
	in := Input{Text: head + passage.Text, Prompts: make([]Prompt, len(list))}
	in.Tokens = tokenizer.Encode(in.Text)
	in.Context = unigram.IDs(in.Tokens)
	for i, p := range list {
		switch err := check(passage, p); {
		case err != nil:
			return Input{}, fmt.Errorf("prompt %d: %w", i, err)
		case p.Text != "":
			in.Prompts[i].IDs = unigram.IDs(tokenizer.Encode(promptPrefix + p.Text))
		case !p.Answer.Empty():
			in.Prompts[i] = covering(in.Tokens, p.Answer.Shift(len(head)))
		}
	}
	return in, nil
}

// Join returns passage with the words of a prompt after its own, which is the input of a model
// that has no prompt encoder.
func Join(passage document.Passage, p prompts.Prompt) (document.Passage, error) {
	if err := check(passage, p); err != nil {
		return document.Passage{}, err
	}
	if p.Text == "" && !p.Answer.Empty() {
		p.Text = p.Answer.Of(passage.Text)
	}
	if p.Text != "" {
		passage.Text += " " + promptPrefix + p.Text
	}
	return passage, nil
}

// check refuses a prompt that would be read from outside the passage.
func check(passage document.Passage, p prompts.Prompt) error {
	if p.Text != "" || p.Answer.Empty() || p.Answer.Start >= 0 && p.Answer.End <= len(passage.Text) {
		return nil
	}
	return fmt.Errorf("its answer, bytes %d to %d, lies outside the passage's %d bytes; count from the start of Passage.Text",
		p.Answer.Start, p.Answer.End, len(passage.Text))
}

// covering returns the range of the tokens that overlap span.
func covering(tokens []unigram.Token, span document.Span) Prompt {
	start := sort.Search(len(tokens), func(i int) bool { return tokens[i].End > span.Start })
	end := sort.Search(len(tokens), func(i int) bool { return tokens[i].Start >= span.End })
	if end <= start {
		return Prompt{}
	}
	return Prompt{Start: start, End: end}
}

// With no full stop after it, "5.1" may be part of a name.
var sectionNumber = regexp.MustCompile(`(^|: )((Chapter|Appendix|Section|Table|Figure) (\d+|[A-Z])(\.\d+)*|(\d+|[A-Z])(\.\d+)+)\. `)

// unnumbered drops a manual's "5.2. " from a label, or the model would take it for a product's name.
func unnumbered(label string) string { return sectionNumber.ReplaceAllString(label, "$1") }

// shorten cuts label to maxLabelTokens, between words if it can, so as not to make up a name.
func shorten(tokenizer *unigram.Tokenizer, label string) string {
	tokens := tokenizer.Encode(label)
	if len(tokens) <= maxLabelTokens {
		return label
	}
	for i := maxLabelTokens; i > 0; i-- {
		if label[tokens[i].Start] == ' ' {
			return label[:tokens[i].Start]
		}
	}
	return label[:tokens[maxLabelTokens].Start]
}
