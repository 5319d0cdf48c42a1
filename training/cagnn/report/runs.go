package main

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/protege-qg/protege/document"
	"github.com/protege-qg/protege/internal/dataset"
	"github.com/protege-qg/protege/internal/gnn"
	"github.com/protege-qg/protege/models"
	"github.com/protege-qg/protege/prompts"
	"github.com/protege-qg/protege/prompts/cagnn"
)

// A runReport counts the spans that have exactly the words of a labelled answer.
type runReport struct {
	networks []network
	prompter prompts.Prompter
	rng      *rand.Rand

	gold        int
	systems     table
	calibration [5]struct {
		tally
		sum float64 // of the scores
	}
}

func newRunReport(ctx context.Context, rt *models.Runtime, networks []network) (*runReport, error) {
	prompter, err := cagnn.Open(ctx, rt)
	return &runReport{networks: networks, prompter: prompter, rng: rand.New(rand.NewPCG(1, 1))}, err
}

func (r *runReport) add(ctx context.Context, p dataset.Passage, g *gnn.Graph, scores []gnn.Scores) error {
	learned, err1 := r.prompter.Prompts(ctx, p.Passage)
	ruled, err2 := prompts.Answers().Prompts(ctx, p.Passage)
	if err := errors.Join(err1, err2); err != nil {
		return err
	}
	gold := goldAnswers(p, g)
	r.gold += len(gold)
	right := func(spans ...document.Span) (n int) {
		for _, span := range spans {
			if gold[g.Find(span)] {
				n++
			}
		}
		return n
	}
	count := func(name string, spans []document.Span) { r.systems.add(name, len(spans), right(spans...)) }

	count("cagnn", answersOf(learned))
	for i, n := range r.networks {
		var spans []document.Span
		for _, chosen := range g.Choose(scores[i], gnn.Floor) {
			spans = append(spans, g.Answers[chosen].Span)
		}
		count(n.name+", no list rules", spans)
	}
	// A baseline may propose as many spans in each passage as the model does.
	same := len(learned)
	count("every sentence", p.Sentences)
	count("random sentences, same number", r.sample(p.Sentences, same))
	count("longest sentences, same number", longest(p.Sentences, same))
	count("rules", answersOf(ruled))
	count("rules, the longest up to the same number", longest(answersOf(ruled), same))

	for _, prompt := range learned {
		bin := &r.calibration[min(int(prompt.Score*float64(len(r.calibration))), len(r.calibration)-1)]
		bin.proposed++
		bin.right += right(prompt.Answer)
		bin.sum += prompt.Score
	}
	return nil
}

func goldAnswers(p dataset.Passage, g *gnn.Graph) map[int]bool {
	gold := map[int]bool{}
	for _, qa := range p.QAs {
		if qa.Answerable && len(qa.Answers) > 0 {
			if i := g.Find(qa.Answers[0].Span); i >= 0 {
				gold[i] = true
			}
		}
	}
	return gold
}

func answersOf(proposed []prompts.Prompt) []document.Span {
	spans := make([]document.Span, len(proposed))
	for i, p := range proposed {
		spans[i] = p.Answer
	}
	return spans
}

func (r *runReport) sample(spans []document.Span, n int) []document.Span {
	spans = slices.Clone(spans)
	r.rng.Shuffle(len(spans), func(i, j int) { spans[i], spans[j] = spans[j], spans[i] })
	return spans[:min(n, len(spans))]
}

func longest(spans []document.Span, n int) []document.Span {
	spans = slices.Clone(spans)
	slices.SortStableFunc(spans, func(a, b document.Span) int { return (b.End - b.Start) - (a.End - a.Start) })
	return spans[:min(n, len(spans))]
}

func (r *runReport) print() {
	fmt.Printf("%d labelled answers\n\n| System | Proposals | Precision | Recall | F1 |\n|---|---|---|---|---|\n", r.gold)
	for _, s := range r.systems {
		fmt.Printf("| %s | %d | %.3f | %.3f | %.3f |\n",
			s.name, s.proposed, ratio(s.right, s.proposed), ratio(s.right, r.gold), ratio(2*s.right, s.proposed+r.gold))
	}
	fmt.Print("\n| Mean score | Prompts | Share right |\n|---|---|---|\n")
	for _, bin := range r.calibration {
		if bin.proposed > 0 {
			fmt.Printf("| %.2f | %d | %.2f |\n", bin.sum/float64(bin.proposed), bin.proposed, ratio(bin.right, bin.proposed))
		}
	}
}
