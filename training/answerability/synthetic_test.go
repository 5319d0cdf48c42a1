package main

import (
	"slices"
	"strings"
	"testing"

	"github.com/protege-qg/protege/document"
	"github.com/protege-qg/protege/internal/dataset"
)

func TestSyntheticMarksFollowFromTheFault(t *testing.T) {
	const question, answer = "How long does the speaker charge?", "It takes two hours."
	p := dataset.Passage{Passage: document.FromText("", "The speaker has a cable. "+answer+" Returns are free.").Passages()[0]}
	p.QAs = []dataset.QA{
		{Question: question, Answerable: true, Answers: []dataset.Answer{{Text: answer}}},
		{Question: "How long is the cable?"},
		{Question: "Who makes the cable?"},
	}
	counts := map[string]int{}
	for _, made := range synthesize(slices.Repeat([]dataset.Passage{p}, 200)) {
		for _, got := range made.QAs {
			counts[got.Marks]++
			if intact := got.Question == question && got.Answers[0].Text == answer; intact != (got.Marks == dataset.Good) || strings.HasPrefix(got.Question, "Who") {
				t.Fatalf("got %+v", got)
			}
		}
	}
	if len(counts) != 3 || counts[unanswerable] > counts[dataset.Good]/2 {
		t.Errorf("got %v, want three kinds, with few unanswerable questions", counts)
	}
}
