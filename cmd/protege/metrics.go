package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/protege-qg/protege/internal/questionfile"
	"github.com/protege-qg/protege/kb"
	"github.com/protege-qg/protege/metrics"
	"github.com/protege-qg/protege/metrics/bertscore"
	"github.com/protege-qg/protege/metrics/fidelity"
	"github.com/protege-qg/protege/models"
)

type metricsCommand struct {
	File       string `arg:"" help:"The JSONL or CSV that ask writes, or one question a line; - is standard input."`
	References string `placeholder:"FILE" help:"Score each question against the same line of this file."`
	JSON       bool   `name:"json" help:"Print one JSON object."`
	BERTScore  bool   `name:"bertscore" help:"Add BERTScore: against the references or, with none, among the questions. Downloads 500 MB."`
	Fidelity   bool   `help:"Add the probability that each pair's quote answers its question. Downloads 500 MB."`
	runtimeFlags
}

func (m *metricsCommand) Run(ctx context.Context, c *console) error {
	file, set, err := m.read(c)
	if err != nil {
		return err
	}
	scores, err := metrics.Default().Measure(ctx, set)
	if err != nil {
		return err
	}
	if sets := file.BySource(); len(sets) > 1 {
		means, err := metrics.Average(ctx, metrics.Diversity{}, sets)
		if err != nil {
			return err
		}
		scores = append(scores, means...)
	}
	if m.BERTScore || m.Fidelity {
		more, err := m.withModels(ctx, c, set, file.Pairs)
		if err != nil {
			return err
		}
		scores = append(scores, more...)
	}
	return m.print(c, len(set.Questions), scores)
}

func (m *metricsCommand) read(c *console) (questionfile.File, metrics.Set, error) {
	open := func(path string) (questionfile.File, error) {
		if path == "-" {
			return questionfile.Read("standard input", c.in)
		}
		return questionfile.Open(path)
	}
	file, err := open(m.File)
	if err == nil && m.Fidelity && slices.ContainsFunc(file.Pairs, func(p kb.Pair) bool { return p.Answer == "" }) {
		err = errors.New("--fidelity needs each question's answer; give the file that `protege ask --format jsonl` writes")
	}
	if err != nil || m.References == "" {
		return file, file.Set(), err
	}
	references, err := open(m.References)
	if err != nil {
		return file, metrics.Set{}, err
	}
	questions, err := file.Against(references)
	if blank := len(questions) - len(file.Pairs); blank > 0 {
		c.notef("%s is blank opposite %d of the references; each such line scores 0", file.Name, blank)
	}
	return file, metrics.Set{Questions: questions, References: slices.Collect(slices.Chunk(references.Set().Questions, 1))}, err
}

func (m *metricsCommand) withModels(ctx context.Context, c *console, set metrics.Set, pairs []kb.Pair) (metrics.Scores, error) {
	rt, err := m.openRuntime(ctx, c, models.Options{})
	if err != nil {
		return nil, err
	}
	defer rt.Close()
	var all []metrics.Metrics
	if m.BERTScore {
		scorer, err := bertscore.Open(ctx, rt, bertscore.Options{})
		if err != nil {
			return nil, err
		}
		if all = append(all, scorer); set.References == nil {
			all[0] = scorer.Pairwise()
		}
	}
	if m.Fidelity {
		judge, err := fidelity.Open(ctx, rt)
		if err != nil {
			return nil, err
		}
		all = append(all, metrics.Func(func(ctx context.Context, _ metrics.Set) (metrics.Scores, error) { return judge.Pairs(ctx, pairs) }))
	}
	return metrics.All(all...).Measure(ctx, set)
}

func (m *metricsCommand) print(c *console, questions int, scores metrics.Scores) error {
	if !m.JSON {
		_, err := fmt.Fprintf(c.out, "questions: %d\n%s", questions, scores)
		return err
	}
	signatures := map[string]string{}
	object := map[string]any{"questions": questions, "signatures": signatures}
	for _, s := range scores {
		object[s.Name], signatures[s.Name] = s.Value, s.Signature
	}
	return json.NewEncoder(c.out).Encode(object)
}
