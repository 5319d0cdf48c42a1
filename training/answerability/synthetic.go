package main

import (
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/protege-qg/protege/internal/dataset"
	"github.com/protege-qg/protege/internal/words"
)

// The marks that follow from how a pair was made.
const (
	wrongQuote   = "FSP-W"
	unanswerable = "FS--W"
)

// synthesize returns passages with their questions as a strong generator might pair them: some
// rightly, some with the wrong quote, and some that the passage cannot answer at all.
func synthesize(passages []dataset.Passage) []dataset.Passage {
	const wrongShare, perReference = 0.4, 0.3
	random := rand.New(rand.NewPCG(1, 1))
	// Each opening may be as common among unanswerable questions as among the rest, and no
	// more. Otherwise "How much" would give them away.
	room := map[string]float64{}
	made := slices.Clone(passages)
	for i, p := range passages {
		quotes := quotesOf(p)
		made[i].QAs = nil
		for _, qa := range p.QAs {
			quote, first := "", opening(qa.Question)
			switch {
			case qa.Answerable && random.Float64() < wrongShare:
				quote, qa.Marks = closest(qa.Question, quotes, qa.Answers[0].Text), wrongQuote
			case qa.Answerable:
				quote, qa.Marks = qa.Answers[0].Text, dataset.Good
				room[first] += perReference
			case room[first] >= 1:
				quote, qa.Marks = closest(qa.Question, quotes, ""), unanswerable
				room[first]--
			}
			if qa.Answers = []dataset.Answer{{Text: quote}}; quote != "" {
				made[i].QAs = append(made[i].QAs, qa)
			}
		}
	}
	return made
}

func opening(question string) string {
	fields := strings.Fields(strings.ToLower(question))
	return strings.Join(fields[:min(2, len(fields))], " ")
}

// quotesOf returns the passage's sentences and reference answers.
func quotesOf(p dataset.Passage) []string {
	var quotes []string
	for _, s := range p.Sentences {
		quotes = append(quotes, s.Of(p.Text))
	}
	for _, qa := range p.QAs {
		for _, a := range qa.Answers {
			quotes = append(quotes, a.Text)
		}
	}
	return quotes
}

// closest returns the quote that shares most words with question without giving its answer.
// It must share some: a generator's question always echoes its quote, so an easier
// negative would teach nothing.
func closest(question string, quotes []string, answer string) string {
	asked := words.Content(question)
	best, most := "", 0
	for _, quote := range quotes {
		leadIn := strings.HasSuffix(quote, ":") && strings.HasPrefix(answer, quote) && quote != answer
		if leadIn {
			return quote
		}
		if answer != "" && (strings.Contains(answer, quote) || strings.Contains(quote, answer)) {
			continue
		}
		said := words.Content(quote)
		shared := len(slices.DeleteFunc(slices.Clone(asked), func(w string) bool { return !slices.Contains(said, w) }))
		if shared > most {
			best, most = quote, shared
		}
	}
	return best
}
