package eval

import (
	"context"
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/protege-qg/protege"
	"github.com/protege-qg/protege/generate"
	"github.com/protege-qg/protege/internal/dataset"
	"github.com/protege-qg/protege/metrics"
	"github.com/protege-qg/protege/prompts"
	"github.com/protege-qg/protege/selectkb"
)

const file = `
{"id": "k2", "heading": "Battery", "context": "The speaker charges in two hours. The speaker plays for a day. The speaker weighs a pound.", "qas": [
	{"question": "What about the speaker charges in two hours?", "answers": [{"text": "two hours"}]},
	{"question": "Who sells it?", "answerable": false},
	{"question": "How heavy?", "answers": [{"text": "a pound"}]}]}
{"id": "returns", "context": "Returns are free for a month.", "qas": [{"question": "Why?", "answers": [{"text": "free"}]}]}`

// echo turns each prompt into a question, and is surer of later ones.
var echo = generate.Func(func(_ context.Context, inputs []generate.Input) ([][]generate.Question, error) {
	questions := make([][]generate.Question, len(inputs))
	for i, in := range inputs {
		for j, p := range in.Prompts {
			subject := strings.ToLower(strings.TrimSuffix(p.Answer.Of(in.Passage.Text), "."))
			questions[i] = append(questions[i], generate.Question{Prompt: j, Text: "What about " + subject + "?", LogProb: float64(j - 9)})
		}
	}
	return questions, nil
})

func run(t *testing.T, system System, opts Options) Result {
	t.Helper()
	passages, err := dataset.Decode(strings.NewReader(file))
	if err != nil {
		t.Fatal(err)
	}
	result, err := Run(t.Context(), system, passages, opts)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func expect(t *testing.T, r Result, cells map[string]string) {
	t.Helper()
	for name, want := range cells {
		if got := r.cell(name); got != want {
			t.Errorf("%s of %s = %s, want %s", name, r.System, got, want)
		}
	}
}

func TestDiversityIsOfFullSetsAndFidelityOfEveryQuestion(t *testing.T) {
	onlySpeakers := metrics.Func(func(_ context.Context, set metrics.Set) (metrics.Scores, error) {
		return metrics.Scores{{Name: "fidelity", Value: float64(min(1, strings.Count(set.Passages[0], "speaker")))}}, nil
	})
	expect(t, run(t, Data(), Options{K: 2, Fidelity: onlySpeakers}), map[string]string{
		"questions":   "1.500 [1.000, 2.000] (2)",
		"ent1":        "3.322 [3.322, 3.322] (1)", // ten different words
		"fidelity":    "0.667 [0.000, 1.000] (2)",
		"top1_meteor": "-",
	})
}

func TestOracle(t *testing.T) {
	expect(t, run(t, Oracle("oracle", echo), Options{K: 1}), map[string]string{"rouge_l": "0.333 [0.000, 0.500] (2)", "top1_rouge_l": "-"})
}

func TestUnselectedPipeline(t *testing.T) {
	p, err := protege.New(t.Context(), protege.Options{Prompter: prompts.Windows(1), Generator: echo, Selector: likeliest()})
	if err != nil {
		t.Fatal(err)
	}
	defer p.Close()
	expect(t, run(t, Pipeline("windows", p, protege.Request{}), Options{K: 3}), map[string]string{
		"top1_rouge_l": "0.178 [0.000, 0.267] (2)", // the last sentence's question shares 4 words
		"top3_rouge_l": "0.333 [0.000, 0.500] (2)",
		"selector":     "-",
	})
}

func TestIntervalMatchesTheNormalOne(t *testing.T) {
	low, high := interval(400, Estimate{shares: slices.Repeat([]share{{0, 1}, {1, 1}}, 200)}.resampled)
	const margin = 1.96 * 0.5 / 20
	if math.Abs(0.5-margin-low) > 0.005 || math.Abs(0.5+margin-high) > 0.005 {
		t.Errorf("got [%v, %v], want 0.5 ± %v", low, high, margin)
	}
}

func TestAGainIsPaired(t *testing.T) {
	of := func(values ...float64) Estimate {
		tallies := make([]tally, len(values))
		for i, v := range values {
			tallies[i].add(counts, "x", v, "")
		}
		return estimate(tallies)[0]
	}
	gain, err := of(1.5, 15, 150).Over(of(1, 10, 100))
	if err != nil || gain.Value != 0.5 || math.Abs(gain.Low-0.5)+math.Abs(gain.High-0.5) > 1e-9 {
		t.Errorf("got %+v, %v; every passage gains a half", gain, err)
	}
	if _, err := of(1, 2).Over(of(1)); err == nil {
		t.Error("compared different passages")
	}
}

func TestWritersRankAndFillTheirSets(t *testing.T) {
	const (
		faulty = "Who is Zed Zorro?" // names what the passage does not
		charge = "How long does the speaker take to charge?"
		weight = "What does the speaker weigh?"
	)
	w := Writer{
		Prompter: prompts.Windows(1),
		Generator: generate.Func(func(context.Context, []generate.Input) ([][]generate.Question, error) {
			return [][]generate.Question{{
				{Prompt: 2, Text: weight, LogProb: -4}, {Text: charge, LogProb: -3}, {Text: charge, LogProb: -2}, {Prompt: 1, Text: faulty, LogProb: -1},
			}}, nil
		}),
		Relevance: func(_ context.Context, candidates []selectkb.Candidate) (scores []float64, _ error) {
			for _, c := range candidates {
				scores = append(scores, -c.LogProb/4)
			}
			return scores, nil
		},
	}
	passages, _ := dataset.Decode(strings.NewReader(file))
	for _, c := range []struct {
		system System
		want   []string
	}{
		{w.Likeliest("likeliest"), []string{faulty, charge, weight, charge}},
		{w.Greedy("greedy", 0), []string{weight, charge, faulty, charge}},
	} {
		out, err := c.system.Ask(t.Context(), passages[0], 3)
		if err != nil || !slices.Equal(out.Questions, c.want) || len(out.Scores) != 3 {
			t.Errorf("%s gave %+v, %v; want %q", c.system.Name, out, err, c.want)
		}
	}
}

func TestNearestPairs(t *testing.T) {
	system := System{"one", func(_ context.Context, p dataset.Passage, _ int) (Output, error) {
		if p.ID == "returns" {
			return Output{}, nil
		}
		return Output{Questions: []string{"Who?", "how heavy"}, Answers: []string{"No one.", "It weighs a pound."}}, nil
	}}
	third := "0.333 [0.000, 0.500] (2)"
	expect(t, run(t, system, Options{K: 3, Nearest: true}), map[string]string{"exact_match": third, "holds_answer": third})
}

func TestSamplesNest(t *testing.T) {
	var passages []dataset.Passage
	for _, id := range "abcdefghij" {
		passages = append(passages, dataset.Passage{ID: string(id)})
	}
	ids := func(n int, seed uint64) (ids string) {
		for _, p := range Sample(passages, n, seed) {
			ids += p.ID
		}
		return ids
	}
	if a, b, c := ids(3, 1), ids(6, 1), ids(6, 2); len(a) != 3 || !strings.HasPrefix(b, a) || b == c || ids(0, 1) != "abcdefghij" {
		t.Errorf("got %s, %s and %s", a, b, c)
	}
}

func TestBadPlansLoadNoModel(t *testing.T) {
	for want, plan := range map[string]Plan{
		`named "windows:0"`: {Prompts: []string{"default", "windows:0"}},
		`named "entities"`:  {Prompts: []string{"entities"}},
		"no-such-file":      {Prompts: []string{"entities:no-such-file"}},
		`named "lazy"`:      {Prompts: []string{"default"}, Selections: []string{"lazy"}},
		"made by rule":      {Prompts: []string{"default"}, Baselines: Baselines{Prompt: "x"}},
		"1.5":               {Prompts: []string{"default"}, Etas: []float64{0, 1.5}},
	} {
		plan.Generator = func() (generate.Generator, error) { return nil, errors.New("loaded") }
		if _, err := plan.Systems(t.Context()); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
