package answerability

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"math"
	"os"
	"slices"
	"testing"

	"github.com/protege-qg/protege/document"
	"github.com/protege-qg/protege/internal/evidence"
	"github.com/protege-qg/protege/internal/testmodels"
	"github.com/protege-qg/protege/kb"
	"github.com/protege-qg/protege/models"
	"github.com/protege-qg/protege/selectkb"
)

func open(t *testing.T) *Model {
	t.Helper()
	m, err := Open(t.Context(), testmodels.Runtime(t))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = m.Close() })
	return m
}

func candidate(question, answer string, logProb float64) selectkb.Candidate {
	return selectkb.Candidate{Pair: kb.Pair{Question: question, Answer: answer, Title: "Kelo K2 speaker"}, LogProb: logProb}
}

func TestLogitsMatchPyTorch(t *testing.T) {
	var reference []struct {
		evidence.Pair
		Logits []float32
	}
	data, err := os.ReadFile("testdata/reference.json")
	if err := errors.Join(err, json.Unmarshal(data, &reference)); err != nil {
		t.Fatal(err)
	}
	m := open(t)
	for _, want := range reference {
		got, err := m.logits(t.Context(), want.Pair)
		if err != nil || !slices.EqualFunc(got, want.Logits, func(a, b float32) bool { return math.Abs(float64(a-b)) < 0.3 }) {
			t.Errorf("%q: got %v, %v, want %v to within int8's error", want.Question, got, err, want.Logits)
		}
	}
}

func TestEveryFeatureHasAWeight(t *testing.T) {
	want := append(slices.Collect(maps.Keys(evidence.Features(evidence.Pair{}))), "good")
	slices.Sort(want)
	if got := slices.Sorted(maps.Keys(open(t).weights["confidence"])); !slices.Equal(got, want) {
		t.Errorf("the combiner weighs %q, want %q; fit it again", got, want)
	}
}

func TestSelectorKeepsWhatIsAnswered(t *testing.T) {
	const charges, plays = "The K2 charges in 2 hours.", "The battery lasts for 14 hours."
	selector := open(t).Selector()
	for _, logProb := range []float64{-0.3, 0, math.NaN()} {
		for _, c := range []struct {
			question, answer string
			want             int
		}{
			{"How long does the K2 take to charge?", charges, 1},
			{"How long does the battery last?", plays, 1},
			{"Are returns free?", "Returns are free.", 1},
			{"What colours does the K2 come in?", charges, 0},
			{"How much does the K2 cost?", "The K2 is great value.", 0},
		} {
			result, err := selector.Select(t.Context(), []selectkb.Candidate{candidate(c.question, c.answer, logProb)}, selectkb.Request{})
			if err != nil || len(result.Pairs) != c.want {
				t.Errorf("log-probability %v: got %+v, %v, want %d pairs", logProb, result, err, c.want)
			}
		}
	}
}

func TestAPagesOwnQuestionReachesTheFloor(t *testing.T) {
	p := document.FromText("", "# Help\n## Can I pay later?\nSadly not yet, though we are working on it.").Passages()[0]
	own := selectkb.Candidate{Pair: kb.Pair{Question: p.Heading, Answer: p.Text}, Passage: &p, Authored: true}
	scores, err := open(t).Score(t.Context(), []selectkb.Candidate{own})
	if err != nil || scores[0] < highFloor {
		t.Errorf("got %v, %v", scores, err)
	}
}

func TestFloorFallsOnlyForAShortPage(t *testing.T) {
	scores := []float64{0.9, 0.3, 0.6, 0.8}
	for wanted, want := range []float64{highFloor, highFloor, highFloor, 0.6, lowFloor, lowFloor} {
		if got := floor(scores, wanted); got != want {
			t.Errorf("for %d pairs the floor is %v, want %v", wanted, got, want)
		}
	}
}

func TestCancelAndClose(t *testing.T) {
	m, many := open(t), slices.Repeat([]selectkb.Candidate{candidate("Is it loud?", "Yes.", 0)}, 1000)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := m.Score(ctx, many); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v after cancelling", err)
	}
	if err := m.Close(); err != nil {
		t.Fatal(err)
	}
	if _, err := m.Score(t.Context(), many); !errors.Is(err, models.ErrClosed) {
		t.Errorf("got %v after closing", err)
	}
}
