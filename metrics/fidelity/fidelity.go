// Package fidelity judges whether passages answer the questions that were asked on them.
//
// The judge is deepset/roberta-base-squad2, a reader that was trained to abstain and
// that takes no part in writing or selecting questions. With start and end its logits
// for a token, and <s> standing for no answer,
//
//	P(answer) = sigmoid(max over spans i..j of (startᵢ + endⱼ) - (start_<s> + end_<s>))
//
// for spans of up to 30 tokens. Fidelity is the mean of that over the questions.
package fidelity

import (
	"context"
	"fmt"
	"iter"
	"math"
	"slices"
	"strings"

	"github.com/protege-qg/protege/kb"
	"github.com/protege-qg/protege/metrics"
	"github.com/protege-qg/protege/metrics/internal/roberta"
	"github.com/protege-qg/protege/models"
)

// Lengths in tokens. The window and overlap are those usual for SQuAD readers.
const (
	window      = 384
	overlap     = 128
	maxQuestion = 128
	maxAnswer   = 30
)

// A Judge is a loaded model. It is safe for concurrent use, and closes with its runtime.
type Judge struct {
	model *roberta.Model
}

// Open loads the model, which is a download of 500 MB on first use.
func Open(ctx context.Context, rt *models.Runtime) (*Judge, error) {
	model, err := roberta.OpenSQuAD(ctx, rt)
	if err != nil {
		return nil, fmt.Errorf("fidelity: %w", err)
	}
	return &Judge{model}, nil
}

// Answerable returns the probability that passage holds an answer to question, or 0 if
// either is empty. A passage of any length is read whole, in overlapping windows, and
// the best window counts. A question of more than 128 tokens is an error.
func (j *Judge) Answerable(ctx context.Context, question, passage string) (float64, error) {
	p, err := j.answerable(ctx, question, passage)
	if err != nil {
		return 0, fmt.Errorf("fidelity: %w", err)
	}
	return p, nil
}

// Measure implements [metrics.Metrics]. The score is fidelity, and the set needs its passages.
func (j *Judge) Measure(ctx context.Context, set metrics.Set) (metrics.Scores, error) {
	return j.mean(ctx, set, "passage")
}

// Pairs returns the fidelity of stored pairs, and needs neither their documents nor a
// generator. Each question is judged on its pair's title, heading and quote, which is
// stricter than on the whole passage.
func (j *Judge) Pairs(ctx context.Context, pairs []kb.Pair) (metrics.Scores, error) {
	var set metrics.Set
	for _, p := range pairs {
		set.Questions = append(set.Questions, p.Question)
		set.Passages = append(set.Passages, quote(p))
	}
	return j.mean(ctx, set, "quote")
}

// quote sets the answer under its title and heading, which say what "it" is.
func quote(p kb.Pair) string {
	text := p.Answer
	for _, label := range slices.Compact([]string{p.Heading, p.Title}) {
		if label != "" && text != "" {
			text = label + ": " + text
		}
	}
	return text
}

func (j *Judge) mean(ctx context.Context, set metrics.Set, reads string) (metrics.Scores, error) {
	if len(set.Passages) != len(set.Questions) {
		return nil, fmt.Errorf("fidelity: %d questions but %d passages; give each question the passage that it was asked on",
			len(set.Questions), len(set.Passages))
	}
	probabilities := make([]float64, len(set.Questions))
	err := j.model.Each(ctx, len(probabilities), func(ctx context.Context, i int) (err error) {
		probabilities[i], err = j.answerable(ctx, set.Questions[i], set.Passages[i])
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("fidelity: %w", err)
	}
	mean := 0.0
	for _, p := range probabilities {
		mean += p / float64(len(probabilities))
	}
	signature := fmt.Sprintf("fidelity model=%s reads=%s window=%d", j.model.Name, reads, window)
	return metrics.Scores{{Name: "fidelity", Value: mean, Signature: signature}}, nil
}

func (j *Judge) answerable(ctx context.Context, question, passage string) (float64, error) {
	asked := j.model.Encode(strings.TrimSpace(question))
	if len(asked) == 0 {
		return 0, nil
	}
	if len(asked) > maxQuestion {
		return 0, fmt.Errorf("%.30q... has %d tokens, limit %d; give one question at a time", question, len(asked), maxQuestion)
	}
	head := slices.Concat([]int64{roberta.Begin}, asked, []int64{roberta.End, roberta.End})
	best := math.Inf(-1)
	for part := range windows(j.model.Encode(strings.TrimSpace(passage)), window-len(head)-1) {
		logits, err := j.model.Run(ctx, slices.Concat(head, part, []int64{roberta.End}), nil) // [tokens, 2]
		if err != nil {
			return 0, err
		}
		best = max(best, bestSpan(logits[2*len(head):][:2*len(part)])-float64(logits[0]+logits[1]))
	}
	return 1 / (1 + math.Exp(-best)), nil
}

// windows covers tokens with runs of at most size, each overlapping the one before.
func windows(tokens []int64, size int) iter.Seq[[]int64] {
	return func(yield func([]int64) bool) {
		for len(tokens) > size {
			if !yield(tokens[:size]) {
				return
			}
			tokens = tokens[size-overlap:]
		}
		if len(tokens) > 0 {
			yield(tokens)
		}
	}
}

// bestSpan returns the highest sum of a start logit and an end logit soon after it.
func bestSpan(logits []float32) float64 {
	best, n := math.Inf(-1), len(logits)/2
	for start := range n {
		for end := start; end < min(n, start+maxAnswer); end++ {
			best = max(best, float64(logits[2*start]+logits[2*end+1]))
		}
	}
	return best
}
