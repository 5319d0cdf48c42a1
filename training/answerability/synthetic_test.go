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
	for _, got := range synthesize(slices.Repeat([]dataset.Passage{p}, 200)) {
		counts[got.System]++
		if intact := got.Question == question && got.Answer == answer; intact != (got.Marks == "FSPAW") || strings.HasPrefix(got.Question, "Who") {
			t.Fatalf("got %+v", got)
		}
	}
	if len(counts) != 4 || counts["unanswerable"] > counts["reference"]/2 {
		t.Errorf("got %v, want four kinds, with few unanswerable questions", counts)
	}
}
