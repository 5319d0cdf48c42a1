// Command triples writes the passages that teach the generator to ask about facts and to reword
// questions, and scores the experiment of Guo et al. (2024). docs/triples.md says how to use it.
package main

import (
	"context"
	"encoding/json"
	"io"
	"os"
	"unicode/utf8"

	"github.com/alecthomas/kong"

	"github.com/protege-qg/protege/document"
)

type commands struct {
	Tables   tablesCommand   `cmd:"" help:"Write passages for facts and their questions."`
	Wordings wordingsCommand `cmd:"" help:"Write passages for questions and their wordings."`
	Simple   simpleCommand   `cmd:"" help:"Write passages for SimpleQuestions."`
	Paper    paperCommand    `cmd:"" help:"Write passages for WebQuestions and PathQuestions."`
	Report   reportCommand   `cmd:"" help:"Score an adapter's top questions on one of those."`
}

func main() {
	parsed := kong.Parse(&commands{}, kong.Name("triples"), kong.BindFor(context.Background()), kong.BindFor[io.Writer](os.Stdout))
	parsed.FatalIfErrorf(parsed.Run())
}

// A passage is a line of the format that internal/dataset reads.
type passage struct {
	ID      string `json:"id"`
	Heading string `json:"heading"`
	Context string `json:"context"`
	QAs     []qa   `json:"qas"`
}

type qa struct {
	Question string   `json:"question"`
	Prompt   string   `json:"prompt,omitempty"`
	Answers  []answer `json:"answers"`
}

type answer struct {
	Text  string `json:"text"`
	Start int    `json:"start"` // in code points
}

// write writes a passage whose questions all ask for one span.
func write(out io.Writer, id string, p document.Passage, span document.Span, qas ...qa) error {
	for i := range qas {
		qas[i].Answers = []answer{{span.Of(p.Text), utf8.RuneCountInString(p.Text[:span.Start])}}
	}
	lines := json.NewEncoder(out)
	lines.SetEscapeHTML(false)
	return lines.Encode(passage{id, p.Heading, p.Text, qas})
}
