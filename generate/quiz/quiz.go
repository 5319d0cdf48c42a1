// Package quiz turns a page and its question and answer pairs into the seven types of
// question that Dara et al. (2023) name. It loads no model. Every key is taken from the
// page, and a type that the page cannot support is reported instead of invented.
package quiz

import (
	"fmt"
	"hash/fnv"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/protege-qg/protege/document"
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

// A maker makes the items of one type, the best first, and no more than k.
type maker struct {
	Type
	items func(p *page, rng *rand.Rand, k int) []Item
	lacks string
}

var makers = []maker{
	{Cloze, clozes, "no sentence that stands alone has an amount or a term to leave out"},
	{Factoid, factoids, "no question or specification is answered by one amount or name"},
	{Definition, definitions, "the page defines no term"},
	{Explanation, explanations, "no question is answered by a reason or a method"},
	{MultipleChoice, choices, "no fact has three alternatives that are surely wrong"},
	{TrueFalse, statements, "no sentence that stands alone can be made surely false"},
	{Matching, matchings, "the page has no three terms or figures that belong together and can be told apart"},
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
// a weak pair's question is not used, but its quote is. With no pairs, the page alone gives
// every type but [Explanation]. The items of one type do not
// depend on which other types are asked for, so several types may test the same fact.
func Make(doc document.Document, pairs []kb.Pair, options Options) (Quiz, error) {
	if err := options.Check(); err != nil {
		return Quiz{}, err
	}
	p, err := newPage(doc, pairs)
	if err != nil {
		return Quiz{}, err
	}
	k := options.K
	if k == 0 {
		k = len(doc.Text)
	}
	var quiz Quiz
	chosen, _ := options.makers() // checked above
	for _, m := range chosen {
		rng := p.random(options.Seed, m.Type)
		items := m.items(p, rng, k)
		if len(items) == 0 {
			quiz.Unsupported = append(quiz.Unsupported, Unsupported{m.Type, m.lacks})
		}
		for i := range items {
			items[i].Type = m.Type
		}
		quiz.Items = append(quiz.Items, shuffled(rng, items)...)
	}
	return quiz, nil
}

// random differs from page to page, or the first key of every page would be in one place.
func (p *page) random(seed uint64, t Type) *rand.Rand {
	hash := fnv.New64a()
	hash.Write([]byte(string(t) + p.Text))
	return rand.New(rand.NewPCG(seed, hash.Sum64()))
}

func shuffled[T any](rng *rand.Rand, values []T) []T {
	values = slices.Clone(values)
	rng.Shuffle(len(values), func(i, j int) { values[i], values[j] = values[j], values[i] })
	return values
}

// dealer returns a function that deals 0 to n-1 in random order, over and over,
// so that no number is ever more than one ahead of another.
func dealer(rng *rand.Rand, n int) func() int {
	var deck []int
	return func() int {
		if len(deck) == 0 {
			deck = rng.Perm(n)
		}
		card := deck[0]
		deck = deck[1:]
		return card
	}
}

// best returns the first k values that differ in their keys.
func best[T any](values []T, k int, key func(T) string) []T {
	var kept []T
	seen := map[string]bool{}
	for _, v := range values {
		if id := strings.ToLower(key(v)); len(kept) < k && !seen[id] {
			seen[id] = true
			kept = append(kept, v)
		}
	}
	return kept
}

func question(item Item) string { return item.Question }
