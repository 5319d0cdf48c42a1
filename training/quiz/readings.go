package main

import (
	"encoding/json"
	"io"

	"github.com/protege-qg/protege/internal/bert"
	"github.com/protege-qg/protege/internal/quizdraft"
	"github.com/protege-qg/protege/internal/review"
)

// writeReadings writes the reviewer's examples: each reading, with the marks of all drafts that share it.
func writeReadings(w io.Writer, pages []*quizdraft.Page, labels, vocabulary string) error {
	tokenizer, err := bert.LoadTokenizer(vocabulary)
	if err != nil {
		return err
	}
	var readings []quizdraft.Reading
	marks := map[quizdraft.Reading]string{}
	err = eachLabelled(pages, labels, func(_ *quizdraft.Page, d quizdraft.Draft, mark string) {
		if len(d.Readings) > 1 {
			return // the mark does not say which of them is at fault
		}
		r := d.Readings[0]
		if marks[r] == "" {
			readings = append(readings, r)
		}
		marks[r] += mark
	})
	lines := json.NewEncoder(w)
	for i := 0; i < len(readings) && err == nil; i++ {
		ids, types := review.Tokens(tokenizer, readings[i])
		err = lines.Encode(map[string]any{"ids": ids, "types": types, "marks": marks[readings[i]]})
	}
	return err
}
