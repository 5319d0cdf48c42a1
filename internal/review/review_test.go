package review

import (
	"encoding/json"
	"errors"
	"math"
	"os"
	"strings"
	"testing"

	"github.com/protege-qg/protege/internal/backend"
	"github.com/protege-qg/protege/internal/quizdraft"
	"github.com/protege-qg/protege/internal/testmodels"
)

// This also fails if the answerability adapter, to which the reviewer's adds, changes alone.
func TestOddsMatchPyTorch(t *testing.T) {
	var reference []struct {
		quizdraft.Reading
		Odds float64
	}
	data, err := os.ReadFile("testdata/reference.json")
	if err := errors.Join(err, json.Unmarshal(data, &reference)); err != nil {
		t.Fatal(err)
	}
	m := New(testmodels.Runtime(t))
	defer m.Close()
	for _, want := range reference {
		if got, err := m.Review(t.Context(), []quizdraft.Reading{want.Reading}); err != nil || math.Abs(got[0]-want.Odds) > 0.3 {
			t.Errorf("%q: got %v, %v, want %v to within int8's error", want.Item, got, err, want.Odds)
		}
	}
}

func TestAnyLengthIsReadUntilClose(t *testing.T) {
	m, long := New(testmodels.Runtime(t)), strings.Repeat("word ", 5000)
	readings := []quizdraft.Reading{{}, {Item: long, Topic: long + " > " + long, Answer: long}}
	if odds, err := m.Review(t.Context(), readings); err != nil || len(odds) != 2 {
		t.Errorf("got %v, %v", odds, err)
	}
	if err := m.Close(); err != nil {
		t.Fatal(err)
	}
	if _, err := m.Review(t.Context(), readings); !errors.Is(err, backend.ErrClosed) {
		t.Errorf("after Close, got %v", err)
	}
}
