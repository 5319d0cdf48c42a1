package eval

import (
	"cmp"
	"context"
	"slices"
	"strconv"

	"github.com/protege-qg/protege/document"
	"github.com/protege-qg/protege/generate"
	"github.com/protege-qg/protege/internal/dataset"
	"github.com/protege-qg/protege/kb"
	"github.com/protege-qg/protege/prompts"
	"github.com/protege-qg/protege/selectkb"
)

// NoPrompt gives each passage one empty prompt.
var NoPrompt = prompts.Func(func(context.Context, document.Passage) ([]prompts.Prompt, error) {
	return []prompts.Prompt{{From: "none"}}, nil
})

// A Writer makes systems that follow the paper's protocol. Unlike the pipeline, they read a passage
// whole and only rank its questions, dropping none, so their sets are of equal size.
type Writer struct {
	Prompter  prompts.Prompter
	Generator generate.Generator
	Relevance selectkb.Relevance // the selector's score; Likeliest can do without
}

// Likeliest ranks questions by the generator's own score, as the paper's baselines do.
func (w Writer) Likeliest(name string) System {
	return System{name, func(ctx context.Context, p dataset.Passage, k int) (Output, error) {
		ranked, err := w.write(ctx, p.Passage)
		if err != nil {
			return Output{}, err
		}
		return w.output(ctx, ranked, k)
	}}
}

// Greedy puts first the k questions that selection chooses, with no floor. If it chooses fewer,
// the likeliest of the rest fill the set, sound ones before faulty ones.
func (w Writer) Greedy(name string, eta float64) System {
	return System{name, func(ctx context.Context, p dataset.Passage, k int) (Output, error) {
		ranked, err := w.write(ctx, p.Passage)
		if err != nil {
			return Output{}, err
		}
		sound, _ := selectkb.Screen(ranked)
		chosen, err := selectkb.Greedy{Relevance: w.Relevance}.Select(ctx, sound, selectkb.Request{K: k, Eta: &eta})
		if err != nil {
			return Output{}, err
		}
		place := map[string]int{} // by ID; a faulty one's is 0, which is last
		for _, c := range sound {
			place[c.ID] = -1
		}
		for i, pair := range chosen.Pairs {
			place[pair.ID] = i - k - 1
		}
		slices.SortStableFunc(ranked, func(a, b selectkb.Candidate) int { return place[a.ID] - place[b.ID] })
		return w.output(ctx, ranked, k)
	}}
}

// write returns a passage's candidates, likeliest first.
func (w Writer) write(ctx context.Context, p document.Passage) ([]selectkb.Candidate, error) {
	list, err := w.Prompter.Prompts(ctx, p)
	if err != nil {
		return nil, err
	}
	written, err := w.Generator.Generate(ctx, []generate.Input{{Passage: p, Prompts: list}})
	if err != nil {
		return nil, err
	}
	var candidates []selectkb.Candidate
	for i, q := range written[0] {
		answer := list[q.Prompt].Answer
		if answer.Empty() {
			answer = selectkb.Answer(q.Text, p)
		}
		pair := kb.Pair{ID: strconv.Itoa(i), Question: q.Text, Answer: answer.Of(p.Text), Start: answer.Start, End: answer.End}
		candidates = append(candidates, selectkb.Candidate{Pair: pair, Passage: &p, LogProb: q.LogProb, Confidence: q.Confidence, Unfinished: q.Unfinished})
	}
	slices.SortStableFunc(candidates, surestFirst)
	return candidates, nil
}

func surestFirst(a, b selectkb.Candidate) int { return cmp.Compare(b.LogProb, a.LogProb) }

// output lists all of ranked, with word-for-word repeats last: no system need be so weak as to
// count one question twice when it has another.
func (w Writer) output(ctx context.Context, ranked []selectkb.Candidate, k int) (out Output, err error) {
	var fresh, repeats []selectkb.Candidate
	seen := map[string]bool{}
	for _, c := range ranked {
		if seen[c.Question] {
			repeats = append(repeats, c)
		} else {
			fresh, seen[c.Question] = append(fresh, c), true
		}
	}
	ranked = slices.Concat(fresh, repeats)
	for _, c := range ranked {
		out.Questions, out.Answers = append(out.Questions, c.Question), append(out.Answers, c.Answer)
	}
	if w.Relevance != nil {
		out.Scores, err = w.Relevance(ctx, ranked[:min(k, len(ranked))])
	}
	return out, err
}
