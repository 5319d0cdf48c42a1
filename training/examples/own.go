package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/protege-qg/protege/document"
	"github.com/protege-qg/protege/document/read"
	"github.com/protege-qg/protege/internal/dataset"
	"github.com/protege-qg/protege/kb"
)

// readOwn returns the passages of a user's files, with the questions that their pages
// ask in headings and that their FAQs list.
func readOwn(ctx context.Context, files []string) ([]dataset.Passage, error) {
	var passages []dataset.Passage
	var faq []kb.Pair
	for _, file := range files {
		var more []dataset.Passage
		var pairs []kb.Pair
		var err error
		switch strings.ToLower(filepath.Ext(strings.TrimSuffix(file, ".gz"))) {
		case ".csv", ".tsv":
			pairs, err = readFAQ(file)
		case ".jsonl":
			more, err = dataset.Read(file)
		default:
			more, err = readPages(ctx, file)
		}
		if err != nil {
			return nil, err
		}
		passages, faq = append(passages, more...), append(faq, pairs...)
	}
	return attach(passages, faq), nil
}

func readFAQ(path string) ([]kb.Pair, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	pairs, err := kb.Read(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return pairs, nil
}

// readPages returns the passages of a page, or of a folder of them.
func readPages(ctx context.Context, path string) ([]dataset.Passage, error) {
	var passages []dataset.Passage
	for doc, err := range read.All(ctx, []string{path}, read.Options{}) {
		if err != nil {
			return nil, err
		}
		for _, p := range doc.Passages() {
			passage := dataset.Passage{ID: doc.ID, Passage: p}
			if question, answer, ok := p.Asked(); ok {
				passage.Heading = "" // or the model would learn to copy it
				ask(&passage, question, answer)
			}
			passages = append(passages, passage)
		}
	}
	return passages, nil
}

// attach gives each published pair to the passage that quotes its answer. If there is
// none, or the answer is too common to place, the answer becomes a passage of its own.
func attach(passages []dataset.Passage, faq []kb.Pair) []dataset.Passage {
	pages := len(passages)
	for _, pair := range faq {
		question, answer, ok := pair.Published()
		if !ok {
			continue
		}
		i := quoting(passages[:pages], answer)
		if i < 0 {
			i = len(passages)
			own := document.Passage{Title: pair.Title, Heading: pair.Heading, Text: answer}
			passages = append(passages, dataset.Passage{ID: cmp.Or(pair.Source, pair.ID), Passage: own})
		}
		start := strings.Index(passages[i].Text, answer)
		ask(&passages[i], question, document.Span{Start: start, End: start + len(answer)})
	}
	return passages
}

// quoting returns the index of the only passage that holds answer, or -1.
func quoting(passages []dataset.Passage, answer string) int {
	found := -1
	for i, p := range passages {
		if strings.Contains(p.Text, answer) {
			if found >= 0 {
				return -1
			}
			found = i
		}
	}
	return found
}

func ask(p *dataset.Passage, question string, answer document.Span) {
	if strings.EqualFold(p.Heading, question) {
		p.Heading = ""
	}
	answers := []dataset.Answer{{Text: answer.Of(p.Text), Span: answer}}
	p.QAs = append(p.QAs, dataset.QA{Question: question, Answerable: true, Answers: answers})
}
