//go:build unix

package main

import (
	"context"
	"slices"
	"strings"
	"unicode"

	"github.com/protege-qg/protege/metrics"
	"github.com/protege-qg/protege/metrics/bertscore"
	"github.com/protege-qg/protege/models"
)

// A metric is our side of an entry of the same name in reference.py.
type metric struct {
	name      string
	tolerance float64
	ascii     bool // the reference drops other letters, so pairs that have them are left out
	score     func([]pair) ([]float64, error)
}

var pure = []metric{
	{"corpus BLEU", 1e-6, false, corpusBLEU},
	{"sentence BLEU", 1e-6, false, each(bleu(metrics.SmoothExp), bleu(metrics.SmoothFloor), bleu(metrics.SmoothAddOne), bleu(metrics.SmoothNone))},
	{"ROUGE-1", 1e-6, true, each(func(c, r string) float64 { return metrics.ROUGEN(1, c, r).F(1) })},
	{"ROUGE-2", 1e-6, true, each(func(c, r string) float64 { return metrics.ROUGEN(2, c, r).F(1) })},
	{"ROUGE-L", 1e-6, true, each(func(c, r string) float64 { return metrics.ROUGEL(c, r).F(1) })},
	{"METEOR", 1e-6, false, each(func(c, r string) float64 { return metrics.METEOR{}.Sentence(c, r) })},
}

func (m metric) comparable(pairs []pair) []pair {
	return slices.DeleteFunc(slices.Clone(pairs), func(p pair) bool {
		return m.ascii && strings.ContainsFunc(p.Candidate+p.Reference, func(r rune) bool {
			return r > unicode.MaxASCII && unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark)
		})
	})
}

func corpusBLEU(pairs []pair) ([]float64, error) {
	var candidates []string
	var references [][]string
	for _, p := range pairs {
		candidates, references = append(candidates, p.Candidate), append(references, []string{p.Reference})
	}
	value, err := metrics.BLEU{}.Corpus(candidates, references)
	return []float64{value}, err
}

func bertScore(pairs []pair) ([]float64, error) {
	ctx := context.Background()
	rt, err := models.Open(ctx, models.Options{Download: true})
	if err != nil {
		return nil, err
	}
	defer func() { _ = rt.Close() }()
	scorer, err := bertscore.Open(ctx, rt, bertscore.Options{})
	if err != nil {
		return nil, err
	}
	var values []float64
	for _, p := range pairs {
		score, err := scorer.Compare(ctx, p.Candidate, p.Reference)
		if err != nil {
			return nil, err
		}
		values = append(values, score.F1)
	}
	return values, nil
}

func bleu(s metrics.Smoothing) func(c, r string) float64 {
	return func(c, r string) float64 { return metrics.BLEU{Smoothing: s}.Sentence(c, r) }
}

// each applies the first score to every pair, then the second, and so on.
func each(scores ...func(candidate, reference string) float64) func([]pair) ([]float64, error) {
	return func(pairs []pair) ([]float64, error) {
		var values []float64
		for _, score := range scores {
			for _, p := range pairs {
				values = append(values, score(p.Candidate, p.Reference))
			}
		}
		return values, nil
	}
}
