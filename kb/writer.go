package kb

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/protege-qg/protege/document"
)

// An encoder writes one format, a batch of pairs at a time.
type encoder interface {
	encode(out *bytes.Buffer, pairs []Pair, sources []document.Document) error
	finish(out *bytes.Buffer) error
}

// noFooter is embedded by the encoders that have nothing to finish.
type noFooter struct{}

func (noFooter) finish(*bytes.Buffer) error { return nil }

type format struct {
	name       string
	public     bool // it is for visitors, and gets only what is published
	newEncoder func() encoder
}

var formats = []format{
	{"text", true, func() encoder { return new(textEncoder) }},
	{"jsonl", false, func() encoder { return new(jsonlEncoder) }},
	{"csv", false, func() encoder { return new(csvEncoder) }},
	{"markdown", true, func() encoder { return new(markdownEncoder) }},
	{"jsonld", true, func() encoder { return new(faqEncoder) }},
	{"doc2query", true, func() encoder { return new(doc2queryEncoder) }},
	{"html", false, func() encoder { return new(reviewEncoder) }},
}

// Formats returns the names that [NewWriter] takes:
//
//	text       for a terminal
//	jsonl      for storing; [Read] reads it back
//	csv        for a spreadsheet; [Read] reads it back
//	markdown   an FAQ page
//	jsonld     a schema.org FAQPage
//	doc2query  each quote with its questions, for a search index
//	html       a page for review, with each answer highlighted in its source
//
// The jsonl, csv and html formats hold every pair. The others hold what [Pair.Published] returns.
func Formats() []string {
	names := make([]string, len(formats))
	for i, f := range formats {
		names[i] = f.name
	}
	return names
}

// A Writer streams pairs in one format. It is not safe for concurrent use.
type Writer struct {
	out     io.Writer
	public  bool
	encoder encoder // nil once closed
}

// NewWriter returns a Writer for one of the [Formats].
func NewWriter(w io.Writer, format string) (*Writer, error) {
	i := slices.Index(Formats(), strings.ToLower(format))
	if i < 0 {
		return nil, fmt.Errorf("kb: unknown format %q; use one of %s", format, strings.Join(Formats(), ", "))
	}
	return &Writer{out: w, public: formats[i].public, encoder: formats[i].newEncoder()}, nil
}

// Write writes pairs at once. Pass all the pairs of a document in one call. Only the html
// format uses sources, the documents that the pairs quote; without them it shows the bare quotes.
func (w *Writer) Write(pairs []Pair, sources ...document.Document) error {
	if w.encoder == nil {
		return errors.New("kb: Write after Close")
	}
	if w.public {
		pairs = published(pairs)
	}
	if len(pairs) == 0 {
		return nil
	}
	return w.emit(func(out *bytes.Buffer) error { return w.encoder.encode(out, pairs, sources) })
}

// Close completes the output. It does not close the underlying writer, and is safe to repeat.
func (w *Writer) Close() error {
	if w.encoder == nil {
		return nil
	}
	finish := w.encoder.finish
	w.encoder = nil
	return w.emit(finish)
}

func (w *Writer) emit(fill func(*bytes.Buffer) error) error {
	var out bytes.Buffer
	if err := fill(&out); err != nil {
		return fmt.Errorf("kb: %w", err)
	}
	_, err := out.WriteTo(w.out)
	return err
}

// published returns the pairs that visitors are to see, worded as they are to see them.
func published(pairs []Pair) []Pair {
	var shown []Pair
	for _, p := range pairs {
		var ok bool
		p.Wordings = p.PublishedWordings()
		if p.Question, p.Answer, ok = p.Published(); ok {
			shown = append(shown, p)
		}
	}
	return shown
}

// groupBy gathers the items that share a key, in order of first appearance.
func groupBy[T any, K comparable](items []T, key func(T) K) [][]T {
	var groups [][]T
	index := map[K]int{}
	for _, item := range items {
		k := key(item)
		if _, ok := index[k]; !ok {
			index[k] = len(groups)
			groups = append(groups, nil)
		}
		groups[index[k]] = append(groups[index[k]], item)
	}
	return groups
}

func bySource(pairs []Pair) [][]Pair {
	return groupBy(pairs, func(p Pair) string { return p.Source })
}
