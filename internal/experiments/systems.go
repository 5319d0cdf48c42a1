package main

import (
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/protege-qg/protege"
	"github.com/protege-qg/protege/document"
	"github.com/protege-qg/protege/generate"
	"github.com/protege-qg/protege/internal/dataset"
	"github.com/protege-qg/protege/internal/eval"
	"github.com/protege-qg/protege/kb"
	"github.com/protege-qg/protege/prompts"
	"github.com/protege-qg/protege/selectkb"
	"github.com/protege-qg/protege/selectkb/answerability"
)

// The adapters in the work folder, less ".safetensors". The other two are named for their MIXUP too.
const (
	dualAdapter   = "learned"
	beamAdapter   = "beam"
	promptAdapter = "prompt"

	shippedAdapter = "base" // not in that folder
)

const defaultEta = 0.5

// sentences is the paper's best prompter, and that of every table but the prompts' own.
var sentences = prompts.Windows(1)

// generator returns what form makes of an adapter. Its name must tell it from the adapter's other forms.
func (l *lab) generator(adapter, name string, form func(*generate.Model) generate.Generator) generate.Generator {
	if l.err != nil {
		return nil
	}
	if l.models[adapter] == nil {
		path := adapter
		if adapter != shippedAdapter {
			path = filepath.Join(l.Work, adapter+".safetensors")
		}
		m, err := generate.Open(l.ctx, l.rt, generate.Options{Model: path})
		if !l.ok(err) {
			return nil
		}
		l.models[adapter] = m
	}
	return l.cache.generator(l.models[adapter].Name()+name, form(l.models[adapter]))
}

func (l *lab) dual(adapter string) generate.Generator {
	return l.generator(adapter, "", func(m *generate.Model) generate.Generator { return m })
}

func (l *lab) joined() generate.Generator {
	return l.generator(promptAdapter, " joined", func(m *generate.Model) generate.Generator { return generate.Joined(m) })
}

// A search is the two parameters of diverse beam search.
type search struct {
	groups  int
	penalty float64
}

func (s search) String() string { return fmt.Sprintf("groups=%d penalty=%v", s.groups, s.penalty) }

func (l *lab) beams(s search) generate.Generator {
	return l.generator(beamAdapter, " "+s.String(), func(m *generate.Model) generate.Generator { return m.Diverse(s.groups, s.penalty) })
}

// likeliest is a system without selection.
func (l *lab) likeliest(name string, p prompts.Prompter, g generate.Generator) eval.System {
	return eval.Writer{Prompter: p, Generator: g, Relevance: l.selector()}.Likeliest(name)
}

// greedy is a system with selection, unless only its candidates are wanted.
func (l *lab) greedy(name string, p prompts.Prompter, g generate.Generator, eta float64) eval.System {
	if l.Pending != "" {
		return l.likeliest(name, p, g)
	}
	return eval.Writer{Prompter: p, Generator: g, Relevance: l.selector()}.Greedy(name, eta)
}

// selector returns the shipped selector's scores, or nil if nothing is being selected.
func (l *lab) selector() selectkb.Relevance {
	if l.relevance != nil || l.Pending != "" || l.err != nil {
		return l.relevance
	}
	model, err := answerability.Open(l.ctx, l.rt)
	if !l.ok(err) {
		return nil
	}
	// The model has no name, but a retrained one gives this pair another score.
	probe, err := model.Score(l.ctx, []selectkb.Candidate{{Pair: kb.Pair{Question: "When does it open?", Answer: "It opens at 8."}, LogProb: -0.5}})
	if l.ok(err) {
		l.relevance = l.cache.relevance(fmt.Sprint("selector ", probe), model.Score)
	}
	return l.relevance
}

// shipped is the default pipeline, with a limit on its pairs; 0 is none.
func (l *lab) shipped(name string, limit int, request protege.Request) eval.System {
	options := protege.Options{Runtime: l.rt, Generator: l.dual(shippedAdapter)}
	if l.err != nil {
		return eval.System{}
	}
	p, err := protege.New(l.ctx, options) // its models close with the runtime
	l.ok(err)
	pipeline := eval.Pipeline(name, p, request)
	return eval.System{Name: name, Ask: func(ctx context.Context, passage dataset.Passage, _ int) (eval.Output, error) {
		return pipeline.Ask(ctx, passage, limit)
	}}
}

// keywordsOf prompts with the best keyword of each window, as the adapters were trained to be.
func keywordsOf(windows prompts.Prompter) prompts.Prompter {
	return prompts.Func(func(ctx context.Context, p document.Passage) ([]prompts.Prompt, error) {
		list, err := windows.Prompts(ctx, p)
		for i, window := range list {
			if keywords := prompts.RAKE(window.Answer.Of(p.Text)); len(keywords) > 0 {
				list[i].Text = keywords[0].Text
			}
		}
		return list, err
	})
}

// entities stands in for the paper's dictionary of its domain: the keywords of the training questions.
func (l *lab) entities() prompts.Prompter {
	const common, most = 2, 8
	counts := map[string]int{}
	for _, p := range l.read(webfaqTrain) {
		for _, qa := range p.QAs {
			for _, keyword := range prompts.RAKE(qa.Question) {
				counts[strings.ToLower(keyword.Text)]++
			}
		}
	}
	maps.DeleteFunc(counts, func(_ string, n int) bool { return n < common })
	all := prompts.Entities(slices.Sorted(maps.Keys(counts)))
	// Most words are in so large a dictionary. The longest entries are the likeliest to be names of things.
	return prompts.Func(func(ctx context.Context, p document.Passage) ([]prompts.Prompt, error) {
		list, err := all.Prompts(ctx, p)
		slices.SortStableFunc(list, func(a, b prompts.Prompt) int { return len(b.Text) - len(a.Text) })
		list = slices.CompactFunc(list, func(a, b prompts.Prompt) bool { return a.Text == b.Text })
		return list[:min(most, len(list))], err
	})
}
