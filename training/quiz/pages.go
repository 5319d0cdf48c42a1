package main

import (
	"cmp"
	"strings"

	"github.com/protege-qg/protege/document"
	"github.com/protege-qg/protege/internal/dataset"
	"github.com/protege-qg/protege/internal/quizdraft"
	"github.com/protege-qg/protege/kb"
)

// readPages puts the passages of each title together as a page, with their good pairs.
func readPages(files []string, judged string) ([]*quizdraft.Page, error) {
	pairs, err := dataset.Lines[dataset.Pair](judged)
	if err != nil {
		return nil, err
	}
	good := map[string][]dataset.Pair{}
	for _, pair := range pairs {
		if pair.Marks == dataset.Good {
			good[pair.Passage] = append(good[pair.Passage], pair)
		}
	}
	var pages []*quizdraft.Page
	for _, file := range files {
		passages, err := dataset.Read(file)
		if err != nil {
			return nil, err
		}
		var titles []string
		titled := map[string][]dataset.Passage{}
		for _, p := range passages {
			if titled[p.Title] == nil {
				titles = append(titles, p.Title)
			}
			titled[p.Title] = append(titled[p.Title], p)
		}
		for _, title := range titles {
			pages = append(pages, page(titled[title], good))
		}
	}
	return pages, nil
}

func page(passages []dataset.Passage, good map[string][]dataset.Pair) *quizdraft.Page {
	var text strings.Builder
	var pairs []kb.Pair
	title, heading := passages[0].Title, ""
	text.WriteString("# " + title + "\n\n")
	for _, p := range passages {
		if p.Heading != heading {
			heading = p.Heading
			text.WriteString("## " + cmp.Or(heading, title) + "\n\n")
		}
		for _, pair := range good[p.ID] {
			span := document.Span{Start: pair.Answer[0], End: pair.Answer[1]}
			pairs = append(pairs, kb.Pair{Question: pair.Question, Answer: span.Of(p.Text), Title: title, Heading: heading, Start: text.Len() + span.Start, End: text.Len() + span.End})
		}
		text.WriteString(p.Text + "\n\n")
	}
	return quizdraft.NewPage(document.Document{ID: passages[0].ID, Title: title, Text: text.String()}, pairs)
}
