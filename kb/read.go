package kb

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/protege-qg/protege/internal/prose"
	"github.com/protege-qg/protege/internal/textfile"
)

// Read reads pairs in the jsonl or csv format, as this or any earlier release wrote them
// or as an editor or a spreadsheet saved them. A pair needs only a question and an answer.
// Fields and columns that Read does not know are kept in [Pair.Extra].
func Read(r io.Reader) ([]Pair, error) {
	text, err := textfile.Read(r)
	if err != nil {
		return nil, fmt.Errorf("kb: %w", err)
	}
	read := readCSV
	if rest := strings.TrimSpace(text); rest == "" || rest[0] == '{' || rest[0] == '[' {
		read = readJSONL
	}
	pairs, err := read(text)
	if err != nil {
		return nil, fmt.Errorf("kb: %w", err)
	}
	return distinctIDs(pairs), nil
}

// complete checks a pair that a person may have typed, and fills in what they left out.
func complete(p Pair) (Pair, error) {
	switch status := strings.ToLower(strings.TrimSpace(string(p.Status))); status {
	case "":
		p.Status = ""
	case "approved", "approve":
		p.Status = Approved
	case "rejected", "reject":
		p.Status = Rejected
	default:
		return p, fmt.Errorf("the status is %q; write approved or rejected, or leave it empty", p.Status)
	}
	p.EditedQuestion, p.EditedAnswer = strings.TrimSpace(p.EditedQuestion), strings.TrimSpace(p.EditedAnswer)
	typed := p.Wordings
	p.Wordings = nil
	for _, wording := range typed {
		if wording = prose.Squeeze(wording); wording != "" {
			p.Wordings = append(p.Wordings, wording)
		}
	}
	if question, answer, _ := p.Published(); strings.TrimSpace(question) == "" || strings.TrimSpace(answer) == "" {
		return p, errors.New("a pair needs a question and an answer; to withdraw one, set its status to rejected")
	}
	if p.ID == "" {
		p.ID = NewID(p.Source, p.Question, p.Answer)
	}
	return p, nil
}

// distinctIDs gives a row that was copied from another an ID of its own.
func distinctIDs(pairs []Pair) []Pair {
	copies := make(map[string]int, len(pairs))
	for i, p := range pairs {
		if copies[p.ID]++; copies[p.ID] > 1 {
			pairs[i].ID = digest("q", p.ID, p.Question, fmt.Sprint(copies[p.ID]))
		}
	}
	return pairs
}

func (p *Pair) addExtra(name string, value any) {
	if p.Extra == nil {
		p.Extra = map[string]any{}
	}
	p.Extra[name] = value
}
