package main

import (
	"context"
	"fmt"
	"slices"

	"github.com/protege-qg/protege/internal/dataset"
	"github.com/protege-qg/protege/internal/gnn"
	"github.com/protege-qg/protege/metrics"
	"github.com/protege-qg/protege/prompts"
)

const top = 5

// A phraseReport counts the questions that have an answer among a passage's top phrases,
// by SQuAD's exact match.
type phraseReport struct {
	networks  []network
	questions int
	systems   table
	confident tally // the phrases that score enough to be a prompt's Short
}

func (r *phraseReport) add(_ context.Context, p dataset.Passage, g *gnn.Graph, scores []gnn.Scores) error {
	answerable := slices.DeleteFunc(slices.Clone(p.QAs), func(qa dataset.QA) bool { return !qa.Answerable })
	r.questions += len(answerable)
	for i, n := range r.networks {
		var phrases []string
		for _, phrase := range scores[i].Best(gnn.Range{To: len(g.Words)}, top) {
			text := g.Phrase(phrase.Words).Of(p.Text)
			phrases = append(phrases, text)
			if i == 0 && phrase.Score >= gnn.PhraseFloor {
				r.confident.proposed++
				r.confident.right += min(answered(answerable, text), 1)
			}
		}
		r.systems.add(n.name, len(phrases), answered(answerable, phrases...))
	}
	var keywords []string
	for _, k := range prompts.RAKE(p.Text) {
		keywords = append(keywords, k.Text)
	}
	keywords = keywords[:min(top, len(keywords))]
	r.systems.add("RAKE", len(keywords), answered(answerable, keywords...))
	return nil
}

func answered(questions []dataset.QA, phrases ...string) (n int) {
	matches := func(a dataset.Answer) bool {
		return slices.ContainsFunc(phrases, func(phrase string) bool { return metrics.ExactMatch(phrase, a.Text) })
	}
	for _, qa := range questions {
		if slices.ContainsFunc(qa.Answers, matches) {
			n++
		}
	}
	return n
}

func (r *phraseReport) print() {
	fmt.Printf("%d questions\n\n| System | Proposals | Answers matched | Share |\n|---|---|---|---|\n", r.questions)
	for _, s := range r.systems {
		fmt.Printf("| %s | %d | %d | %.3f |\n", s.name, s.proposed, s.right, ratio(s.right, r.questions))
	}
	fmt.Printf("\n%d of the %d confident phrases are a labelled answer\n", r.confident.right, r.confident.proposed)
}
