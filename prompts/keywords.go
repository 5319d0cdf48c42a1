package prompts

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/protege-qg/protege/document"
	"github.com/protege-qg/protege/internal/prose"
	"github.com/protege-qg/protege/internal/words"
)

// Keywords returns a prompter, "keywords", that asks about the n best keywords that [RAKE]
// finds in each passage. One that occurs once has the sentence around it as its answer,
// widened by [Widen]. An n below 1 is an error.
func Keywords(n int) Prompter {
	return Func(func(_ context.Context, passage document.Passage) ([]Prompt, error) {
		if n < 1 {
			return nil, fmt.Errorf("prompts: %d keywords a passage; give 1 or more", n)
		}
		var prompts []Prompt
		keywords, answers := RAKE(passage.Text), answersIn(passage)
		for _, k := range keywords[:min(n, len(keywords))] {
			p := Prompt{Text: k.Text, From: "keywords"}
			if k.Count == 1 {
				p.Answer = widen(answers, k.Span)
			}
			prompts = append(prompts, p)
		}
		return prompts, nil
	})
}

// A Keyword is a phrase of one to three words.
type Keyword struct {
	Text  string
	Span  document.Span // where it first occurs
	Count int           // how often it occurs, in any inflection
	Score float64
}

const maxKeywordWords = 3

// RAKE returns the keywords of text, best first and otherwise in order (Rose et al., 2010).
// A candidate is a run of words between stop words and punctuation. It scores
//
//	the sum over its words of degree / frequency
//
// where a word's degree is the total length of the candidates that it is in. Unlike the
// paper's, words are compared by stem, and a longer run is cut into candidates of three.
func RAKE(text string) []Keyword {
	var (
		keywords          []Keyword
		stems             [][]string
		index             = map[string]int{}
		degree, frequency = map[string]int{}, map[string]int{}
	)
	for _, phrase := range candidates(text) {
		phraseStems := stemsOf(phrase)
		for _, stem := range phraseStems {
			degree[stem] += len(phrase)
			frequency[stem]++
		}
		key := strings.Join(phraseStems, " ")
		if _, ok := index[key]; !ok {
			index[key] = len(keywords)
			span := spanOf(phrase)
			keywords = append(keywords, Keyword{Text: prose.Squeeze(span.Of(text)), Span: span})
			stems = append(stems, phraseStems)
		}
		keywords[index[key]].Count++
	}
	for i := range keywords {
		for _, stem := range stems[i] {
			keywords[i].Score += float64(degree[stem]) / float64(frequency[stem])
		}
	}
	slices.SortStableFunc(keywords, func(a, b Keyword) int { return cmp.Compare(b.Score, a.Score) })
	return keywords
}

func candidates(text string) [][]words.Word {
	var phrases [][]words.Word
	for _, sentence := range document.Sentences(text) {
		var run []words.Word
		for _, w := range words.Split(sentence.Of(text)) {
			w.Start, w.End = w.Start+sentence.Start, w.End+sentence.Start
			stop := words.Stop(w.Text)
			if len(run) > 0 && (stop || strings.TrimSpace(text[run[len(run)-1].End:w.Start]) != "") {
				phrases, run = append(phrases, cut(run)...), nil
			}
			if !stop {
				run = append(run, w)
			}
		}
		phrases = append(phrases, cut(run)...)
	}
	// A number alone is no keyword.
	return slices.DeleteFunc(phrases, func(phrase []words.Word) bool {
		return !strings.ContainsFunc(spanOf(phrase).Of(text), unicode.IsLetter)
	})
}

// cut leaves the short piece at the front, since English puts a phrase's noun at its end.
func cut(run []words.Word) [][]words.Word {
	var pieces [][]words.Word
	if odd := len(run) % maxKeywordWords; odd > 0 {
		pieces, run = append(pieces, run[:odd]), run[odd:]
	}
	return slices.AppendSeq(pieces, slices.Chunk(run, maxKeywordWords))
}

func spanOf(phrase []words.Word) document.Span {
	return document.Span{Start: phrase[0].Start, End: phrase[len(phrase)-1].End}
}

func stemsOf(phrase []words.Word) []string {
	stems := make([]string, len(phrase))
	for i, w := range phrase {
		stems[i] = words.Stem(w.Text)
	}
	return stems
}
