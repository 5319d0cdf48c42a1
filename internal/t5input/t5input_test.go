package t5input_test

import (
	"strings"
	"testing"

	"github.com/protege-qg/protege/document"
	"github.com/protege-qg/protege/internal/t5input"
	"github.com/protege-qg/protege/internal/unigram"
	"github.com/protege-qg/protege/internal/unigram/unigramtest"
	"github.com/protege-qg/protege/prompts"
)

func TestNew(t *testing.T) {
	tokenizer := unigramtest.Tokenizer(t)
	passage := document.Passage{Title: "Café kettle", Heading: "Care", Text: "It costs €5. Descale it monthly."}
	second := document.Span{Start: strings.Index(passage.Text, "Descale"), End: len(passage.Text)}
	in, err := t5input.New(tokenizer, passage, []prompts.Prompt{{Answer: second}, {Text: "limescale", Answer: second}, {}})
	if err != nil {
		t.Fatal(err)
	}
	span, free, none := in.Prompts[0], in.Prompts[1], in.Prompts[2]
	for got, want := range map[string]string{
		tokenizer.Decode(in.Context):                      "Generate a question about this page. Title: Café kettle. Section: Care. Text: " + passage.Text,
		tokenizer.Decode(in.Context[span.Start:span.End]): "Descale it monthly.",
		tokenizer.Decode(free.IDs):                        "Ask about: limescale",
	} {
		if got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	if in.Context[len(in.Context)-1] != unigram.EOS || span.IDs != nil || free.Len() != len(free.IDs) || none.Len() != 0 {
		t.Errorf("got %+v", in)
	}
}

func TestLongLabelsAreCutBetweenWords(t *testing.T) {
	tokenizer := unigramtest.Tokenizer(t)
	passage := document.Passage{Title: strings.Repeat("TX-2500 ", 200), Heading: strings.Repeat("x9", 500), Text: "It folds."}
	in, err := t5input.New(tokenizer, passage, nil)
	if err != nil || len(in.Context) > 110 || !strings.Contains(in.Text, " TX-2500. Section: x9") || !strings.HasSuffix(in.Text, passage.Text) {
		t.Errorf("got %d tokens of %q, %v", len(in.Context), in.Text, err)
	}
}

func TestSectionNumbersAreLeftOut(t *testing.T) {
	tokenizer := unigramtest.Tokenizer(t)
	for label, want := range map[string]string{
		"5.2. Access: 5.2.7. Contrast":  "Access: Contrast",
		"Appendix A. Booting: A.3. USB": "Booting: USB",
		"5.1 Surround Sound":            "5.1 Surround Sound",
		"Kelo 2.0. What is new":         "Kelo 2.0. What is new",
	} {
		in, err := t5input.New(tokenizer, document.Passage{Title: label, Heading: label, Text: "It folds."}, nil)
		if err != nil || !strings.Contains(in.Text, "Title: "+want+". Section: "+want+". ") {
			t.Errorf("%q: got %q, %v", label, in.Text, err)
		}
	}
}

func TestAnswerOutsidePassage(t *testing.T) {
	tokenizer := unigramtest.Tokenizer(t)
	for _, answer := range []document.Span{{Start: -1, End: 2}, {Start: 2, End: 10}} {
		if _, err := t5input.New(tokenizer, document.Passage{Text: "It folds."}, []prompts.Prompt{{Answer: answer}}); err == nil {
			t.Errorf("no error for %v", answer)
		}
	}
}
