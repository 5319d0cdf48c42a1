package gnn

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"flag"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"github.com/x448/float16"
	"pgregory.net/rapid"

	"github.com/protege-qg/protege/document"
	"github.com/protege-qg/protege/internal/bert"
	"github.com/protege-qg/protege/internal/testmodels"
	weights "github.com/protege-qg/protege/internal/weights/cagnn"
)

var update = flag.Bool("update", false, "rewrite testdata/graphs.*; then run protege_training.cagnn.parity")

func passage(title, text string) document.Passage {
	return document.Passage{Title: title, Text: text, Sentences: document.Sentences(text)}
}

var parityPassages = []document.Passage{
	passage("Kelo K2", "The K2 costs $59 (£49) and charges in 2 hours. Why wait?\nTo reset the K2:\n1. Hold the button.\n2. Wait for a \"beep\"."),
	passage("", "Returns are free."),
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

// The network alone, on the very numbers that PyTorch read.
func TestNetworkMatchesPyTorch(t *testing.T) {
	network := must(Load(weights.Weights))
	lines := json.NewDecoder(bytes.NewReader(must(os.ReadFile("testdata/graphs.jsonl"))))
	halves := must(os.ReadFile("testdata/graphs.f16"))
	for _, want := range expectedScores(t) {
		var g Graph
		if err := lines.Decode(&g); err != nil {
			t.Fatal(err)
		}
		for i := range g.Words {
			for range wordFeatures {
				g.Words[i].Features = append(g.Words[i].Features, float16.Frombits(binary.LittleEndian.Uint16(halves)).Float32())
				halves = halves[2:]
			}
		}
		if diff := cmp.Diff(want, network.Score(&g), cmpopts.EquateApprox(1e-3, 1e-7)); diff != "" {
			t.Errorf("(-PyTorch +Go):\n%s", diff)
		}
	}
}

// From the text, which fails if a feature changes without the weights. The tolerance
// is for the int8 encoder, whose rounding may differ from one processor to another.
func TestFeaturesAreThoseOfTraining(t *testing.T) {
	encoder := must(bert.OpenMiniLM(t.Context(), testmodels.Runtime(t)))
	var lines, features bytes.Buffer
	var graphs []*Graph
	for _, p := range parityPassages {
		g := must(Build(t.Context(), encoder, p))
		graphs = append(graphs, g)
		if err := g.Label(nil).Write(&lines, &features); err != nil {
			t.Fatal(err)
		}
	}
	if *update {
		for name, data := range map[string][]byte{"graphs.jsonl": lines.Bytes(), "graphs.f16": features.Bytes()} {
			if err := os.WriteFile("testdata/"+name, data, 0o600); err != nil {
				t.Fatal(err)
			}
		}
		return
	}
	network := must(Load(weights.Weights))
	for i, want := range expectedScores(t) {
		if diff := cmp.Diff(want, network.Score(graphs[i]), cmpopts.EquateApprox(0, 0.03)); diff != "" {
			t.Errorf("passage %d (-PyTorch +Go):\n%s", i, diff)
		}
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
	if got := g.Words[1].Mentions; !slices.Equal(got, []int{0, 2}) {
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

func TestLabel(t *testing.T) {
	text := "- It costs $5.\n- It lasts a year."
	g := outline(passage("", text))
	got := g.Label([]document.Span{{Start: 11, End: 13}, {Start: 15, End: len(text)}, {}})
	if !slices.Equal(got.GoldAnswers, []int{2}) || !slices.Equal(got.GoldPhrases, []Range{{2, 3}, {3, 7}}) {
		t.Errorf("answers %v, phrases %v", got.GoldAnswers, got.GoldPhrases)
	}
}

func TestLoadRefusesDamagedWeights(t *testing.T) {
	if _, err := Load(weights.Weights[:len(weights.Weights)/2]); err == nil {
		t.Error("half of the file loaded")
	}
}
