package main

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/protege-qg/protege/internal/dataset"
	"github.com/protege-qg/protege/internal/words"
	"github.com/protege-qg/protege/prompts"
)

// maxPassageBytes leaves out passages far longer than those the model meets in use.
const maxPassageBytes = 2000

// A source is one entry of a mix: which passages to take, and how to prompt for their questions.
type source struct {
	File   string `json:"file"`   // in the data folder, or beside the mix if it starts with "."
	Except string `json:"except"` // a file of passage IDs to leave out, one a line
	Pairs  string `json:"pairs"`  // a file of pairs on the passages, to take in place of their own questions
	Spans  bool   `json:"spans"`  // take every span that might be asked about, with no question
	Widen  bool   `json:"widen"`  // widen each answer to whole sentences
	Mark   bool   `json:"mark"`   // end each question with a question mark, which search queries lack
	Skip   int    `json:"skip"`   // leave out this many of the richest passages...
	Take   int    `json:"take"`   // ...and take this many of the next; 0 takes all
	Repeat int    `json:"repeat"` // how many times to write each, with fresh draws; 0 is once
	shares

	passages []dataset.Passage // all of File's
}

// readMix returns the sources of a mix file, with their passages.
func readMix(path, dataDir string) ([]source, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	var sources []source
	if err := decoder.Decode(&sources); err != nil {
		return nil, fmt.Errorf("%s is not a mix: %w", path, err)
	}
	for i := range sources {
		s := &sources[i]
		if min(s.Skip, s.Take, s.Repeat) < 0 || !s.valid() {
			return nil, fmt.Errorf("%s: %s: counts and shares cannot be negative, nor the prompts' shares sum to over 1", path, s.File)
		}
		for _, name := range []*string{&s.File, &s.Except, &s.Pairs} {
			switch {
			case strings.HasPrefix(*name, "."):
				*name = filepath.Join(filepath.Dir(path), *name)
			case *name != "" && !filepath.IsAbs(*name):
				*name = filepath.Join(dataDir, *name)
			}
		}
		if s.passages, err = dataset.Read(s.File); err != nil {
			return nil, fmt.Errorf("%s: %w (--data names the folder of its data sets)", path, err)
		}
		if s.Pairs != "" {
			if s.passages, err = dataset.WithPairs(s.passages, s.Pairs); err != nil {
				return nil, fmt.Errorf("%s: %w", path, err)
			}
		}
	}
	return sources, nil
}

// choose returns the passages that s asks for, with only the questions that they answer.
func (s source) choose(ctx context.Context) ([]dataset.Passage, error) {
	except := map[string]bool{}
	if s.Except != "" {
		ids, err := os.ReadFile(s.Except)
		if err != nil {
			return nil, err
		}
		for id := range strings.FieldsSeq(string(ids)) {
			except[id] = true
		}
	}
	var chosen []dataset.Passage
	for _, p := range s.passages {
		p.QAs = slices.DeleteFunc(slices.Clone(p.QAs), func(qa dataset.QA) bool {
			return !qa.Answerable || len(qa.Answers) == 0 || qa.Answers[0].Span.Empty()
		})
		for i, qa := range p.QAs {
			p.QAs[i] = s.tidy(p, qa)
		}
		if s.Spans {
			var err error
			if p.QAs, err = spans(ctx, p); err != nil {
				return nil, err
			}
		}
		if len(p.QAs) > 0 && len(p.Text) <= maxPassageBytes && !except[p.ID] {
			chosen = append(chosen, p)
		}
	}
	if s.Skip > 0 || s.Take > 0 {
		slices.SortStableFunc(chosen, func(a, b dataset.Passage) int { return cmp.Compare(richness(b), richness(a)) })
		chosen = chosen[min(s.Skip, len(chosen)):]
		chosen = chosen[:min(cmp.Or(s.Take, len(chosen)), len(chosen))]
	}
	return chosen, nil
}

// spans returns, without questions, p's answers and those that the rules propose.
func spans(ctx context.Context, p dataset.Passage) (blank []dataset.QA, _ error) {
	proposed, err := prompts.Answers().Prompts(ctx, p.Passage)
	for _, qa := range p.QAs {
		proposed = append(proposed, prompts.Prompt{Answer: qa.Answers[0].Span})
	}
	seen := map[string]bool{}
	for _, prompt := range proposed {
		text := prompt.Answer.Of(p.Text)
		if key := strings.Join(words.Content(text), " "); !seen[key] {
			seen[key] = true
			blank = append(blank, dataset.QA{Answers: []dataset.Answer{{Text: text, Span: prompt.Answer}}})
		}
	}
	return blank, err
}

// tidy gives a data set's question and answer the form of the generator's own.
func (s source) tidy(p dataset.Passage, qa dataset.QA) dataset.QA {
	if s.Widen {
		span := p.WholeSentences(qa.Answers[0].Span)
		qa.Answers = []dataset.Answer{{Text: span.Of(p.Text), Span: span}}
	}
	if s.Mark {
		qa.Question = strings.TrimRight(qa.Question, "?. ") + "?"
	}
	return qa
}

// richness is what a passage teaches for what it costs to train on: questions for each byte.
// Lists, steps and specifications count for more, because the model is weakest on them.
func richness(p dataset.Passage) float64 {
	const templateBytes, listBonus = 150, 1.25
	r := float64(len(p.QAs)) / float64(templateBytes+len(p.Text))
	if strings.Contains(p.Text, "\n") {
		r *= listBonus
	}
	return r
}
