// Package dataset reads passages with reference questions, for training and evaluation.
// A file is JSON Lines, gzipped if its name ends in .gz, with one passage a line:
//
//	{"id", "title", "heading", "context", "sentences": [[start, end]],
//	 "qas": [{"question", "answerable", "answers": [{"text", "start"}], "prompt"}]}
//
// The file's offsets count code points; this package's count bytes.
package dataset

import (
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/protege-qg/protege/document"
)

// A Passage is a text and the questions that were asked about it.
// Its Sentences are nil if the file has none, and its Source is its ID.
type Passage struct {
	ID string
	document.Passage
	QAs []QA
}

// A QA is a reference question and its accepted answers.
type QA struct {
	Question   string
	Answerable bool
	Answers    []Answer
	Prompt     string // free text that steers the generator to Question in training, if any
	Verdict           // of a question that came from a file of [Pair]s
}

// An Answer is a reference answer. Span is empty if it is no quote of the passage.
type Answer struct {
	Text string
	Span document.Span
}

// record is a line of a file. Left out, "answerable" is true if there are answers,
// and "start" is the first place where the passage has the answer.
type record struct {
	ID, Title, Heading, Context string
	Sentences                   [][2]int
	QAs                         []struct {
		Question   string
		Prompt     string
		Answerable *bool
		Answers    []struct {
			Text  string
			Start *int
		}
	}
}

// Read returns the passages of the file at path.
func Read(path string) ([]Passage, error) { return decodeFile(path, Decode) }

// decodeFile decodes the file at path, through gzip if its name ends in .gz.
func decodeFile[T any](path string, decode func(io.Reader) ([]T, error)) ([]T, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	var r io.Reader = file
	if strings.HasSuffix(path, ".gz") {
		if r, err = gzip.NewReader(file); err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
	}
	rows, err := decode(r)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return rows, nil
}

// Decode returns the passages of uncompressed JSON Lines.
func Decode(r io.Reader) ([]Passage, error) {
	lines := json.NewDecoder(transform.NewReader(r, unicode.BOMOverride(transform.Nop)))
	var passages []Passage
	for lines.More() {
		p, err := next(lines)
		if err != nil {
			return nil, fmt.Errorf("passage %d: %w", len(passages)+1, err)
		}
		passages = append(passages, p)
	}
	if _, err := lines.Token(); !errors.Is(err, io.EOF) {
		return nil, fmt.Errorf("after passage %d: %w", len(passages), err)
	}
	return passages, nil
}

func next(lines *json.Decoder) (Passage, error) {
	var r record
	if err := lines.Decode(&r); err != nil {
		return Passage{}, err
	}
	if r.Context == "" {
		return Passage{}, errors.New(`it has no "context"`)
	}
	p := Passage{ID: r.ID, Passage: document.Passage{Source: r.ID, Title: r.Title, Heading: r.Heading, Text: r.Context}}
	bytes := byteOffsets(r.Context)
	for _, s := range r.Sentences {
		if s[0] < 0 || s[0] > s[1] || s[1] >= len(bytes) {
			return Passage{}, fmt.Errorf("the sentence %v lies outside its %d code points", s, len(bytes)-1)
		}
		p.Sentences = append(p.Sentences, document.Span{Start: bytes[s[0]], End: bytes[s[1]]})
	}
	for _, q := range r.QAs {
		qa := QA{Question: q.Question, Prompt: q.Prompt, Answerable: len(q.Answers) > 0}
		if q.Answerable != nil {
			qa.Answerable = *q.Answerable
		}
		for _, a := range q.Answers {
			span, err := locate(r.Context, bytes, a.Text, a.Start)
			if err != nil {
				return Passage{}, err
			}
			qa.Answers = append(qa.Answers, Answer{a.Text, span})
		}
		p.QAs = append(p.QAs, qa)
	}
	return p, nil
}

// locate returns the span of answer, which starts at a code point of text, or nowhere if that is negative.
func locate(text string, bytes []int, answer string, start *int) (document.Span, error) {
	at := -1
	switch {
	case start == nil:
		at = strings.Index(text, answer)
	case *start < 0:
	case *start < len(bytes) && strings.HasPrefix(text[bytes[*start]:], answer):
		at = bytes[*start]
	default:
		return document.Span{}, fmt.Errorf(`the answer %.40q is not at code point %d; correct "start" or leave it out`, answer, *start)
	}
	if at < 0 {
		return document.Span{}, nil
	}
	return document.Span{Start: at, End: at + len(answer)}, nil
}

// byteOffsets returns where each of text's code points starts, then where text ends.
func byteOffsets(text string) []int {
	offsets := make([]int, 0, len(text)+1)
	for at := range text {
		offsets = append(offsets, at)
	}
	return append(offsets, len(text))
}
