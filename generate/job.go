package generate

import (
	"fmt"
	"slices"
	"strings"

	"github.com/protege-qg/protege/document"
	"github.com/protege-qg/protege/internal/t5"
	"github.com/protege-qg/protege/internal/t5input"
	"github.com/protege-qg/protege/internal/unigram"
)

// promptBudget is how many prompt tokens one job takes before the rest go to another, which
// encodes the passage again. It bounds the memory that overlapping windows can ask for.
const promptBudget = 768

// A job is a passage with as many of its prompts as one lane holds.
type job struct {
	call      *call
	input     t5input.Input
	beams     beams
	first     int        // the index of its first prompt among the passage's
	questions []Question // where its results go
}

// plan divides a passage's prompts into jobs that will fill questions. A prompt has a row for
// each of its beams, and all of them are in one job.
func plan(tokenizer *unigram.Tokenizer, in Input, b beams, questions []Question) ([]*job, error) {
	if len(in.Prompts) == 0 {
		return nil, nil
	}
	whole, err := t5input.New(tokenizer, in.Passage, in.Prompts)
	if err != nil {
		return nil, err
	}
	if len(whole.Context) > t5.MaxInput {
		return nil, fmt.Errorf("%w: a passage of %d tokens, limit %d; take passages from Document.Passages", document.ErrTooLarge, len(whole.Context), t5.MaxInput)
	}
	var jobs []*job
	tokens := 0
	for i, prompt := range whole.Prompts {
		n := t5.PromptTokens(prompt)
		if limit := t5.MaxInput / b.groups; n > limit {
			return nil, fmt.Errorf("%w: a prompt of %d tokens, limit %d; shorten its Text", document.ErrTooLarge, n, limit)
		}
		if tokens += n * b.groups; i == 0 || tokens > promptBudget || len(jobs[len(jobs)-1].questions)+b.groups > t5.MaxRows {
			jobs, tokens = append(jobs, &job{input: whole, beams: b, first: i}), n*b.groups
			jobs[len(jobs)-1].input.Prompts = nil
		}
		j := jobs[len(jobs)-1]
		j.input.Prompts = append(j.input.Prompts, slices.Repeat(whole.Prompts[i:i+1], b.groups)...)
		j.questions = questions[j.first*b.groups : (i+1)*b.groups]
	}
	return jobs, nil
}

// record turns a finished search into the job's questions.
func (j *job) record(model *t5.Model, hypotheses []hypothesis) {
	for i, h := range hypotheses {
		j.questions[i] = Question{
			Prompt:     j.first + i/j.beams.groups,
			Text:       spell(model.Tokenizer, h.tokens, j.input),
			LogProb:    h.logProb / float64(len(h.tokens)),
			Unfinished: !h.finished(),
			Model:      model.Name,
		}
	}
}

// spell returns the text of a question's tokens. T5 has one token for all the characters that it
// lacks, so those are taken from the passage. Any that cannot be traced is left as U+FFFD.
func spell(tokenizer *unigram.Tokenizer, tokens []int32, in t5input.Input) string {
	text := tokenizer.Decode(tokens)
	parts := strings.Split(text, unigram.Missing)
	if len(parts) == 1 {
		return text
	}
	var restored strings.Builder
	for i, token := range tokens {
		if token == unigram.Unknown && len(parts) > 1 {
			restored.WriteString(parts[0] + original(tokens, i, in))
			parts = parts[1:]
		}
	}
	return restored.String() + strings.Join(parts, unigram.Missing)
}

// original returns the text behind the unknown token at tokens[i]: that of the passage's unknown
// token whose neighbours agree best with its own, unless none agrees or two texts tie.
func original(tokens []int32, i int, in t5input.Input) string {
	best, texts := 1, []string(nil)
	for at, token := range in.Tokens {
		if token.ID != unigram.Unknown {
			continue
		}
		n := agreement(tokens, in.Context, i, at, -1) + agreement(tokens, in.Context, i, at, +1)
		if n > best {
			best, texts = n, nil
		}
		if n == best {
			texts = append(texts, strings.TrimSpace(in.Text[token.Start:token.End]))
		}
	}
	if texts = slices.Compact(texts); len(texts) != 1 {
		return unigram.Missing
	}
	return texts[0]
}

// agreement counts how far a and b stay equal, going in one direction from a[i] and b[j].
func agreement(a, b []int32, i, j, direction int) (n int) {
	for i, j = i+direction, j+direction; min(i, j) >= 0 && i < len(a) && j < len(b) && a[i] == b[j]; i, j = i+direction, j+direction {
		n++
	}
	return n
}
