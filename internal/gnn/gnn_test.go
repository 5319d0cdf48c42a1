package gnn

import (
	"encoding/json"
	"flag"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"pgregory.net/rapid"

	"github.com/protege-qg/protege/document"
	"github.com/protege-qg/protege/internal/bert"
	"github.com/protege-qg/protege/internal/tensors"
	"github.com/protege-qg/protege/internal/testmodels"
	weights "github.com/protege-qg/protege/internal/weights/cagnn"
)

var update = flag.Bool("update", false, "rewrite testdata/graphs.jsonl; then run protege_training.cagnn.parity")

func passage(title, text string) document.Passage {
	return document.Passage{Title: title, Text: text, Sentences: document.Sentences(text)}
}

var parityPassages = []document.Passage{
	passage("Kelo K2", "The K2 costs $59 (£49) and charges in 2 hours. Why wait?\nTo reset the K2:\n1. Hold the button.\n2. Wait for a \"beep\"."),
	passage("", "Returns are free."),
	{Title: "Brio fan", Heading: "Care", Text: "Wipe it. Never soak it.", Sentences: []document.Span{{End: 8}, {Start: 9, End: 23}}},
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func expectedScores(t *testing.T) (scores []Scores) {
	t.Helper()
	if err := json.Unmarshal(must(os.ReadFile("testdata/scores.json")), &scores); err != nil || len(scores) != len(parityPassages) {
		t.Fatalf("%d scores, error %v", len(scores), err)
	}
	return scores
}

func open(t *testing.T) *Model {
	t.Helper()
	m := must(Open(t.Context(), testmodels.Runtime(t), weights.Weights))
	t.Cleanup(func() { _ = m.Close() })
	return m
}

// This fails if a feature changes without the weights.
func TestExamplesAreThoseOfTraining(t *testing.T) {
	tokenizer := open(t).encoder.Tokenizer
	var lines []byte
	for _, p := range parityPassages {
		example, _ := Build(tokenizer, p).Example(Labels{})
		lines = append(append(lines, must(json.Marshal(example))...), '\n')
	}
	if *update {
		if err := os.WriteFile("testdata/graphs.jsonl", lines, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if diff := cmp.Diff(strings.Fields(string(must(os.ReadFile("testdata/graphs.jsonl")))), strings.Fields(string(lines))); diff != "" {
		t.Error(diff)
	}
}

// The network alone, on the very numbers that PyTorch's encoder gave.
func TestNetworkMatchesPyTorch(t *testing.T) {
	m := open(t)
	file := must(tensors.Parse(must(os.ReadFile("testdata/vectors.safetensors"))))
	vectors := slices.Collect(slices.Chunk(file.Matrix("vectors", file.Len("vectors"), encoderWidth).Data, encoderWidth))
	for i, want := range expectedScores(t) {
		g := Build(m.encoder.Tokenizer, parityPassages[i])
		if diff := cmp.Diff(want, m.network.score(g, vectors), cmpopts.EquateApprox(1e-3, 1e-7)); diff != "" {
			t.Errorf("passage %d (-PyTorch +Go):\n%s", i, diff)
		}
		vectors = vectors[len(g.Words):]
	}
}

// From the text. The tolerance is for the int8 encoder, whose rounding moves a score near 0.5
// by about 0.05 and may differ from one processor to another.
func TestModelMatchesPyTorch(t *testing.T) {
	m := open(t)
	for i, want := range expectedScores(t) {
		_, got, err := m.Score(t.Context(), parityPassages[i])
		if diff := cmp.Diff(want, got, cmpopts.EquateApprox(0, 0.1)); err != nil || diff != "" {
			t.Errorf("passage %d, error %v (-PyTorch +Go):\n%s", i, err, diff)
		}
	}
}

func TestWindowsHoldEveryWord(t *testing.T) {
	tokenizer := open(t).encoder.Tokenizer
	p := passage(strings.Repeat("A long title ", 30), strings.Repeat("Unbelievably, the K2-700 hums. ", 100))
	g := Build(tokenizer, p)
	var ids []int64
	for _, w := range g.windows {
		if len(w.types) != len(w.ids) {
			t.Errorf("%d types for %d tokens", len(w.types), len(w.ids))
		}
		ids = append(ids, w.ids[w.text.From:w.text.To]...)
	}
	for _, w := range g.Words {
		if !slices.EqualFunc(tokenizer.Split(w.text), ids[w.tokens.From:w.tokens.To], func(t bert.Token, id int64) bool { return t.ID == id }) {
			t.Fatalf("%q has the tokens %v", w.text, w.tokens)
		}
	}
	if _, ok := g.Example(Labels{}); ok || len(g.windows) < 2 {
		t.Errorf("%d windows; taken for an example: %v", len(g.windows), ok)
	}
}

// Two sentences can be segmented in five ways: {}, {0}, {1}, {0, 1} and {0-1}.
func TestMarginals(t *testing.T) {
	g := outline(passage("", "Fans spin. They hum."))
	got := g.marginals([]float32{math.Ln2, 0, 2 * math.Ln2}) // 0, 0-1 and 1 weigh 2, 1 and 4
	if diff := cmp.Diff([]float32{(2 + 8) / 16.0, 1 / 16.0, (4 + 8) / 16.0}, got, cmpopts.EquateApprox(0, 1e-6)); diff != "" {
		t.Error(diff)
	}
}

func TestEdgesJoinDifferentKinds(t *testing.T) {
	g := outline(passage("", "The fan spins. It hums. Fans wear out."))
	edges := g.edges()
	for _, set := range edges {
		if set.to == set.from {
			t.Errorf("an edge joins two nodes of kind %d", set.to)
		}
	}
	if len(edges) != edgeSets || len(g.Answers) != 6 {
		t.Errorf("%d sets of edges and %d answers", len(edges), len(g.Answers))
	}
	if got := g.Words[1].mentions; !slices.Equal(got, []int{0, 2}) {
		t.Errorf("fan is mentioned in sentences %v, want 0 and 2", got)
	}
}

func TestChooseIsOptimal(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		g := outline(passage("", strings.Repeat("Fans spin. ", rapid.IntRange(1, 6).Draw(t, "sentences"))))
		scores := Scores{Answers: rapid.SliceOfN(rapid.Float32Range(0, 1), len(g.Answers), len(g.Answers)).Draw(t, "scores")}
		var search func(from int) float32 // tries every choice
		search = func(from int) (best float32) {
			for i, a := range g.Answers {
				if a.Sentences.From >= from {
					best = max(best, scores.Answers[i]-Floor+search(a.Sentences.To))
				}
			}
			return best
		}
		var gain float32
		end := 0
		for _, i := range g.Choose(scores, Floor) {
			if g.Answers[i].Sentences.From < end {
				t.Fatalf("answer %d overlaps the one before", i)
			}
			gain, end = gain+scores.Answers[i]-Floor, g.Answers[i].Sentences.To
		}
		if best := search(0); math.Abs(float64(best-gain)) > 1e-5 {
			t.Fatalf("gained %v of a possible %v", gain, best)
		}
	})
}

func TestPhraseKeepsItsSigns(t *testing.T) {
	text := "Pay $59 or 40% at -18 (in cash) for 3-5 days."
	g := outline(passage("", text))
	for want, r := range map[string]Range{"$59": {1, 2}, "40%": {3, 4}, "-18 (in cash)": {5, 8}, "cash": {7, 8}, "3-5 days": {9, 11}} {
		if got := g.Phrase(r).Of(text); got != want {
			t.Errorf("words %v are %q, want %q", r, got, want)
		}
	}
}

func TestLabels(t *testing.T) {
	text := "- It costs $5.\n- It lasts a year."
	price, second := document.Span{Start: 11, End: 13}, document.Span{Start: 15, End: len(text)}
	got, _ := Build(open(t).encoder.Tokenizer, passage("", text)).Example(Labels{
		Runs: true, Phrases: true, Gold: []document.Span{price, second, {}},
		Good: []document.Span{second, second, price}, Bad: []document.Span{{End: 14}},
	})
	if !slices.Equal(got.GoldAnswers, []int{0, 0, 1}) || !slices.Equal(got.GoldPhrases, []int{0, 0, 1, 1 << 3, 0, 0, 0}) ||
		!slices.Equal(got.Verdicts, [][2]int{{1, 0}, {0, 0}, {0, 2}}) {
		t.Errorf("answers %v, phrases %v, verdicts %v", got.GoldAnswers, got.GoldPhrases, got.Verdicts)
	}
}

func TestLoadRefusesDamagedWeights(t *testing.T) {
	if _, err := load(weights.Weights[:len(weights.Weights)/2]); err == nil {
		t.Error("half of the file loaded")
	}
}
