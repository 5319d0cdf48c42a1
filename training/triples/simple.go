package main

import (
	"io"
	"regexp"
	"strings"

	"golang.org/x/text/cases"
	"golang.org/x/text/language"

	"github.com/protege-qg/protege/triples"
)

type simpleCommand struct {
	File string `arg:"" help:"SimpleQuestions (.jsonl.gz)."`
	Each int    `default:"4" help:"The most questions for one predicate."`
}

var wellFormed = regexp.MustCompile(`^(what|which|who|where|when|how|in wh)\b[^?]*$`)

// Run gives the set's names and questions the capitals and the question mark that they lack.
// A few predicates have most of its questions, and what it teaches is the breadth of the rest.
func (c simpleCommand) Run(out io.Writer) error {
	items, err := readItems(c.File)
	if err != nil {
		return err
	}
	title, taken := cases.Title(language.English).String, map[string]int{}
	for _, it := range items {
		t, question := it.Triples[0], strings.ToLower(strings.TrimRight(it.Question, "?. "))
		if taken[t.Predicate] == c.Each || !wellFormed.MatchString(question) || !strings.Contains(question, " "+t.Subject) {
			continue
		}
		taken[t.Predicate]++
		it.Triples[0] = triples.Triple{Subject: title(t.Subject), Predicate: t.Predicate, Object: title(t.Object)}
		it.Question = title(question[:1]) + strings.Replace(question[1:], " "+t.Subject, " "+title(t.Subject), 1) + "?"
		if err := writeItem(out, it); err != nil {
			return err
		}
	}
	return nil
}
