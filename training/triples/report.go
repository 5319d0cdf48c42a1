package main

import (
	"context"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat"

	"github.com/protege-qg/protege/generate"
	"github.com/protege-qg/protege/internal/facts"
	"github.com/protege-qg/protege/internal/tensors"
	"github.com/protege-qg/protege/internal/wording"
	"github.com/protege-qg/protege/metrics"
	"github.com/protege-qg/protege/models"
	"github.com/protege-qg/protege/triples"
)

const (
	topK  = 10
	alpha = 0.7 // the paper's floor on relevance
)

type reportCommand struct {
	Model string `arg:"" help:"The forward model's adapter."`
	Test  string `arg:"" help:"The data set to score on (.jsonl.gz)."`
	Train string `arg:"" help:"The set that it was trained on, to tell which facts are unseen."`
	First int    `default:"500" help:"How many items to score."`
}

// An outcome is an item's top questions.
type outcome struct {
	reference string
	unseen    bool
	chosen    []string // as the product chooses them
	beams     []string // the first that the search wrote, with no choice made
	relevance map[string]float64
}

// Run uses the product's search and its choice for diversity, but not its checks or its Selector:
// these sets' own questions are in lower case, and often hold their answers.
func (c reportCommand) Run(ctx context.Context, out io.Writer) error {
	items, err := readItems(c.Test)
	if err != nil {
		return err
	}
	trained, err := readItems(c.Train)
	if err != nil {
		return err
	}
	seen := map[string]bool{}
	for _, it := range trained {
		seen[it.lower().key()] = true
	}
	outcomes, err := c.outcomes(ctx, items[:max(0, min(c.First, len(items)))], seen)
	if err != nil {
		return err
	}
	unseen := slices.DeleteFunc(slices.Clone(outcomes), func(o outcome) bool { return !o.unseen })
	for _, part := range []struct {
		name     string
		outcomes []outcome
		top      func(outcome) []string
	}{
		{"all", outcomes, func(o outcome) []string { return o.chosen }},
		{"unseen facts", unseen, func(o outcome) []string { return o.chosen }},
		{"all, first beams", outcomes, func(o outcome) []string { return o.beams }},
	} {
		for _, k := range []int{3, 5, topK} {
			line, err := score(ctx, part.outcomes, part.top, k)
			if err != nil {
				return err
			}
			fmt.Fprintf(out, "%s (%d items), top %d: %s\n", part.name, len(part.outcomes), k, line)
		}
	}
	return nil
}

// key is equal for items with the same facts, in any order.
func (it item) key() string {
	all := slices.SortedFunc(slices.Values(it.Triples), func(a, b triples.Triple) int { return strings.Compare(fmt.Sprint(a), fmt.Sprint(b)) })
	return fmt.Sprint(slices.Compact(all))
}

func (c reportCommand) outcomes(ctx context.Context, items []item, seen map[string]bool) ([]outcome, error) {
	rt, err := models.Open(ctx, models.Options{Download: true})
	if err != nil {
		return nil, err
	}
	defer rt.Close()
	model, err := generate.Open(ctx, rt, generate.Options{Model: c.Model})
	if err != nil {
		return nil, err
	}
	defer model.Close()
	inputs, outcomes := make([]generate.Input, len(items)), make([]outcome, len(items))
	for i, it := range items {
		it = it.lower()
		inputs[i], outcomes[i] = facts.Input(it.Set), outcome{reference: it.Question, unseen: !seen[it.key()]}
	}
	written, err := facts.Generator(model, topK).Generate(ctx, inputs)
	if err != nil {
		return nil, err
	}
	meaning := wording.NewMeaning(rt)
	defer meaning.Close()
	for i := range outcomes {
		if err := outcomes[i].fill(ctx, meaning, written[i]); err != nil {
			return nil, err
		}
	}
	return outcomes, nil
}

func (o *outcome) fill(ctx context.Context, meaning *wording.Meaning, written []generate.Question) error {
	var distinct []string
	for _, q := range written {
		if !q.Unfinished && !slices.Contains(distinct, q.Text) {
			distinct = append(distinct, q.Text)
		}
	}
	chosen, err := meaning.Top(ctx, distinct, topK)
	if err != nil {
		return err
	}
	for _, i := range chosen {
		o.chosen = append(o.chosen, distinct[i])
	}
	o.beams, o.relevance = distinct[:min(topK, len(distinct))], map[string]float64{}
	reference, err := meaning.Embed(ctx, o.reference)
	if err != nil {
		return err
	}
	for _, question := range slices.Compact(slices.Sorted(slices.Values(slices.Concat(o.chosen, o.beams)))) {
		embedding, err := meaning.Embed(ctx, question)
		if err != nil {
			return err
		}
		o.relevance[question] = float64(tensors.Dot(embedding, reference))
	}
	return nil
}

// score gives Diverse@k with its 95% interval, BLEU-1 and the mean relevance, as percentages.
// A question that is missing from a top k counts as irrelevant.
func score(ctx context.Context, outcomes []outcome, top func(outcome) []string, k int) (string, error) {
	var diversities, relevances []float64
	var bleu unigrams
	for _, o := range outcomes {
		questions := top(o)[:min(k, len(top(o)))]
		for _, question := range questions {
			bleu.add(question, o.reference)
			relevances = append(relevances, 100*o.relevance[question])
		}
		metric := metrics.Diverse{K: k, Floor: alpha, Relevance: func(_ context.Context, question, _ string) (float64, error) { return o.relevance[question], nil }}
		questions = slices.Concat(questions, make([]string, k-len(questions)))
		scores, err := metric.Measure(ctx, metrics.Set{Questions: questions, References: slices.Repeat([][]string{{o.reference}}, k)})
		if err != nil {
			return "", err
		}
		diversities = append(diversities, 100*scores[0].Value)
	}
	mean, deviation := stat.MeanStdDev(diversities, nil)
	return fmt.Sprintf("diverse %.1f ± %.1f, BLEU-1 %.1f, relevance %.1f",
		mean, 1.96*stat.StdErr(deviation, float64(len(diversities))), 100*bleu.score(), stat.Mean(relevances, nil)), nil
}

// unigrams holds the counts of corpus BLEU-1, over the data sets' own tokens.
type unigrams struct{ matched, written, wanted float64 }

func (u *unigrams) add(question, reference string) {
	left := map[string]int{}
	for token := range strings.FieldsSeq(reference) {
		left[token]++
		u.wanted++
	}
	for token := range strings.FieldsSeq(question) {
		if u.written++; left[token] > 0 {
			left[token]--
			u.matched++
		}
	}
}

func (u *unigrams) score() float64 {
	return u.matched / u.written * min(1, math.Exp(1-u.wanted/u.written))
}
