package eval

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/protege-qg/protege"
	"github.com/protege-qg/protege/document"
	"github.com/protege-qg/protege/generate"
	"github.com/protege-qg/protege/internal/dataset"
	"github.com/protege-qg/protege/prompts"
	"github.com/protege-qg/protege/selectkb"
)

// data is the file's own answerable questions, in their order.
func data() System {
	return System{"data", func(_ context.Context, p dataset.Passage, _ int) (Output, error) {
		return Output{Questions: references(p), own: true}, nil
	}}
}

// pipeline asks p about each passage as a document of its own.
func pipeline(name string, p *protege.Protege, request protege.Request) System {
	return System{name, func(ctx context.Context, passage dataset.Passage, k int) (Output, error) {
		doc := document.Document{ID: passage.ID, Title: passage.Title, Text: passage.Text}
		if passage.Heading != "" {
			doc.Text = "## " + passage.Heading + "\n\n" + doc.Text
		}
		request := request
		request.K = k
		result, err := p.Ask(ctx, doc, request)
		if errors.Is(err, document.ErrNotEnglish) || errors.Is(err, document.ErrNotText) {
			return Output{Refused: err.Error()}, nil
		}
		var out Output
		for _, pair := range result.Pairs {
			out.Questions = append(out.Questions, pair.Question)
			if pair.Score > 0 {
				out.Scores = append(out.Scores, pair.Score)
			}
		}
		return out, err
	}}
}

// likeliest is the paper's "pre-greedy": the k questions that the generator was surest of.
func likeliest() selectkb.Selector {
	return selectkb.Func(func(_ context.Context, candidates []selectkb.Candidate, request selectkb.Request) (result selectkb.Result, _ error) {
		surest := func(a, b selectkb.Candidate) int { return cmp.Compare(b.LogProb, a.LogProb) }
		for i, c := range slices.SortedStableFunc(slices.Values(candidates), surest) {
			if request.K == 0 || i < request.K {
				result.Pairs = append(result.Pairs, c.Pair)
			} else {
				result.Dropped = append(result.Dropped, selectkb.Dropped{Pair: c.Pair, Reason: selectkb.BeyondK})
			}
		}
		return result, nil
	})
}

// oracle measures g alone. It prompts with each labelled answer that is a quote, and
// keeps every question, to be compared with the one that the answer was given to.
func oracle(g generate.Generator) System {
	return System{"oracle", func(ctx context.Context, p dataset.Passage, _ int) (Output, error) {
		in, out := generate.Input{Passage: p.Passage}, Output{Targets: []string{}}
		for _, qa := range p.QAs {
			i := slices.IndexFunc(qa.Answers, func(a dataset.Answer) bool { return !a.Span.Empty() })
			if qa.Answerable && i >= 0 {
				in.Prompts = append(in.Prompts, prompts.Prompt{Answer: wholeSentences(p.Passage, qa.Answers[i].Span)})
				out.Targets = append(out.Targets, qa.Question)
			}
		}
		written, err := g.Generate(ctx, []generate.Input{in})
		if err != nil {
			return Output{}, err
		}
		out.Questions = make([]string, len(in.Prompts))
		for _, q := range slices.Backward(written[0]) {
			out.Questions[q.Prompt] = q.Text
		}
		return out, nil
	}}
}

// wholeSentences widens a phrase to the sentences that it touches, which is what the
// generator is trained to be prompted with.
func wholeSentences(p document.Passage, span document.Span) document.Span {
	if p.Sentences == nil {
		p.Sentences = document.Sentences(p.Text)
	}
	whole := span
	for _, s := range p.Sentences {
		if s.Start < span.End && span.Start < s.End {
			whole = document.Span{Start: min(whole.Start, s.Start), End: max(whole.End, s.End)}
		}
	}
	return whole
}
