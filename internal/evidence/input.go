// Package evidence turns a pair into what the answerability model reads. Training and
// production share it, so that the two cannot drift apart.
package evidence

import "github.com/protege-qg/protege/internal/bert"

// The most tokens that the model reads of each part. Time grows with them, and
// whether a quote answers is nearly always plain from its start.
const (
	maxTitle   = 16
	maxHeading = 12
	maxInput   = 144
)

// Tokens lays out "[CLS] question [SEP] title | heading | answer [SEP]".
func Tokens(t *bert.Tokenizer, question, title, heading, answer string) (ids, types []int64) {
	bar := t.Split("|")
	quote := append(head(t.Split(title), maxTitle), bar...)
	if heading != title {
		quote = append(quote, head(t.Split(heading), maxHeading)...)
	}
	quote = append(append(quote, bar...), t.Split(answer)...)
	return t.Join(maxInput, t.Split(question), quote)
}

func head(tokens []bert.Token, n int) []bert.Token { return tokens[:min(n, len(tokens))] }
