package main

import (
	"context"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/blevesearch/bleve/v2"
	"github.com/blevesearch/bleve/v2/analysis"
	"github.com/blevesearch/bleve/v2/analysis/analyzer/simple"
	"github.com/blevesearch/bleve/v2/analysis/lang/en"
	"github.com/blevesearch/bleve/v2/index/scorch"
	"github.com/blevesearch/bleve/v2/search/query"

	"github.com/protege-qg/protege/kb"
)

const (
	// A pair answers a query if it holds this share of the query's words, the rare ones weighing most.
	minCoverage = 0.6
	// A pair that falls short is still suggested if it holds this share.
	minRelated = 0.2
	maxRelated = 3
	shortlist  = 30
)

// A bot answers from the published pairs of a knowledge base. It is safe for concurrent use.
type bot struct {
	index    bleve.Index
	analyzer analysis.Analyzer
	entries  []entry
	holders  map[string]int // how many entries hold each term
}

type entry struct {
	Question string `json:"question"`
	Text     string `json:"text"`
	Source   string `json:"source"`
	Title    string `json:"title"`
	Heading  string `json:"heading"`

	terms map[string]bool
}

type reply struct {
	Answer  *entry   `json:"answer"` // nil if there is none
	Related []string `json:"related"`
}

func newBot(pairs []kb.Pair) (*bot, error) {
	mapping := bleve.NewIndexMapping()
	mapping.DefaultAnalyzer, mapping.StoreDynamic, mapping.DocValuesDynamic = en.AnalyzerName, false, false
	// Questions keep their small words, which tell "how" from "when".
	wording := bleve.NewTextFieldMapping()
	wording.Analyzer, wording.IncludeInAll, wording.Store = simple.Name, false, false
	mapping.DefaultMapping.AddFieldMappingsAt("wording", wording)
	index, err := bleve.NewUsing("", mapping, scorch.Name, scorch.Name, nil) // in memory
	if err != nil {
		return nil, err
	}
	b := &bot{index: index, analyzer: mapping.AnalyzerNamed(en.AnalyzerName), holders: map[string]int{}}
	batch := index.NewBatch()
	for _, p := range pairs {
		question, answer, ok := p.Published()
		if !ok {
			continue
		}
		// Wordings have a field of their own, so that a pair's question counts as much with them as without.
		others := strings.Join(p.PublishedWordings(), "\n")
		fields := map[string]any{"question": question, "wording": question, "others": others, "answer": answer, "place": p.Title + "\n" + p.Heading}
		if err := batch.Index(strconv.Itoa(len(b.entries)), fields); err != nil {
			return nil, err
		}
		b.add(entry{Question: question, Text: answer, Source: p.Source, Title: p.Title, Heading: p.Heading}, others)
	}
	return b, index.Batch(batch)
}

func (b *bot) add(e entry, wordings string) {
	e.terms = map[string]bool{}
	for _, term := range b.terms(fmt.Sprintln(e.Question, wordings, e.Text, e.Title, e.Heading)) {
		e.terms[term] = true
		b.holders[term]++
	}
	b.entries = append(b.entries, e)
}

func (b *bot) terms(text string) []string {
	var terms []string
	for _, token := range b.analyzer.Analyze([]byte(text)) {
		terms = append(terms, string(token.Term))
	}
	return slices.Compact(slices.Sorted(slices.Values(terms)))
}

var courtesies = regexp.MustCompile(`(?i)\b(hi|hello|hey|please|thanks?( you)?|tell me|(like|want|need) to know)\b`)

func (b *bot) ask(ctx context.Context, text string) (reply, error) {
	plain := courtesies.ReplaceAllString(text, "")
	hits, err := b.search(ctx, plain)
	if err != nil {
		return reply{}, err
	}
	terms := b.terms(plain)
	// A suggestion that is clicked must lead to its own pair, whatever the ranking.
	best := slices.IndexFunc(hits, func(e *entry) bool { return e.Question == text })
	if best < 0 {
		best = slices.IndexFunc(hits, func(e *entry) bool { return b.coverage(terms, e) >= minCoverage })
	}
	if best < 0 {
		return reply{Related: suggest(hits, func(e *entry) bool { return b.coverage(terms, e) >= minRelated })}, nil
	}
	answer := hits[best]
	near, err := b.search(ctx, answer.Question+" "+answer.Heading)
	return reply{answer, suggest(near, func(e *entry) bool {
		return e.Question != answer.Question && e.Text != answer.Text && b.coverage(b.terms(answer.Question+" "+answer.Title), e) >= minRelated
	})}, err
}

func suggest(hits []*entry, suits func(*entry) bool) []string {
	questions := []string{}
	for _, e := range hits {
		if len(questions) < maxRelated && !slices.Contains(questions, e.Question) && suits(e) {
			questions = append(questions, e.Question)
		}
	}
	return questions
}

// search uses match queries, in which nothing that a visitor types is syntax.
func (b *bot) search(ctx context.Context, text string) ([]*entry, error) {
	match := func(field string) query.Query {
		q := bleve.NewMatchQuery(text)
		q.SetField(field)
		return q
	}
	// The field _all holds the question, its other wordings and the answer, so the question counts most.
	request := bleve.NewSearchRequestOptions(bleve.NewDisjunctionQuery(match("question"), match("wording"), match("_all")), shortlist, 0, false)
	result, err := b.index.SearchInContext(ctx, request)
	if err != nil {
		return nil, err
	}
	hits := make([]*entry, len(result.Hits))
	for n, hit := range result.Hits {
		i, err := strconv.Atoi(hit.ID)
		if err != nil {
			return nil, err
		}
		hits[n] = &b.entries[i]
	}
	return hits, nil
}

// coverage returns the share of terms that e holds, by inverse document frequency. Unlike
// a search score it means the same for every query, and so can say that there is no answer.
func (b *bot) coverage(terms []string, e *entry) float64 {
	var held, all float64
	for _, term := range terms {
		weight := math.Log(float64(len(b.entries)+1) / (float64(b.holders[term]) + 0.5))
		if all += weight; e.terms[term] {
			held += weight
		}
	}
	return held / all
}
