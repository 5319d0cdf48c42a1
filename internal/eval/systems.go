package eval

import (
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

// Data is the file's own answerable questions, in their order.
func Data() System {
	return System{"data", func(_ context.Context, p dataset.Passage, _ int) (Output, error) {
		return Output{Questions: references(p), own: true}, nil
	}}
}

// Pipeline asks p about each passage as a document of its own.
func Pipeline(name string, p *protege.Protege, request protege.Request) System {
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
			out.Questions, out.Answers = append(out.Questions, pair.Question), append(out.Answers, pair.Answer)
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
		for i, c := range slices.SortedStableFunc(slices.Values(candidates), surestFirst) {
			if request.K == 0 || i < request.K {
				result.Pairs = append(result.Pairs, c.Pair)
			} else {
				result.Dropped = append(result.Dropped, selectkb.Dropped{Pair: c.Pair, Reason: selectkb.BeyondK})
			}
		}
		return result, nil
	})
}

// Oracle measures g alone. It prompts with each labelled answer that is a quote, and
// keeps every question, to be compared with the one that the answer was given to.
func Oracle(name string, g generate.Generator) System {
	return System{name, func(ctx context.Context, p dataset.Passage, _ int) (Output, error) {
		in, out := generate.Input{Passage: p.Passage}, Output{Targets: []string{}}
		for _, qa := range p.QAs {
			i := slices.IndexFunc(qa.Answers, func(a dataset.Answer) bool { return !a.Span.Empty() })
			if qa.Answerable && i >= 0 {
				in.Prompts = append(in.Prompts, prompts.Prompt{Answer: p.WholeSentences(qa.Answers[i].Span)})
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
