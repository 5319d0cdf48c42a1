package generate

import (
	"strings"
	"testing"

	"github.com/protege-qg/protege/document"
	"github.com/protege-qg/protege/internal/testmodels"
	"github.com/protege-qg/protege/prompts"
)

func TestAPanicEndsOnlyItsCall(t *testing.T) {
	m, err := Open(t.Context(), testmodels.Runtime(t), Options{Model: "small"})
	if err != nil {
		t.Fatal(err)
	}
	defer m.Close()
	in := Input{Passage: document.Passage{Text: "The kettle holds two litres."}, Prompts: []prompts.Prompt{{}}}
	jobs, err := plan(m.t5.Tokenizer, in, oneBeam, make([]Question, 1))
	if err != nil {
		t.Fatal(err)
	}
	jobs[0].beams.groups = 0 // the search divides by it
	if err := m.queue.run(t.Context(), jobs); err == nil || !strings.Contains(err.Error(), "panicked") {
		t.Errorf("got error %v", err)
	}
	if questions, err := m.Generate(t.Context(), []Input{in}); err != nil || questions[0][0].Text == "" {
		t.Errorf("the next call gave %v, %v", questions, err)
	}
}
