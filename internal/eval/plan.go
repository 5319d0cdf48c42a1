package eval

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/protege-qg/protege"
	"github.com/protege-qg/protege/generate"
	"github.com/protege-qg/protege/internal/questionfile"
	"github.com/protege-qg/protege/models"
	"github.com/protege-qg/protege/prompts"
	"github.com/protege-qg/protege/prompts/cagnn"
)

// A Plan names the systems to compare: each kind of prompts under each selection and,
// where that is greedy, each η.
type Plan struct {
	Prompts    []string  // such as "default" or "windows:2"; "oracle" and "data" have no selection
	Selections []string  // "greedy" or "none"
	Etas       []float64 // none leaves η at its default
	Floor      *float64
	Baselines  Baselines

	// The models, which are asked for only if a system needs them.
	Runtime   func() (*models.Runtime, error)
	Generator func() (generate.Generator, error)
	Adapter   func(path string) (*generate.Model, error)
}

// Baselines are the paper's two. Each is left out if it has no adapter.
type Baselines struct {
	Beam, Prompt string // the paths of their adapters
	Groups       int
	Penalty      float64
}

// Systems checks the whole plan and then opens its systems, which close with the runtime.
func (p Plan) Systems(ctx context.Context) ([]System, error) {
	prompters, err := p.check()
	if err != nil {
		return nil, err
	}
	var systems []System
	for i, name := range p.Prompts {
		more, err := p.open(ctx, name, prompters[i])
		if err != nil {
			return nil, err
		}
		systems = append(systems, more...)
	}
	baselines, err := p.baselines(prompters)
	return append(systems, baselines...), err
}

// baselines returns BASELINE-BEAM, and a BASELINE-PROMPT for each prompter that works by rule.
func (p Plan) baselines(prompters []prompts.Prompter) (systems []System, _ error) {
	if b := p.Baselines; b.Beam != "" {
		model, err := p.Adapter(b.Beam)
		if err != nil {
			return nil, err
		}
		w := Writer{Prompter: NoPrompt, Generator: model.Diverse(b.Groups, b.Penalty)}
		systems = append(systems, w.Likeliest(fmt.Sprintf("baseline-beam groups=%d penalty=%v", b.Groups, b.Penalty)))
	}
	if p.Baselines.Prompt == "" {
		return systems, nil
	}
	model, err := p.Adapter(p.Baselines.Prompt)
	if err != nil {
		return nil, err
	}
	for i, prompter := range prompters {
		if prompter != nil {
			w := Writer{Prompter: prompter, Generator: generate.Joined(model)}
			systems = append(systems, w.Likeliest("baseline-prompt "+p.Prompts[i]))
		}
	}
	return systems, nil
}

// check returns the prompter of each of p.Prompts.
func (p Plan) check() ([]prompts.Prompter, error) {
	for _, selection := range p.Selections {
		if selection != "greedy" && selection != "none" {
			return nil, fmt.Errorf("there is no selection named %q; use greedy or none", selection)
		}
	}
	for _, request := range p.requests() {
		if err := request.Validate(); err != nil {
			return nil, err
		}
	}
	prompters := make([]prompts.Prompter, len(p.Prompts))
	for i, name := range p.Prompts {
		var err error
		if prompters[i], err = rules(name); err != nil {
			return nil, err
		}
	}
	if p.Baselines.Prompt != "" && !slices.ContainsFunc(prompters, func(p prompts.Prompter) bool { return p != nil }) {
		return nil, errors.New("the prompt baseline needs prompts that are made by rule; add one such as windows:1")
	}
	return prompters, nil
}

func (p Plan) requests() []protege.Request {
	if len(p.Etas) == 0 {
		return []protege.Request{{Floor: p.Floor}}
	}
	var requests []protege.Request
	for _, eta := range p.Etas {
		requests = append(requests, protege.Request{Eta: &eta, Floor: p.Floor})
	}
	return requests
}

// open returns the systems that have the named prompts.
func (p Plan) open(ctx context.Context, name string, prompter prompts.Prompter) ([]System, error) {
	if name == "data" {
		return []System{Data()}, nil
	}
	generator, err := p.Generator()
	if err != nil {
		return nil, err
	}
	if name == "oracle" {
		return []System{Oracle(name, generator)}, nil
	}
	options := protege.Options{Prompter: prompter, Generator: generator}
	if options.Runtime, err = p.Runtime(); err != nil {
		return nil, err
	}
	if name == "graph" {
		if options.Prompter, err = cagnn.Open(ctx, options.Runtime); err != nil {
			return nil, err
		}
	}
	var systems []System
	if slices.Contains(p.Selections, "greedy") {
		asker, err := protege.New(ctx, options)
		if err != nil {
			return nil, err
		}
		for _, request := range p.requests() {
			label := name
			if request.Eta != nil {
				label += fmt.Sprint(" eta=", *request.Eta)
			}
			if request.Floor != nil {
				label += fmt.Sprint(" floor=", *request.Floor)
			}
			systems = append(systems, Pipeline(label, asker, request))
		}
	}
	if slices.Contains(p.Selections, "none") {
		options.Selector = likeliest()
		asker, err := protege.New(ctx, options)
		if err != nil {
			return nil, err
		}
		systems = append(systems, Pipeline(name+" unselected", asker, protege.Request{}))
	}
	return systems, nil
}

// rules returns the prompter of a name such as "windows:2", or nil for the prompts
// that are not made by rule.
func rules(name string) (prompts.Prompter, error) {
	switch name {
	case "default", "graph", "oracle", "data":
		return nil, nil
	case "answers":
		return prompts.Answers(), nil
	case "none":
		return NoPrompt, nil
	}
	kind, argument, given := strings.Cut(name, ":")
	n, err := strconv.Atoi(argument)
	switch sized := !given || err == nil && n > 0; {
	case kind == "windows" && sized:
		return prompts.Windows(cmp.Or(n, 1)), nil
	case kind == "keywords" && sized:
		return prompts.Keywords(cmp.Or(n, 10)), nil
	case kind == "entities" && argument != "":
		dictionary, err := questionfile.Open(argument)
		return prompts.Entities(dictionary.Set().Questions), err
	}
	return nil, fmt.Errorf("there are no prompts named %q; use default, answers, graph, windows[:N], keywords[:N], entities:FILE, none, oracle or data", name)
}
