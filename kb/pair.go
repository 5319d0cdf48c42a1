// Package kb holds question and answer pairs, and stores, publishes and updates sets of them.
package kb

import (
	"cmp"
	"crypto/sha256"
	"fmt"
)

// A Pair is a question and the quote that answers it.
type Pair struct {
	ID       string  `json:"id"`
	Question string  `json:"question"`
	Answer   string  `json:"answer"` // Document.Text[Start:End]
	Source   string  `json:"source"` // the document's ID
	Heading  string  `json:"heading"`
	Start    int     `json:"start"`
	End      int     `json:"end"`
	Score    float64 `json:"score"` // the estimated probability that the pair is good
	Model    string  `json:"model"` // what wrote the question

	Title    string            `json:"title,omitempty"`
	Prompter string            `json:"prompter,omitempty"` // what chose the subject
	Short    *Phrase           `json:"short,omitempty"`    // the briefest answer within the quote
	Meta     map[string]string `json:"meta,omitempty"`     // the document's
	Wordings []string          `json:"wordings,omitempty"` // other ways to ask Question

	// These are a person's to set, and outlast every update.
	Status         Status         `json:"status,omitempty"`
	EditedQuestion string         `json:"edited_question,omitempty"` // published in place of Question
	EditedAnswer   string         `json:"edited_answer,omitempty"`   // published in place of Answer
	Extra          map[string]any `json:"extra,omitempty"`           // fields and columns that they added

	// These are set by an update.
	Stale   bool   `json:"stale,omitempty"`   // the source no longer says it
	Passage string `json:"passage,omitempty"` // a fingerprint of the passage that holds the answer
}

// A Phrase is Document.Text[Start:End].
type Phrase struct {
	Text  string `json:"text"`
	Start int    `json:"start"`
	End   int    `json:"end"`
}

// A Status is a person's verdict on a pair. It is empty until there is one.
type Status string

// The verdicts.
const (
	Approved Status = "approved"
	Rejected Status = "rejected"
)

// Published returns the question and answer that visitors are to see, which are a
// person's rewrites where there are any. For a stale or rejected pair ok is false.
func (p Pair) Published() (question, answer string, ok bool) {
	return cmp.Or(p.EditedQuestion, p.Question), cmp.Or(p.EditedAnswer, p.Answer), !p.Stale && p.Status != Rejected
}

// PublishedWordings returns the other ways to ask the published question. A rewritten question
// has none, since it may no longer mean what they do.
func (p Pair) PublishedWordings() []string {
	if question, _, ok := p.Published(); !ok || question != p.Question {
		return nil
	}
	return p.Wordings
}

// NewID returns the ID of a new pair. It depends on nothing but its arguments, so
// it is the same wherever in the page the answer stands, and in every release.
func NewID(source, question, answer string) string {
	return digest("q", source, question, answer)
}

// digest hashes parts to 80 bits. The prefix keeps a spreadsheet from taking them for a number.
func digest(prefix string, parts ...string) string {
	var joined []byte
	for _, part := range parts {
		joined = fmt.Appendf(joined, "%d:%s", len(part), part)
	}
	sum := sha256.Sum256(joined)
	return fmt.Sprintf("%s%x", prefix, sum[:10])
}
