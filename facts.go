package protege

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/protege-qg/protege/document"
	"github.com/protege-qg/protege/generate"
	"github.com/protege-qg/protege/internal/facts"
	"github.com/protege-qg/protege/internal/wording"
	"github.com/protege-qg/protege/kb"
	"github.com/protege-qg/protege/prompts"
	"github.com/protege-qg/protege/selectkb"
	"github.com/protege-qg/protege/triples"
)

// byTriples stands as the prompter of a question about facts.
const byTriples = "triples"

// AskFacts returns a result for each set of facts: the top request.K questions that ask for its
// answer, or the best one if K is 0. No question gives its answer away, and each names a thing in
// the facts and nothing else. With the default Selector, the default floor is 0.3.
//
// A result's Document is the facts written out, as in "For Kelo K2, price: $49." Each of its pairs
// quotes all of that, and has the answer itself as its Short.
func (p *Protege) AskFacts(ctx context.Context, sets []triples.Set, request Request) ([]Result, error) {
	if err := request.Validate(); err != nil {
		return nil, err
	}
	for i, set := range sets {
		if err := set.Check(); err != nil {
			return nil, fmt.Errorf("%s: set %d: %w", cmp.Or(set.Source, "facts"), i+1, err)
		}
	}
	var results []Result
	err := p.call(ctx, func(ctx context.Context) error {
		for chunk := range slices.Chunk(sets, passagesPerThread*p.threads) {
			more, err := p.askFacts(ctx, chunk, request)
			if err != nil {
				return err
			}
			results = append(results, more...)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return results, nil
}

func (p *Protege) askFacts(ctx context.Context, sets []triples.Set, request Request) ([]Result, error) {
	request.K = max(request.K, 1)
	inputs := make([]generate.Input, len(sets))
	for i, set := range sets {
		inputs[i] = facts.Input(set)
	}
	written, err := questionsFor(ctx, facts.Generator(p.generator, request.K), inputs)
	if err != nil {
		return nil, err
	}
	results := make([]Result, len(sets))
	group, running := errgroup.WithContext(ctx)
	group.SetLimit(p.threads)
	for i, set := range sets {
		group.Go(func() (err error) {
			defer catch(&err)
			results[i], err = p.topQuestions(running, set, factCandidates(set, &inputs[i], written[i]), request)
			return err
		})
	}
	return results, group.Wait()
}

// factCandidates pairs each distinct question with all of its facts.
func factCandidates(set triples.Set, in *generate.Input, written []generate.Question) (list []selectkb.Candidate) {
	quote, whole := facts.Quote(set), prompts.Prompt{Answer: document.Span{End: len(in.Passage.Text)}, From: byTriples}
	title := facts.Title(set)
	for _, q := range written {
		c := candidate(&in.Passage, whole, q)
		c.Answer, c.End, c.Title, c.Heading = quote.Text, len(quote.Text), title, ""
		c.Short = &kb.Phrase{Text: quote.Answer.Of(quote.Text), Start: quote.Answer.Start, End: quote.Answer.End}
		if !slices.ContainsFunc(list, func(other selectkb.Candidate) bool { return wording.Same(other.Question, c.Question) }) {
			list = append(list, c)
		}
	}
	return list
}

// topQuestions checks the candidates of one set, and chooses K of those that the Selector finds good.
func (p *Protege) topQuestions(ctx context.Context, set triples.Set, all []selectkb.Candidate, request Request) (Result, error) {
	sound, faulty := selectkb.Screen(all)
	sound, unfit := fitting(sound, set)
	sound, others := ofKind(sound, request.Kind)
	unlimited := request
	unlimited.K, unlimited.Floor = 0, cmp.Or(request.Floor, p.factFloor)
	selected, err := p.selector.Select(ctx, sound, unlimited)
	if err != nil {
		return Result{}, err
	}
	pairs, passedOver, err := p.varied(ctx, selected, request.K)
	if err != nil {
		return Result{}, err
	}
	doc := document.Document{ID: set.Source, Title: facts.Title(set), Text: facts.Quote(set).Text}
	result := Result{Document: doc, Pairs: pairs, Dropped: slices.Concat(faulty, unfit, others, passedOver), Passages: 1}
	err = p.finish(ctx, &result, nil, request)
	return result, err
}

func fitting(candidates []selectkb.Candidate, set triples.Set) (kept []selectkb.Candidate, dropped []selectkb.Dropped) {
	for _, c := range candidates {
		switch {
		case facts.GivesAway(set, c.Question):
			dropped = append(dropped, selectkb.Dropped{Pair: c.Pair, Reason: selectkb.GivesAway})
		case !facts.Names(set, c.Question):
			dropped = append(dropped, selectkb.Dropped{Pair: c.Pair, Reason: selectkb.Dependent})
		default:
			kept = append(kept, c)
		}
	}
	return kept, dropped
}

// varied returns k of the good pairs, the best first. To a Selector they repeat each other, which
// here is their purpose.
func (p *Protege) varied(ctx context.Context, selected selectkb.Result, k int) (pairs []kb.Pair, dropped []selectkb.Dropped, err error) {
	good := slices.Clone(selected.Pairs)
	for _, d := range selected.Dropped {
		if d.Reason == selectkb.Repeat {
			good = append(good, d.Pair)
		} else {
			dropped = append(dropped, d)
		}
	}
	slices.SortStableFunc(good, func(a, b kb.Pair) int { return cmp.Compare(b.Score, a.Score) })
	questions := make([]string, len(good))
	for i, pair := range good {
		questions[i] = pair.Question
	}
	chosen, err := p.meaning.Top(ctx, questions, k)
	for _, i := range chosen {
		pairs = append(pairs, good[i])
	}
	for i, pair := range good {
		if !slices.Contains(chosen, i) {
			dropped = append(dropped, selectkb.Dropped{Pair: pair, Reason: selectkb.BeyondK})
		}
	}
	return pairs, dropped, err
}
