package main

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"

	"github.com/protege-qg/protege"
	"github.com/protege-qg/protege/generate"
	"github.com/protege-qg/protege/internal/backend"
	"github.com/protege-qg/protege/internal/dataset"
	"github.com/protege-qg/protege/internal/eval"
	"github.com/protege-qg/protege/metrics/bertscore"
	"github.com/protege-qg/protege/metrics/fidelity"
	"github.com/protege-qg/protege/models"
)

type evalCommand struct {
	File      string    `arg:"" help:"Passages with their own questions, as JSON Lines, which may be gzipped."`
	Prompts   []string  `default:"default,data" help:"The systems to compare: default, answers, graph, windows[:N], keywords[:N], entities:FILE, none, oracle (the labelled answers) or data (the file's own questions)."`
	Selection []string  `default:"greedy" help:"greedy, none (the generator's likeliest k), or both."`
	K         int       `short:"k" default:"3" help:"Questions for each passage."`
	Eta       []float64 `placeholder:"X" help:"The weights of diversity to try, from 0 to 1 (default: 0.5)."`
	Floor     *float64  `placeholder:"X" help:"The least score that a pair may have, from 0 to 1."`
	Sample    int       `default:"500" help:"How many passages to draw; 0 is all."`
	Seed      uint64    `default:"1" help:"Chooses the sample."`
	BERTScore bool      `name:"bertscore" default:"true" negatable:"" help:"Measure BERTScore among a passage's questions. Downloads 500 MB."`
	Fidelity  bool      `default:"true" negatable:"" help:"Measure fidelity, the slowest score. Downloads 500 MB."`
	Float32   bool      `name:"float32" help:"Run the question model unquantised."`
	JSON      bool      `name:"json" help:"Print JSON, with each score's signature and every question."`

	BaselineBeam   string  `placeholder:"PATH" help:"Add the paper's BASELINE-BEAM, given an adapter that was trained without prompts."`
	Groups         int     `default:"3" help:"That baseline's groups of beams."`
	Penalty        float64 `default:"20" help:"That baseline's diversity penalty."`
	BaselinePrompt string  `placeholder:"PATH" help:"Add the paper's BASELINE-PROMPT, given an adapter that was trained on joined inputs."`
	modelFlags
}

// passagesPerThread keeps the generator's batches full.
const passagesPerThread = 8

func (e *evalCommand) Run(ctx context.Context, c *console) error {
	passages, err := e.read()
	if err != nil {
		return err
	}
	chat := protege.Options{Model: e.Model}
	if err := e.useChat(&chat); err != nil {
		return err
	}
	m := &evalModels{
		main: chat.Generator, name: e.ChatModel,
		openRuntime: func() (*models.Runtime, error) { return e.openRuntime(ctx, c, models.Options{}) },
		openModel: func(rt *models.Runtime, model string) (*generate.Model, error) {
			return generate.Open(ctx, rt, generate.Options{Model: model, Float32: e.Float32})
		},
	}
	defer m.close()
	plan := eval.Plan{
		Prompts: e.Prompts, Selections: e.Selection, Etas: e.Eta, Floor: e.Floor,
		Baselines: eval.Baselines{Beam: e.BaselineBeam, Prompt: e.BaselinePrompt, Groups: e.Groups, Penalty: e.Penalty},
		Runtime:   m.runtime, Adapter: m.adapter,
		Generator: func() (generate.Generator, error) { return m.generator(e.Model) },
	}
	systems, err := plan.Systems(ctx)
	if err != nil {
		return err
	}
	options, err := e.options(ctx, c, m)
	if err != nil {
		return err
	}
	report := eval.Report{File: e.File, Passages: len(passages), Seed: e.Seed, K: e.K, Model: m.name}
	if len(m.opened) > 0 && (e.Float32 || e.CUDA) {
		report.Model += " float32"
	}
	for _, system := range systems {
		result, err := eval.Run(ctx, system, passages, options)
		if err != nil {
			return err
		}
		report.Results = append(report.Results, result)
	}
	if e.JSON {
		return json.NewEncoder(c.out).Encode(report)
	}
	return report.WriteTable(c.out)
}

func (e *evalCommand) read() ([]dataset.Passage, error) {
	if e.K < 1 {
		return nil, fmt.Errorf("-k is %d; use 1 or more", e.K)
	}
	if e.BaselineBeam != "" && e.Groups < e.K {
		return nil, fmt.Errorf("--groups is %d, and each writes one question; use -k (%d) or more", e.Groups, e.K)
	}
	if e.Sample < 0 {
		return nil, fmt.Errorf("--sample is %d; use 1 or more, or 0 for all", e.Sample)
	}
	passages, err := dataset.Read(e.File)
	if err == nil && len(passages) == 0 {
		err = fmt.Errorf(`%s has no passages; give one JSON object with a "context" a line`, e.File)
	}
	return eval.Sample(passages, e.Sample, e.Seed), err
}

func (e *evalCommand) options(ctx context.Context, c *console, m *evalModels) (eval.Options, error) {
	options := eval.Options{K: e.K, Workers: passagesPerThread * cmp.Or(e.Threads, backend.Processors())}
	options.Progress = func(system string, done, total int) {
		if done == total || done%max(total/20, 10) == 0 {
			c.notef("%s: %d of %d passages", system, done, total)
		}
	}
	if !e.BERTScore && !e.Fidelity {
		return options, nil
	}
	rt, err := m.runtime()
	if err != nil {
		return options, err
	}
	if e.BERTScore {
		scorer, err := bertscore.Open(ctx, rt, bertscore.Options{})
		if err != nil {
			return options, err
		}
		options.Similarity = scorer.Pairwise()
	}
	if e.Fidelity {
		options.Fidelity, err = fidelity.Open(ctx, rt)
	}
	return options, err
}

// evalModels opens each model when it is first asked for, and shares it among the systems.
type evalModels struct {
	openRuntime func() (*models.Runtime, error)
	openModel   func(rt *models.Runtime, model string) (*generate.Model, error)
	rt          *models.Runtime
	opened      []*generate.Model
	main        generate.Generator // that of every system but the baselines
	name        string             // its name
}

func (m *evalModels) runtime() (_ *models.Runtime, err error) {
	if m.rt == nil {
		m.rt, err = m.openRuntime()
	}
	return m.rt, err
}

func (m *evalModels) adapter(name string) (*generate.Model, error) {
	rt, err := m.runtime()
	if err != nil {
		return nil, err
	}
	model, err := m.openModel(rt, name)
	if err == nil {
		m.opened = append(m.opened, model)
	}
	return model, err
}

func (m *evalModels) generator(name string) (generate.Generator, error) {
	if m.main == nil {
		model, err := m.adapter(name)
		if err != nil {
			return nil, err
		}
		m.main, m.name = model, model.Name()
	}
	return m.main, nil
}

func (m *evalModels) close() {
	for _, model := range m.opened {
		_ = model.Close()
	}
	if m.rt != nil {
		_ = m.rt.Close()
	}
}
