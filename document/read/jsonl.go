package read

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/protege-qg/protege/document"
)

// A record is one line of JSON Lines.
type record struct {
	ID                   literal
	Title                string
	Text, Markdown, HTML *string
	Meta                 map[string]literal
}

// A literal is a JSON string's text, or any other value as it is written.
type literal string

func (l *literal) UnmarshalJSON(data []byte) error {
	if json.Unmarshal(data, (*string)(l)) != nil {
		*l = literal(data)
	}
	return nil
}

const shape = `write one object a line, such as {"id": "a", "title": "Returns", "text": "Returns are free."}`

// hopeless is how many bad lines at the start show that a file holds something else.
const hopeless = 10

func (rd reader) records(in input) iter.Seq2[document.Document, error] {
	return func(yield func(document.Document, error) bool) {
		lines := bufio.NewScanner(transform.NewReader(in, unicode.BOMOverride(transform.Nop)))
		lines.Buffer(nil, maxMarkup)
		lineOf := map[string]int{}
		n, bad := 1, 0
		for ; lines.Scan(); n++ {
			if len(bytes.TrimSpace(lines.Bytes())) == 0 {
				continue
			}
			place := fmt.Sprintf("%s:%d", in.id, n)
			doc, err := rd.record(lines.Bytes())
			doc.ID = cmp.Or(doc.ID, place)
			if first := lineOf[doc.ID]; err == nil && first > 0 {
				err = fmt.Errorf("line %d has the id %q too; give each document its own", first, doc.ID)
			}
			if err == nil {
				lineOf[doc.ID] = n
			} else if bad++; bad == hopeless && len(lineOf) == 0 {
				yield(failure(in.id, fmt.Errorf("its first %d lines are not documents, so the rest was not read; %s", hopeless, shape)))
				return
			} else {
				doc, err = failure(place, err)
			}
			if !yield(doc, err) {
				return
			}
		}
		switch err := lines.Err(); {
		case errors.Is(err, bufio.ErrTooLong):
			yield(failure(in.id, fmt.Errorf("line %d ended the reading: %w", n, tooLarge(maxMarkup))))
		case err != nil:
			yield(failure(in.id, err))
		case len(lineOf)+bad == 0:
			yield(failure(in.id, errors.New("it holds no documents")))
		}
	}
}

func (rd reader) record(line []byte) (doc document.Document, err error) {
	if !utf8.Valid(line) {
		return doc, fmt.Errorf("%w: it is not valid UTF-8; save the file as UTF-8", document.ErrNotText)
	}
	var r record
	if err := json.Unmarshal(line, &r); err != nil {
		return doc, fmt.Errorf("%w; %s", err, shape)
	}
	switch {
	case r.Text != nil:
		doc, err = rd.parse(*r.Text, plain)
	case r.Markdown != nil:
		doc, err = rd.parse(*r.Markdown, markdown)
	case r.HTML != nil:
		doc, err = rd.parse(*r.HTML, hypertext)
	default:
		err = errors.New(`it has no "text", "markdown" or "html"; ` + shape)
	}
	doc.ID, doc.Title = string(r.ID), cmp.Or(r.Title, doc.Title)
	if len(r.Meta) > 0 {
		doc.Meta = map[string]string{}
	}
	for key, value := range r.Meta {
		doc.Meta[key] = string(value)
	}
	return doc, err
}
