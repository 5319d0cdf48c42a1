// Package kb holds question and answer pairs, and stores, publishes and updates sets of them.
package kb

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
}

// A Phrase is Document.Text[Start:End].
type Phrase struct {
	Text  string `json:"text"`
	Start int    `json:"start"`
	End   int    `json:"end"`
}
