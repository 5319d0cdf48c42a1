package generate_test

import (
	"context"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/protege-qg/protege/document"
	"github.com/protege-qg/protege/generate"
	"github.com/protege-qg/protege/prompts"
)

func TestDiverse(t *testing.T) {
	const groups = 10 // seven prompts then need two jobs
	m, in := open(t, generate.Options{Model: "small"}), catalogue(15)[14]
	plain, diverse := run(t, m, in)[0], run(t, m.Diverse(groups, 2), in)[0]
	if len(diverse) != groups*len(in.Prompts) {
		t.Fatalf("got %d questions for %d prompts", len(diverse), len(in.Prompts))
	}
	for i, first := range plain {
		beams, texts := diverse[i*groups:][:groups], map[string]bool{}
		for _, q := range beams {
			texts[q.Text] = true
		}
		stray := slices.ContainsFunc(beams, func(q generate.Question) bool { return q.Prompt != i })
		if beams[0].Text != first.Text || len(texts) < groups/2 || stray {
			t.Errorf("prompt %d gave %q alone, and these beams: %+v", i, first.Text, beams)
		}
	}
	for want, g := range map[string]generate.Generator{
		"0 groups": m.Diverse(0, 1), "49 groups": m.Diverse(49, 1), "is -1": m.Diverse(3, -1), "is NaN": m.Diverse(3, math.NaN()),
	} {
		if _, err := g.Generate(t.Context(), []generate.Input{in}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got error %v, want one with %q", err, want)
		}
	}
}

func TestJoined(t *testing.T) {
	echo := generate.Joined(generate.Func(func(_ context.Context, inputs []generate.Input) (questions [][]generate.Question, _ error) {
		for _, in := range inputs {
			if !slices.Equal(in.Prompts, []prompts.Prompt{{}}) {
				t.Errorf("the model was given the prompts %v", in.Prompts)
			}
			questions = append(questions, []generate.Question{{Text: in.Passage.Text}})
		}
		return questions, nil
	}))
	passage := document.Passage{Text: "It boils. It pours."}
	got := run(t, echo, generate.Input{Passage: passage}, generate.Input{
		Passage: passage, Prompts: []prompts.Prompt{{Answer: document.Span{End: 9}}, {Text: "spout"}, {}},
	})
	want := [][]generate.Question{nil, {
		{Prompt: 0, Text: "It boils. It pours. Ask about: It boils."},
		{Prompt: 1, Text: "It boils. It pours. Ask about: spout"},
		{Prompt: 2, Text: "It boils. It pours."},
	}}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
	outside := generate.Input{Passage: passage, Prompts: []prompts.Prompt{{Answer: document.Span{End: 99}}}}
	if _, err := echo.Generate(t.Context(), []generate.Input{outside}); err == nil || !strings.Contains(err.Error(), "outside the passage") {
		t.Errorf("a span outside the passage gave %v", err)
	}
}
