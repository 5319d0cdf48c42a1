package gnn

import (
	"slices"

	"github.com/protege-qg/protege/document"
)

// exampleSentences bounds an example: one long passage would pad a whole batch.
const exampleSentences = 12

// Labels are what is known of a passage's spans.
type Labels struct {
	Runs, Phrases bool            // which kind of candidate Gold is a full list of, if any
	Gold          []document.Span // those that a question was written for
	Good, Bad     []document.Span // one for each judged pair that the generator wrote
}

// An Example is a graph with its labels, as training reads it: a list of numbers for each
// token, word, sentence or answer. A set of flags or of indexes is the bits of one number.
type Example struct {
	Labelled [2]bool `json:"labelled"` // are the runs, and are the phrases?

	IDs   []int64 `json:"ids"`
	Types []int64 `json:"types"`

	WordTokens   [][2]int `json:"word_tokens"`
	WordFeatures []int    `json:"word_features"`
	Mentions     []int    `json:"mentions"`
	Reach        []int    `json:"reach"`
	GoldPhrases  []int    `json:"gold_phrases"` // bit n is for the phrase of n+1 words

	SentenceWords    [][2]int    `json:"sentence_words"`
	SentenceFeatures [][]float32 `json:"sentence_features"`

	AnswerSentences [][2]int    `json:"answer_sentences"`
	AnswerFeatures  [][]float32 `json:"answer_features"`
	GoldAnswers     []int       `json:"gold_answers"`
	Verdicts        [][2]int    `json:"verdicts"` // how many pairs were bad, and how many good
}

// Example returns g with its labels, or false if it is empty or too long to train on.
func (g *Graph) Example(labels Labels) (Example, bool) {
	if len(g.windows) != 1 || len(g.Sentences) > exampleSentences {
		return Example{}, false
	}
	input := g.windows[0]
	e := Example{Labelled: [2]bool{labels.Runs, labels.Phrases}, IDs: input.ids, Types: input.types}
	for _, w := range g.Words {
		var features, mentions int
		for i, flag := range w.features {
			features |= int(flag) << i
		}
		for _, s := range w.mentions {
			mentions |= 1 << s
		}
		e.WordTokens = append(e.WordTokens, [2]int{input.text.From + w.tokens.From, input.text.From + w.tokens.To})
		e.WordFeatures, e.Mentions, e.Reach = append(e.WordFeatures, features), append(e.Mentions, mentions), append(e.Reach, w.reach)
	}
	for _, s := range g.Sentences {
		e.SentenceWords = append(e.SentenceWords, [2]int{s.Words.From, s.Words.To})
		e.SentenceFeatures = append(e.SentenceFeatures, s.features)
	}
	for _, a := range g.Answers {
		e.AnswerSentences = append(e.AnswerSentences, [2]int{a.Sentences.From, a.Sentences.To})
		e.AnswerFeatures = append(e.AnswerFeatures, a.features)
	}
	e.label(g, labels)
	return e, true
}

func (e *Example) label(g *Graph, labels Labels) {
	e.GoldPhrases, e.GoldAnswers, e.Verdicts = make([]int, len(g.Words)), make([]int, len(g.Answers)), make([][2]int, len(g.Answers))
	for _, span := range labels.Gold {
		if r := g.wordsIn(span); labels.Phrases && r.Len() > 0 && r.Len() <= g.Words[r.From].reach {
			e.GoldPhrases[r.From] |= 1 << (r.Len() - 1)
		}
		if i := g.Find(span); labels.Runs && i >= 0 {
			e.GoldAnswers[i] = 1
		}
	}
	for verdict, spans := range [][]document.Span{labels.Bad, labels.Good} {
		for _, span := range spans {
			if i := g.Find(span); i >= 0 {
				e.Verdicts[i][verdict]++
			}
		}
	}
}

// Find returns the index of the answer that has exactly the words of span, or -1.
func (g *Graph) Find(span document.Span) int {
	r := g.wordsIn(span)
	return slices.IndexFunc(g.Answers, func(a Answer) bool { return a.Words == r })
}

func (g *Graph) wordsIn(span document.Span) (r Range) {
	for r.From < len(g.Words) && g.Words[r.From].Span.Start < span.Start {
		r.From++
	}
	r.To = r.From
	for r.To < len(g.Words) && g.Words[r.To].Span.End <= span.End {
		r.To++
	}
	return r
}
