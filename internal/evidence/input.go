// Package evidence turns a pair into what the answerability model reads. Training and
// production share it, so that the two cannot drift apart.
package evidence

import "github.com/protege-qg/protege/internal/bert"

// A Pair is all that is known of a candidate.
type Pair struct {
	Question, Answer, Title, Heading string
	LogProb                          float64 // the generator's mean, or 0 if unknown
	Confidence                       float64 // the generator's own estimate, or 0 if unknown
}

// The most tokens that the model reads of each part. Time grows with them, and
// whether a quote answers is nearly always plain from its start.
const (
	maxTitle   = 16
	maxHeading = 12
	maxInput   = 144
)

// Tokens lays out "[CLS] question [SEP] title | heading | answer [SEP]".
func Tokens(t *bert.Tokenizer, p Pair) (ids, types []int64) {
	bar := t.Split("|")
	quote := append(t.Head(p.Title, maxTitle), bar...)
	if p.Heading != p.Title {
		quote = append(quote, t.Head(p.Heading, maxHeading)...)
	}
	quote = append(append(quote, bar...), t.Split(p.Answer)...)
	return t.Join(maxInput, t.Split(p.Question), quote)
}
