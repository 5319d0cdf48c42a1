// Package quiz turns a page and its question and answer pairs into the seven types of
// question that Dara et al. (2023) name. It loads no model itself. Every key is taken from the
// page, and a type that the page cannot support is reported instead of invented.
package quiz

import (
	"context"
	"fmt"
	"hash/fnv"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/protege-qg/protege/document"
	"github.com/protege-qg/protege/internal/quizdraft"
	"github.com/protege-qg/protege/kb"
)

// A Type is a type of question.
type Type string

// The seven types.
const (
	Cloze          Type = "cloze"           // a sentence with a gap
	Factoid        Type = "factoid"         // a question with a short answer
	Definition     Type = "definition"      // what a term means
	Explanation    Type = "explanation"     // why or how
	MultipleChoice Type = "multiple-choice" // four options, one of them right
	TrueFalse      Type = "true-false"      // a statement to judge
	Matching       Type = "matching"        // terms to pair with options
)

// An Item is one question of a quiz.
type Item struct {
	Type     Type     `json:"type"`
	Topic    string   `json:"topic,omitempty"` // the page's title and heading, to show with the question
	Question string   `json:"question"`        // a gap is written _____
	Terms    []string `json:"terms,omitempty"` // what a matching item's options are paired with
	Options  []string `json:"options,omitempty"`
	// Key is the right answer: one of the Options for multiple choice, "true" or "false"
	// for a statement, and "1-C, 2-A, 3-B" for matching.
	Key     string `json:"key"`
	Matches []int  `json:"matches,omitempty"` // Terms[i] goes with Options[Matches[i]]

	Source string `json:"source"` // the document's ID
	Start  int    `json:"start"`
	End    int    `json:"end"`
	Quote  string `json:"quote"` // Document.Text[Start:End], which bears out the key
}

// Options say what to make. The zero value asks for every item of every type.
type Options struct {
	Types []Type // empty asks for all seven
	K     int    // the most items of each type; 0 sets no limit
	Seed  uint64 // fixes the order of items and options, and which statements are false
}

// A Quiz accounts for every type that was asked for.
type Quiz struct {
	Items       []Item // by type, in the order asked for, and shuffled within a type
	Unsupported []Unsupported
}

// Unsupported is a type of which the page gave no item.
type Unsupported struct {
	Type   Type   `json:"type"`
	Reason string `json:"reason"`
}

// A maker makes the items of one type.
type maker struct {
	Type
	draft quizdraft.Drafter
	// The chance of being usable that a draft needs, by the check alone and with a reviewer.
	// They are set on pages that neither learned from.
	checked, reviewed float64
	deal              dealing
	lacks             string
}

var makers = []maker{
	{Cloze, quizdraft.Clozes, 0.8, 0.85, asDrafted, "no sentence that stands alone has an amount or a term to leave out"},
	{Factoid, quizdraft.Factoids, 0.78, 0.84, asDrafted, "no question or specification is answered by one amount or name"},
	{Definition, quizdraft.Definitions, 0.67, 0.85, asDrafted, "the page defines no term"},
	{Explanation, quizdraft.Explanations, 0.7, 0.84, asDrafted, "no question is answered by a reason or a method"},
	{MultipleChoice, quizdraft.Choices, 0.8, 0.9, dealOptions, "no fact has three alternatives that are surely wrong"},
	{TrueFalse, quizdraft.Statements, 0.79, 0.9, dealTruth, "no sentence that stands alone can be made surely false"},
	{Matching, quizdraft.Matchings, 0.6, 0.72, dealMatches, "the page has no three terms or figures that belong together and can be told apart"},
}

// Check reports what is wrong with o, so that a caller can know before asking for pairs.
func (o Options) Check() error {
	if o.K < 0 {
		return fmt.Errorf("quiz: the limit of items is %d; use 0 for no limit", o.K)
	}
	_, err := o.makers()
	return err
}

func (o Options) makers() ([]maker, error) {
	if len(o.Types) == 0 {
		return makers, nil
	}
	var chosen []maker
	for n, t := range o.Types {
		i := slices.IndexFunc(makers, func(m maker) bool { return m.Type == t })
		if i < 0 {
			names := make([]string, len(makers))
			for i, m := range makers {
				names[i] = string(m.Type)
			}
			return nil, fmt.Errorf("quiz: there is no type %q; choose from %s", t, strings.Join(names, ", "))
		}
		if !slices.Contains(o.Types[:n], t) {
			chosen = append(chosen, makers[i])
		}
	}
	return chosen, nil
}

// Make builds a quiz on the pairs that were made from doc. Ask for them with a floor of 0:
// a weak pair's question is not used, but its quote may be. With no pairs, the page alone gives
// every type but [Explanation]. The items of one type do not depend on which other types are
// asked for, so several types may test the same fact.
func Make(doc document.Document, pairs []kb.Pair, options Options) (Quiz, error) {
	return MakeReviewed(context.Background(), nil, doc, pairs, options)
}

// MakeReviewed is [Make] with a model's help, unless reviewer is nil. Call it through
// protege.Protege.Quiz, which has the model.
func MakeReviewed(ctx context.Context, reviewer quizdraft.Reviewer, doc document.Document, pairs []kb.Pair, options Options) (Quiz, error) {
	if err := options.Check(); err != nil {
		return Quiz{}, err
	}
	for i, pair := range pairs {
		if !quotes(doc.Text, pair) {
			return Quiz{}, fmt.Errorf("quiz: pair %d (%.40q) does not quote %q at its offsets; pass the pairs that were made from this text",
				i+1, pair.Question, doc.ID)
		}
	}
	var quiz Quiz
	page := quizdraft.NewPage(doc, pairs)
	chosen, _ := options.makers() // checked above
	for _, m := range chosen {
		drafts, err := m.drafts(ctx, reviewer, page)
		if err != nil {
			return Quiz{}, fmt.Errorf("quiz: %w", err)
		}
		items := m.items(page, quizdraft.Best(drafts), options)
		if len(items) == 0 {
			quiz.Unsupported = append(quiz.Unsupported, Unsupported{m.Type, m.lacks})
		}
		quiz.Items = append(quiz.Items, items...)
	}
	return quiz, nil
}

func quotes(text string, pair kb.Pair) bool {
	holds := func(start, end int, quote string) bool {
		return start >= 0 && start <= end && end <= len(text) && text[start:end] == quote
	}
	return holds(pair.Start, pair.End, pair.Answer) && (pair.Short == nil || holds(pair.Short.Start, pair.Short.End, pair.Short.Text))
}

func (m maker) drafts(ctx context.Context, reviewer quizdraft.Reviewer, page *quizdraft.Page) ([]quizdraft.Draft, error) {
	if reviewer == nil {
		return page.Likely(m.draft, m.checked), ctx.Err()
	}
	return page.Reviewed(ctx, reviewer, m.draft, m.reviewed)
}

// items returns those of the best drafts, shuffled.
func (m maker) items(page *quizdraft.Page, drafts []quizdraft.Draft, options Options) []Item {
	if options.K > 0 {
		drafts = drafts[:min(options.K, len(drafts))]
	}
	// The page is part of the seed, or the first key of every page would be in one place.
	hash := fnv.New64a()
	hash.Write([]byte(string(m.Type) + page.Text))
	rng := rand.New(rand.NewPCG(options.Seed, hash.Sum64()))
	items, deal := make([]Item, len(drafts)), m.deal(rng)
	for i, d := range drafts {
		items[i] = Item{Type: m.Type, Topic: d.Topic, Question: d.Question, Key: d.Key, Source: page.ID, Start: d.Start, End: d.End, Quote: d.Of(page.Text)}
		deal(&items[i], d)
	}
	return shuffled(rng, items)
}

// TypeOf returns [Definition], [Explanation] or [Factoid] for a pair that asks that type
// of question, and "" for any other, such as one that is answered yes or no.
func TypeOf(pair kb.Pair) Type {
	switch {
	case quizdraft.Explains(pair):
		return Explanation
	case quizdraft.Defines(pair):
		return Definition
	case quizdraft.AsksFact(pair):
		return Factoid
	}
	return ""
}
