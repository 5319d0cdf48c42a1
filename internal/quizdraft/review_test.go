package quizdraft

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/protege-qg/protege/document"
)

// picky is a reviewer that dislikes a word, and counts how often it reads each reading.
type picky struct {
	word string
	read map[Reading]int
	err  error
}

func (p picky) Review(_ context.Context, readings []Reading) (odds []float64, err error) {
	for _, r := range readings {
		p.read[r]++
		odds = append(odds, map[bool]float64{true: -9, false: 9}[strings.Contains(r.Item, p.word)])
	}
	return odds, p.err
}

func TestAReviewerReadsEachGapOnce(t *testing.T) {
	const text = "The K2 was launched in 2011. The K3 was launched in 2014. The Brio kettle was launched in 2019."
	page, reviewer := NewPage(document.Document{Title: "Kelo K2, K3 and Brio", Text: text}, nil), picky{word: "Brio", read: map[Reading]int{}}
	for _, c := range []struct {
		drafter Drafter
		want    string
	}{{Clozes, "2011 | 2014"}, {Choices, "2011 | 2014"}, {Matchings, ""}} { // a set is as good as its worst
		drafts, err := page.Reviewed(t.Context(), reviewer, c.drafter, 0.8)
		if got := joined(drafts, key); err != nil || got != c.want || c.want == "" && len(drafts) > 0 {
			t.Errorf("got %d drafts with keys %q and error %v, want %q", len(drafts), got, err, c.want)
		}
	}
	if len(page.Likely(Matchings, worthReading)) == 0 {
		t.Error("there was no set to review")
	}
	for r, n := range reviewer.read {
		if n > 1 {
			t.Errorf("%q was read %d times", r.Item, n)
		}
	}
}

func TestAReviewersErrorIsReturned(t *testing.T) {
	page, want := NewPage(document.Document{Text: "The K2 was launched in 2011."}, nil), errors.New("closed")
	if _, err := page.Reviewed(t.Context(), picky{read: map[Reading]int{}, err: want}, Clozes, 0); !errors.Is(err, want) {
		t.Errorf("got %v", err)
	}
}
