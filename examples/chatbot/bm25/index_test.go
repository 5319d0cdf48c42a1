package main

import (
	"math"
	"testing"
)

func TestScores(t *testing.T) {
	scores := newIndex([]string{"The cats chase a cat.", "dog", "cat dog"}).scores("Cats?")
	// Two of three texts have the term, and their average length is 2.
	idf := math.Log(1.6)
	for i, want := range []float64{idf * 2 / (2 + 1.65), 0, idf / 2.2} {
		if math.Abs(scores[i]-want) > 1e-12 {
			t.Errorf("text %d scores %v, want %v", i, scores[i], want)
		}
	}
	for i, want := range []float64{1, 0, 0.5} {
		if got := reciprocalRank(scores, i); got != want {
			t.Errorf("text %d has the reciprocal rank %v, want %v", i, got, want)
		}
	}
}

func TestCompare(t *testing.T) {
	if got, want := compare([]float64{0.5, 0.25}, []float64{1, 0.5}), "0.750, +100.0% (+100.0 to +100.0)"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
