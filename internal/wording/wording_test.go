package wording

import (
	"slices"
	"strings"
	"testing"

	"github.com/protege-qg/protege/generate"
	"github.com/protege-qg/protege/internal/testmodels"
	"github.com/protege-qg/protege/prompts"
)

func TestFormsThatKeepTheTermsHaveAPrompt(t *testing.T) {
	for wording, want := range map[string]string{
		"How can I cancel my paid plan?":                             "same start, same terms, short",
		"What's the way to end a subscription that I am billed for?": "new start, synonyms, long",
		"To cancel my plan, what's needed?":                          "phrase first, same terms, short",
	} {
		if got := Form("How do I cancel my paid plan?", wording); got != want || slices.Contains(Prompts(), prompts.Prompt{Text: got}) != strings.Contains(got, sameTerms) {
			t.Errorf("%q has the form %q, want %q", wording, got, want)
		}
	}
}

func TestKeeps(t *testing.T) {
	for _, c := range []struct{ question, same, changed string }{
		{"How heavy is the Kelo K2 Pro?", "What is the Kelo K2 Pro's weight?", "How heavy is the Kelo K2?"},
		{"Can I take two tablets?", "Is it OK to take 2 tablets?", "Can I take tablets?"},
		{"Why won't my washer spin?", "What is the reason that my washer does not spin?", "Why does my washer spin?"},
		{"Do I eat before the test?", "Should I eat ahead of the test?", "Do I eat after the test?"},
		{"How do I enable backups?", "How can backups be activated?", "How do I disable backups?"},
		{"Can I move from Basic to Pro?", "From Basic, may I move to Pro?", "Can I move from Pro to Basic?"},
		{"Is oak harder than ash?", "Would oak be harder than ash?", "Is ash harder than oak?"},
		{"Is the tent waterproof?", "Does the tent stay waterproof?", "How waterproof is the tent?"},
		{"What is your return policy?", "Your return policy is what?", "My return policy is what?"},
		{"How do I reset my PIN?", "To reset my PIN, what do I do?", "My PIN is reset, so how do I do it?"},
		{"What do smart shoes measure?", "Smart shoes measure what?", "How are smart shoes measured?"},
		{"When do refunds arrive?", "On what date do refunds arrive?", "Where do refunds arrive?"},
	} {
		if !Keeps(c.question, c.same) || Keeps(c.question, c.changed) {
			t.Errorf("%q: want %q kept and %q not", c.question, c.same, c.changed)
		}
	}
}

func TestChoose(t *testing.T) {
	questions := []string{"a b c", "A b c?", "a b d", "a e f", "a e g"}
	if got := choose(questions, nil, 9); !slices.Equal(got, []int{0, 3, 2, 4}) {
		t.Errorf("got %v", got)
	}
	if got := choose(questions, []float64{0, 1, 1, 0, 0}, 2); !slices.Equal(got, []int{0, 2}) {
		t.Errorf("with merit, got %v", got)
	}
}

func TestBestKeepsTheMeaning(t *testing.T) {
	meaning := NewMeaning(testmodels.Runtime(t))
	defer meaning.Close()
	const question = "What is the largest electric kettle for a small office?"
	for candidate, want := range map[generate.Question]bool{
		{Text: "For a small office, which electric kettle is the biggest?"}:              true,
		{Text: "For a small office, which electric kettle is the biggest?", LogProb: -1}: false,
		{Text: "What's the largest electric kettle for a small office?"}:                 false,
		{Text: "What is the largest kettle for a small office?"}:                         false,
		{Text: "What is the largest cheap electric kettle for a small office?"}:          false,
		{Text: "What is the largest electric car for a small family?"}:                   false,
	} {
		if got, err := meaning.Best(t.Context(), question, []generate.Question{candidate}, 2); err != nil || slices.Contains(got, candidate.Text) != want {
			t.Errorf("%+v: got %q, %v", candidate, got, err)
		}
	}
}
