package dataset

import (
	"encoding/json"
	"fmt"
	"io"
	"slices"

	"github.com/protege-qg/protege/document"
)

// Good are the marks of a good pair: fluent, stands alone, passage answers, quote answers, worth asking.
const Good = "FSPAW"

// A Verdict is what the generator and a judge thought of a pair.
type Verdict struct {
	Marks      string  `json:"marks,omitempty"` // those of Good that it earns, with "-" for the others; empty if unjudged
	LogProb    float64 `json:"logp"`
	Confidence float64 `json:"confidence"`
	// Grades are the critic's chances that it is good, and that it earns each mark.
	Grades []float64 `json:"grades,omitempty"`
}

// A Pair is a generated question on a passage of another file, whose text it need not repeat.
type Pair struct {
	Passage  string `json:"passage"` // its ID
	Answer   [2]int `json:"answer"`  // in bytes
	Question string `json:"question"`
	Better   string `json:"better,omitempty"` // a good question for the same answer, if the judge wrote one
	Verdict
}

// WithPairs returns passages with their own questions replaced by the pairs in the JSON Lines
// at path. Pairs on other passages are left out.
func WithPairs(passages []Passage, path string) ([]Passage, error) {
	pairs, err := Lines[Pair](path)
	if err != nil {
		return nil, err
	}
	passages = slices.Clone(passages)
	byID := map[string]*Passage{}
	for i := range passages {
		passages[i].QAs, byID[passages[i].ID] = nil, &passages[i]
	}
	for i, pair := range pairs {
		p, span := byID[pair.Passage], document.Span{Start: pair.Answer[0], End: pair.Answer[1]}
		if p == nil {
			continue
		}
		if span.Start < 0 || span.Empty() || span.End > len(p.Text) {
			return nil, fmt.Errorf("%s, line %d: the answer %v is not within the %d bytes of passage %s", path, i+1, pair.Answer, len(p.Text), p.ID)
		}
		answers := []Answer{{span.Of(p.Text), span}}
		p.QAs = append(p.QAs, QA{Question: pair.Question, Answerable: true, Answers: answers, Verdict: pair.Verdict})
		if pair.Better != "" {
			p.QAs = append(p.QAs, QA{Question: pair.Better, Answerable: true, Answers: answers, Verdict: Verdict{Marks: Good}})
		}
	}
	return passages, nil
}

// Lines returns the rows of the JSON Lines at path, which is gzipped if its name ends in .gz.
func Lines[T any](path string) ([]T, error) {
	return decodeFile(path, func(r io.Reader) (rows []T, _ error) {
		for lines := json.NewDecoder(r); lines.More(); {
			var row T
			if err := lines.Decode(&row); err != nil {
				return nil, fmt.Errorf("line %d: %w", len(rows)+1, err)
			}
			rows = append(rows, row)
		}
		return rows, nil
	})
}
