package main

import (
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/protege-qg/protege/internal/dataset"
	"github.com/protege-qg/protege/internal/evidence"
	"github.com/protege-qg/protege/internal/words"
)

// untitled is the share of passages shown with no title.
const untitled = 0.1

// synthesize makes pairs whose marks follow from how they were made: reference pairs,
// and the same pairs with one fault each.
func synthesize(passages []dataset.Passage) []pair {
	random := rand.New(rand.NewPCG(1, 1))
	var pairs []pair
	for _, p := range passages {
		quotes := quotesOf(p)
		if random.Float64() < untitled {
			p.Title = ""
		}
		add := func(system, question, answer, marks string) {
			if question != "" && answer != "" {
				seen := evidence.Pair{Question: question, Answer: answer, Title: p.Title, Heading: p.Heading}
				pairs = append(pairs, pair{seen, p.Text, marks, system, p.ID})
			}
		}
		for _, qa := range p.QAs {
			if !qa.Answerable {
				add("unanswerable", qa.Question, closest(qa.Question, quotes, ""), "FS--W")
				continue
			}
			answer := qa.Answers[0].Text
			switch x := random.Float64(); {
			case x < 0.5:
				add("reference", qa.Question, answer, "FSPAW")
			case x < 0.85:
				add("wrong quote", qa.Question, closest(qa.Question, quotes, answer), "FSP-W")
			default:
				add("wrong word", swapWord(random, qa.Question, p.Text), answer, "-S???")
			}
		}
	}
	random.Shuffle(len(pairs), func(i, j int) { pairs[i], pairs[j] = pairs[j], pairs[i] })
	return balanceOpenings(pairs)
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

// swapWord puts another word of the passage in the place of one of the question's, as a
// generator does when it copies from the wrong place. The two end alike where they can, so
// that grammar alone does not give the swap away.
func swapWord(random *rand.Rand, question, context string) string {
	content := func(text string) []words.Word {
		return slices.DeleteFunc(words.Split(text), func(w words.Word) bool { return words.Stop(w.Text) || len(w.Text) < 3 })
	}
	asked, said := content(question), content(context)
	if len(asked) == 0 {
		return ""
	}
	old := asked[random.IntN(len(asked))]
	said = slices.DeleteFunc(said, func(w words.Word) bool {
		return words.Stem(w.Text) == words.Stem(old.Text) || shape(w.Text) != shape(old.Text)
	})
	if len(said) == 0 {
		return ""
	}
	return question[:old.Start] + said[random.IntN(len(said))].Text + question[old.End:]
}

// shape is a word's case and inflection.
func shape(word string) [2]any {
	ending := slices.IndexFunc([]string{"ing", "ed", "ly", "s"}, func(e string) bool { return strings.HasSuffix(word, e) })
	return [2]any{word == strings.ToLower(word), ending}
}

// balanceOpenings thins the unanswerable questions until each two-word opening is as
// common among them as among the references. Otherwise "How much" would give them away.
func balanceOpenings(pairs []pair) []pair {
	const perReference = 0.3
	opening := func(p pair) string {
		fields := strings.Fields(strings.ToLower(p.Question))
		return strings.Join(fields[:min(2, len(fields))], " ")
	}
	room := map[string]float64{}
	for _, p := range pairs {
		if p.System == "reference" {
			room[opening(p)] += perReference
		}
	}
	var kept []pair
	for _, p := range pairs {
		if p.System == "unanswerable" {
			if room[opening(p)]--; room[opening(p)] < -0.5 {
				continue
			}
		}
		kept = append(kept, p)
	}
	return kept
}
