package kb

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"strings"

	"github.com/protege-qg/protege/document"
	"github.com/protege-qg/protege/internal/printable"
)

type textEncoder struct {
	noFooter
	started bool
}

func (e *textEncoder) encode(out *bytes.Buffer, pairs []Pair, _ []document.Document) error {
	for _, p := range pairs {
		if e.started {
			out.WriteByte('\n')
		}
		e.started = true
		place := p.Source
		if p.Heading != "" {
			place += " > " + p.Heading
		}
		answer := strings.ReplaceAll(printable.Text(p.Answer), "\n", "\n   ")
		fmt.Fprintf(out, "Q: %s\n", printable.Line(p.Question))
		for _, wording := range p.Wordings {
			fmt.Fprintf(out, "   or: %s\n", printable.Line(wording))
		}
		fmt.Fprintf(out, "A: %s\n   (%s, score %.2f)\n", answer, printable.Line(place), p.Score)
	}
	return nil
}

type markdownEncoder struct {
	noFooter
	started bool
}

func (e *markdownEncoder) encode(out *bytes.Buffer, pairs []Pair, _ []document.Document) error {
	for _, page := range bySource(pairs) {
		if e.started {
			out.WriteByte('\n')
		}
		e.started = true
		fmt.Fprintf(out, "# %s\n", printable.Markdown(cmp.Or(page[0].Title, page[0].Source, "Questions")))
		for _, p := range page {
			fmt.Fprintf(out, "\n## %s\n\n%s\n", printable.Markdown(p.Question), markdownText(p.Answer))
		}
	}
	return nil
}

var markdownItem = regexp.MustCompile(`^\s*([-+]|\d+[.)])\s`)

// markdownText keeps the lines and lists of s, and disarms all other markup.
func markdownText(s string) string {
	var text strings.Builder
	inList := false
	for line := range strings.Lines(s) {
		isItem := markdownItem.MatchString(line)
		if line = printable.Markdown(line); line == "" {
			continue
		}
		switch {
		case text.Len() == 0:
		case isItem && inList:
			text.WriteString("\n")
		default:
			text.WriteString("\n\n")
		}
		text.WriteString(line)
		inList = isItem
	}
	return text.String()
}

// A faqEncoder writes a schema.org FAQPage. Since encoding/json escapes angle
// brackets, the output can be put into a script element as it is.
type faqEncoder struct{ started bool }

const faqOpening = `{"@context":"https://schema.org","@type":"FAQPage","mainEntity":[`

type faqThing struct {
	Type   string    `json:"@type"`
	Name   string    `json:"name,omitempty"`
	Others []string  `json:"alternateName,omitempty"`
	Text   string    `json:"text,omitempty"`
	Answer *faqThing `json:"acceptedAnswer,omitempty"`
}

func (e *faqEncoder) encode(out *bytes.Buffer, pairs []Pair, _ []document.Document) error {
	for _, p := range pairs {
		entity, err := json.Marshal(faqThing{Type: "Question", Name: p.Question, Others: p.Wordings, Answer: &faqThing{Type: "Answer", Text: p.Answer}})
		if err != nil {
			return err
		}
		before := ","
		if !e.started {
			before, e.started = faqOpening, true
		}
		fmt.Fprintf(out, "%s\n%s", before, entity)
	}
	return nil
}

func (e *faqEncoder) finish(out *bytes.Buffer) error {
	if !e.started {
		out.WriteString(faqOpening)
	}
	out.WriteString("\n]}\n")
	return nil
}

// A doc2queryEncoder writes a line for each quote. Anserini and Pyserini index
// id and contents as they are; the other fields serve an index that weighs them apart.
type doc2queryEncoder struct{ noFooter }

type expandedQuote struct {
	ID       string            `json:"id"`
	Contents string            `json:"contents"`
	Text     string            `json:"text"`
	Queries  []string          `json:"queries"`
	Source   string            `json:"source"`
	Title    string            `json:"title,omitempty"`
	Heading  string            `json:"heading,omitempty"`
	Meta     map[string]string `json:"meta,omitempty"`
}

func (doc2queryEncoder) encode(out *bytes.Buffer, pairs []Pair, _ []document.Document) error {
	quoteID := func(p Pair) string { return digest("d", p.Source, p.Heading, p.Answer) }
	for _, group := range groupBy(pairs, quoteID) {
		p := group[0]
		quote := expandedQuote{ID: quoteID(p), Text: p.Answer, Source: p.Source, Title: p.Title, Heading: p.Heading, Meta: p.Meta}
		for _, p := range group {
			quote.Queries = append(append(quote.Queries, p.Question), p.Wordings...)
		}
		quote.Contents = p.Answer + "\n" + strings.Join(quote.Queries, "\n")
		if err := writeJSONLine(out, quote); err != nil {
			return err
		}
	}
	return nil
}
