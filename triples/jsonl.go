package triples

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/protege-qg/protege/internal/textfile"
)

// A record is a line of JSON Lines.
type record struct {
	ID      scalar
	Triples [][]scalar
	Answers scalars
	Answer  scalars
}

// A scalar is a JSON string, or a number or truth value as it is written. Null is empty.
type scalar string

func (s *scalar) UnmarshalJSON(data []byte) error {
	switch data[0] {
	case '"', 'n':
		return json.Unmarshal(data, (*string)(s))
	case '{', '[':
		return fmt.Errorf("%.30s is not a name or a value", data)
	}
	*s = scalar(data)
	return nil
}

// scalars is a list, or its only member.
type scalars []scalar

func (s *scalars) UnmarshalJSON(data []byte) error {
	if data[0] != '[' && data[0] != 'n' {
		data = fmt.Appendf(nil, "[%s]", data)
	}
	return json.Unmarshal(data, (*[]scalar)(s))
}

const recordForm = `write one object to a line, as in {"triples": [["Aruba", "capital", "Oranjestad"]], "answers": ["Oranjestad"]}`

func readJSONL(source, text string) (sets []Set, err error) {
	err = textfile.EachJSON(text, func(raw json.RawMessage) error {
		var r record
		if err := json.Unmarshal(raw, &r); err != nil {
			if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
				err = fmt.Errorf("%s cannot be a JSON %s", cmp.Or(strings.ToLower(wrong.Field), "a set of facts"), wrong.Value)
			}
			return fmt.Errorf("%w; %s", err, recordForm)
		}
		more, err := r.sets(cmp.Or(string(r.ID), source))
		sets = append(sets, more...)
		return err
	})
	return sets, err
}

// sets returns r's one set or, if it names no answer, one for each thing that it states.
func (r record) sets(source string) ([]Set, error) {
	if len(r.Triples) == 0 {
		return nil, errors.New(`it has no "triples"; ` + recordForm)
	}
	set := Set{Source: source}
	for _, answer := range slices.Concat(r.Answers, r.Answer) {
		set.Answers = append(set.Answers, string(answer))
	}
	// Freebase's exports call a node with no name "none". As an answer, the word is meant.
	literal := r.Answers == nil && r.Answer == nil || slices.Contains(set.Answers, "none")
	name := func(s scalar) string {
		if s == "none" && !literal {
			return ""
		}
		return strings.TrimSpace(string(s))
	}
	for i, t := range r.Triples {
		if len(t) != 3 || strings.TrimSpace(string(t[1])) == "" {
			return nil, fmt.Errorf("fact %d is not a subject, a predicate and an object: %.30q", i+1, t)
		}
		set.Triples = append(set.Triples, Triple{name(t[0]), string(t[1]), name(t[2])})
	}
	if len(set.Answers) > 0 {
		return []Set{set}, set.Check()
	}
	return oneHop(source, set.Triples), nil
}
