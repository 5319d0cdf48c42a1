package eval

import (
	"context"
	"slices"
	"strings"

	"github.com/protege-qg/protege/internal/dataset"
	"github.com/protege-qg/protege/metrics"
)

// The kinds of score, in the order that they are reported.
const (
	counts = iota
	lexical
	semantic
	faithful
	selected
	ranked
	aimed
	matched
)

const sentenceBLEU = "sentence-bleu n=4 tokens=13a case=kept smoothing=exp"

// An observation is a mean over weight things, such as a passage's questions.
type observation struct {
	metrics.Score
	kind, weight int
}

// A tally is all that was observed of one passage.
type tally struct {
	observations []observation
	err          error
}

func (t *tally) add(kind int, name string, value float64, signature string) {
	t.observations = append(t.observations, observation{metrics.Score{Name: name, Value: value, Signature: signature}, kind, 1})
}

func (t *tally) measure(ctx context.Context, kind int, m metrics.Metrics, set metrics.Set, weight int) {
	if m == nil || weight == 0 || t.err != nil {
		return
	}
	scores, err := m.Measure(ctx, set)
	t.err = err
	for _, s := range scores {
		t.observations = append(t.observations, observation{s, kind, weight})
	}
}

// score measures the first k questions of out, and all that have a target.
func score(ctx context.Context, p dataset.Passage, out Output, opts Options) (tally, error) {
	var t tally
	n := min(opts.K, len(out.Questions))
	set := metrics.Set{Questions: out.Questions[:n], Passages: slices.Repeat([]string{p.Text}, n)}
	t.add(counts, "questions", float64(n), "mean number a passage, at most k")

	// Diversity falls as a set grows, so a short set would flatter its system.
	if n == opts.K {
		t.measure(ctx, lexical, metrics.Diversity{Bits: true}, set, 1)
		if n > 1 {
			t.measure(ctx, semantic, opts.Similarity, set, 1)
		}
	}
	t.measure(ctx, faithful, opts.Fidelity, set, n)
	for _, s := range out.Scores {
		t.add(selected, "selector", s, "the selector's own probability that a pair is good")
	}

	switch {
	case out.own:
	case out.Targets != nil:
		for i, target := range out.Targets {
			one := metrics.Set{Questions: out.Questions[i : i+1], References: [][]string{{target}}}
			t.measure(ctx, aimed, metrics.All(metrics.METEOR{}, metrics.ROUGE{}), one, 1)
			t.add(aimed, "sentence_bleu", metrics.BLEU{}.Sentence(out.Questions[i], target), sentenceBLEU)
		}
	case opts.Nearest:
		for _, qa := range p.QAs {
			if qa.Answerable {
				t.match(ctx, qa, out)
			}
		}
	default:
		for _, reference := range references(p) {
			set.References = slices.Repeat([][]string{{reference}}, n)
			for k := 1; k <= min(opts.K, 3); k++ {
				t.measure(ctx, ranked, metrics.TopK{K: k}, set, 1)
			}
		}
	}
	return t, t.err
}

// match scores the pair whose question has the highest token F1 against a reference's.
// With no pair, every score is 0.
func (t *tally) match(ctx context.Context, qa dataset.QA, out Output) {
	question, answer, best := "", "", -1.0
	for i, q := range out.Questions {
		if f1 := metrics.TokenF1(q, qa.Question); f1 > best {
			question, answer, best = q, out.Answers[i], f1
		}
	}
	one := metrics.Set{Questions: []string{question}, References: [][]string{{qa.Question}}}
	t.measure(ctx, matched, metrics.All(metrics.ROUGE{}, metrics.Match{}), one, 1)
	t.add(matched, "sentence_bleu", metrics.BLEU{}.Sentence(question, qa.Question), sentenceBLEU)
	holds := 0.0
	if slices.ContainsFunc(qa.Answers, func(a dataset.Answer) bool { return a.Text != "" && strings.Contains(answer, a.Text) }) {
		holds = 1
	}
	t.add(matched, "holds_answer", holds, "the quote has a labelled answer, word for word")
}

// references returns the data's own questions that p answers.
func references(p dataset.Passage) []string {
	var questions []string
	for _, qa := range p.QAs {
		if qa.Answerable {
			questions = append(questions, qa.Question)
		}
	}
	return questions
}
