package gnn

import (
	"encoding/binary"
	"encoding/json"
	"io"
	"slices"

	"github.com/x448/float16"

	"github.com/protege-qg/protege/document"
)

// An Example is a graph with its labels, as training reads it.
type Example struct {
	*Graph
	GoldAnswers []int   `json:"gold_answers"`
	GoldPhrases []Range `json:"gold_phrases"`
}

// Label marks the candidates of either kind that have the words of a gold span.
func (g *Graph) Label(gold []document.Span) Example {
	example := Example{Graph: g}
	for _, span := range gold {
		inside := func(w Word) bool { return w.Span.Start >= span.Start && w.Span.End <= span.End }
		from := slices.IndexFunc(g.Words, inside)
		if from < 0 {
			continue
		}
		r := Range{from, from}
		for r.To < len(g.Words) && inside(g.Words[r.To]) {
			r.To++
		}
		if r.Len() <= g.Words[from].Reach {
			example.GoldPhrases = append(example.GoldPhrases, r)
		}
		if i := slices.IndexFunc(g.Answers, func(a Answer) bool { return a.Words == r }); i >= 0 {
			example.GoldAnswers = append(example.GoldAnswers, i)
		}
	}
	return example
}

// Write adds the example to a file of JSON Lines, and its words' features to one
// of little-endian float16.
func (e Example) Write(lines, features io.Writer) error {
	var halves []byte
	for _, w := range e.Words {
		for _, x := range w.Features {
			halves = binary.LittleEndian.AppendUint16(halves, float16.Fromfloat32(x).Bits())
		}
	}
	if _, err := features.Write(halves); err != nil {
		return err
	}
	return json.NewEncoder(lines).Encode(e)
}
