package protege_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/protege-qg/protege"
	"github.com/protege-qg/protege/document"
	"github.com/protege-qg/protege/kb"
	"github.com/protege-qg/protege/selectkb"
	"github.com/protege-qg/protege/triples"
)

var price = triples.Set{Source: "kettles.csv", Triples: []triples.Triple{{Subject: "Kelo K2", Predicate: "price", Object: "$49"}}, Answers: []string{"$49"}}

func TestFactsGiveTheTopKSoundQuestions(t *testing.T) {
	p := modelFree(t, protege.Options{Generator: says("What is the price of the Kelo K2?", "What is the Kelo K2's price?", "How much does a Kelo K2 cost?",
		"Does the Kelo K2 cost $49?", "What does the Kelo K3 cost?", "What does the Kelo cost?")})
	for k, want := range map[int][]string{0: {"What is the price of the Kelo K2?"}, 2: {"What is the price of the Kelo K2?", "How much does a Kelo K2 cost?"}} {
		results, err := p.AskFacts(t.Context(), []triples.Set{price}, protege.Request{K: k, Eta: new(0.0)})
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		for _, pair := range results[0].Pairs {
			text := results[0].Document.Text
			if pair.Answer != "For Kelo K2, price: $49." || pair.Answer != text[pair.Start:pair.End] || text[pair.Short.Start:pair.Short.End] != "$49" || pair.ID == "" || pair.Source != price.Source {
				t.Errorf("%+v", pair)
			}
			got = append(got, pair.Question)
		}
		if diff := cmp.Diff(want, got); diff != "" || len(got)+len(results[0].Dropped) != 6 {
			t.Error(diff, results[0].Summary())
		}
		for _, reason := range []selectkb.Reason{selectkb.GivesAway, selectkb.Invented, selectkb.Dependent, selectkb.BeyondK} {
			if !strings.Contains(results[0].Summary(), string(reason)) {
				t.Errorf("none was dropped as %q: %s", reason, results[0].Summary())
			}
		}
	}
}

func TestFactsAndQuestionsThatAreRefused(t *testing.T) {
	p := modelFree(t, protege.Options{})
	if _, err := p.AskFacts(t.Context(), []triples.Set{price, {Triples: price.Triples}}, protege.Request{}); err == nil || !strings.Contains(err.Error(), "set 2: there is no answer") {
		t.Error(err)
	}
	for question, want := range map[string]string{" ": "empty", strings.Repeat("Why? ", 300): "limit is 1000", "電気ケトルは何リットルの水が入りますか？": "English"} {
		if _, err := p.Paraphrase(t.Context(), question, 1); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	p.Close()
	_, factsErr := p.AskFacts(t.Context(), []triples.Set{price}, protege.Request{})
	if _, err := p.Paraphrase(t.Context(), "Why?", 1); !errors.Is(err, protege.ErrClosed) || !errors.Is(factsErr, protege.ErrClosed) {
		t.Error(err, factsErr)
	}
}

func TestWordingsAreCheckedAndStored(t *testing.T) {
	const question, other = "What is the price of the Kelo K2?", "The Kelo K2 has what price?"
	p := modelFree(t, protege.Options{Generator: says(question, "what is the price of the Kelo K2?", other, other,
		"How much is the Kelo?", "How much is the Kelo K2 Max?", "Why is the Kelo K2 that price?", "The price of the Kelo K2")})
	if got, err := p.Paraphrase(t.Context(), question, 5); err != nil || !slices.Equal(got, []string{other}) {
		t.Errorf("got %q, %v", got, err)
	}
	results, err := p.AskFacts(t.Context(), []triples.Set{price}, protege.Request{Wordings: 5, Eta: new(0.0)})
	if err != nil || !slices.Equal(results[0].Pairs[0].Wordings, []string{other}) {
		t.Errorf("got %+v, %v", results, err)
	}
}

func TestATitleNeverShowsTheAnswer(t *testing.T) {
	p := modelFree(t, protege.Options{Generator: says("Who makes the Nimbus kettle?")})
	set := triples.Set{Answers: []string{"Kelo"}, Triples: []triples.Triple{
		{Subject: "Kelo", Predicate: "owns", Object: "Kelo Works"}, {Subject: "Kelo", Predicate: "makes", Object: "Nimbus kettle"},
	}}
	results, err := p.AskFacts(t.Context(), []triples.Set{set}, protege.Request{Eta: new(0.0)})
	if err != nil || results[0].Document.Title != "Nimbus kettle" || len(results[0].Pairs) != 1 || results[0].Pairs[0].Title != "Nimbus kettle" {
		t.Errorf("got %+v, %v", results, err)
	}
}

func TestUpdateKeepsWordings(t *testing.T) {
	want := []string{"Basic has what price?"}
	p := modelFree(t, protege.Options{Generator: says("What is the price of Basic?", want[0])})
	var base kb.Base
	for i, request := range []protege.Request{{K: 1, Wordings: 1}, {K: 1}} {
		page := document.FromText("plans", strings.Repeat("## News\nWe have moved.\n", i)+"## Basic\nThe price of Basic is $5.")
		var err error
		base, _, err = p.Update(t.Context(), base, kb.Revision{Documents: []document.Document{page}}, request)
		if err != nil || len(base.Pairs) != 1 || !slices.Equal(base.Pairs[0].Wordings, want) {
			t.Fatalf("update %d gave %+v, %v", i+1, base.Pairs, err)
		}
	}
}
