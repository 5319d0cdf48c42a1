package generate

import (
	"math"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/protege-qg/protege/internal/t5input"
	"github.com/protege-qg/protege/internal/unigram"
)

func logs(probabilities ...float64) (logits []float32) {
	for _, p := range probabilities {
		logits = append(logits, float32(math.Log(p))+7)
	}
	return logits
}

func token(column int) int32 { return []int32{unigram.EOS, 10, 20}[column] }

func TestGreedyOnATable(t *testing.T) {
	g := newGreedy(3, 3, oneBeam)
	for i, step := range []struct {
		logits [][]float32
		rows   []int
	}{
		{[][]float32{logs(.6, .3, .1), logs(.1, .7, .2), logs(.2, .4, .4)}, []int{1, 2}},
		{[][]float32{logs(.9, .05, .05), logs(.1, .1, .8)}, []int{1}},
		{[][]float32{logs(.2, .5, .3)}, nil},
	} {
		if rows, _ := g.advance(step.logits, token); !cmp.Equal(rows, step.rows) {
			t.Fatalf("step %d kept rows %v, want %v", i, rows, step.rows)
		}
	}
	want := []hypothesis{
		{[]int32{unigram.EOS}, math.Log(.6)},
		{[]int32{10, unigram.EOS}, math.Log(.7 * .9)},
		{[]int32{10, 20, 10}, math.Log(.4 * .8 * .5)},
	}
	if diff := cmp.Diff(want, g.hypotheses, cmp.AllowUnexported(hypothesis{}), cmpopts.EquateApprox(0, 1e-5)); diff != "" {
		t.Error(diff)
	}
	if g.hypotheses[2].finished() {
		t.Error("a hypothesis cut at the limit counts as finished")
	}
}

func TestBeamsOfOnePromptAreKeptApart(t *testing.T) {
	g := newGreedy(6, 2, beams{groups: 3, penalty: math.Ln2}) // each earlier use halves a token's odds
	first, second := logs(.05, .55, .4), logs(.6, .35, .05)
	g.advance([][]float32{first, first, first, second, second, second}, token)
	g.advance([][]float32{first, second, first, first}, token)
	want := []hypothesis{
		{tokens: []int32{10, 10}, logProb: math.Log(.55 * .55)},
		{tokens: []int32{20, unigram.EOS}, logProb: math.Log(.4 * .6)},
		{tokens: []int32{10, 20}, logProb: math.Log(.55 * .4)},
		{tokens: []int32{unigram.EOS}, logProb: math.Log(.6)},
		{tokens: []int32{10, 10}, logProb: math.Log(.35 * .55)}, // the other prompt's beams do not count
		{tokens: []int32{unigram.EOS}, logProb: math.Log(.6)},
	}
	for i, h := range g.hypotheses {
		if !cmp.Equal(h.tokens, want[i].tokens) || math.Abs(h.logProb-want[i].logProb) > 1e-5 {
			t.Errorf("beam %d is %v, want %v", i, h, want[i])
		}
	}
}

func TestUnknownCharactersComeFromThePassage(t *testing.T) {
	const unknown = unigram.Unknown
	in := t5input.Input{Text: "M{n}x~n", Context: []int32{10, unknown, 11, unknown, 12, unknown, 11}}
	for i, id := range in.Context {
		in.Tokens = append(in.Tokens, unigram.Token{ID: id, Start: i, End: i + 1})
	}
	for _, c := range []struct {
		question []int32
		want     string
	}{
		{[]int32{10, unknown, 11}, "{"},
		{[]int32{11, unknown, 99}, "}"},
		{[]int32{99, unknown, 11}, unigram.Missing}, // two places agree as well
		{[]int32{99, unknown, 98}, unigram.Missing}, // none agrees
	} {
		if got := original(c.question, 1, in); got != c.want {
			t.Errorf("%v: got %q, want %q", c.question, got, c.want)
		}
	}
}
