package protege

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/protege-qg/protege/document"
	"github.com/protege-qg/protege/generate"
	"github.com/protege-qg/protege/internal/printable"
	"github.com/protege-qg/protege/internal/wording"
	"github.com/protege-qg/protege/kb"
	"github.com/protege-qg/protege/selectkb"
)

// maxQuestionBytes is well past what the default Generator can say again.
const maxQuestionBytes = 1000

// Paraphrase returns up to n other wordings of a question, which keep its meaning and its names and
// differ from it and from each other as much as they can. It returns fewer, or none, rather than
// one that fails its checks.
func (p *Protege) Paraphrase(ctx context.Context, question string, n int) (wordings []string, err error) {
	switch {
	case n < 1:
		return nil, fmt.Errorf("protege: %s were asked for; ask for 1 or more", printable.Count(n, "wording"))
	case strings.TrimSpace(question) == "":
		return nil, errors.New("protege: the question is empty")
	case len(question) > maxQuestionBytes:
		return nil, fmt.Errorf("protege: %w: a question of %d bytes, and the limit is %d; give one question", ErrTooLarge, len(question), maxQuestionBytes)
	}
	if err := document.FromText("", question).Check(); err != nil {
		return nil, fmt.Errorf("protege: %w", err)
	}
	pairs := []kb.Pair{{Question: question}}
	err = p.call(ctx, func(ctx context.Context) error { return p.reword(ctx, pairs, n) })
	return pairs[0].Wordings, err
}

// reword gives each pair up to n wordings.
func (p *Protege) reword(ctx context.Context, pairs []kb.Pair, n int) error {
	if n == 0 {
		return nil
	}
	for chunk := range slices.Chunk(pairs, passagesPerThread*p.threads) {
		inputs := make([]generate.Input, len(chunk))
		for i, pair := range chunk {
			inputs[i] = generate.Input{Passage: wording.Passage(pair.Question), Prompts: wording.Prompts()}
		}
		written, err := questionsFor(ctx, wording.Generator(p.generator), inputs)
		if err != nil {
			return err
		}
		for i := range chunk {
			if chunk[i].Wordings, err = p.meaning.Best(ctx, inputs[i].Passage.Text, wellFormed(inputs[i].Passage, written[i]), n); err != nil {
				return err
			}
		}
	}
	return nil
}

// wellFormed returns those of a question's wordings that are whole questions and name nothing new.
func wellFormed(asked document.Passage, written []generate.Question) (sound []generate.Question) {
	asked.Heading = ""
	for _, q := range written {
		// A wording has no quote to be checked against, and may lean on whatever its question does.
		q.Text = strings.TrimSpace(q.Text)
		c := selectkb.Candidate{Pair: kb.Pair{Question: q.Text, Answer: "Yes."}, Passage: &asked, Unfinished: q.Unfinished, Authored: true}
		if kept, _ := selectkb.Screen([]selectkb.Candidate{c}); len(kept) > 0 {
			sound = append(sound, q)
		}
	}
	return sound
}
