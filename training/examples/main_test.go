package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/protege-qg/protege/internal/dataset"
	"github.com/protege-qg/protege/internal/unigram/unigramtest"
)

const passages = `{"id": "long", "context": "The pool opens at 8. Towels are at the desk, next to the lockers.", "qas": [{"question": "When?", "answers": [{"text": "The pool opens at 8."}]}]}
{"id": "rich", "title": "Trek", "context": "The steel lid locks.", "qas": [
	{"question": "Does the Trek's lid lock?", "answers": [{"text": "The steel lid locks."}]}, {"question": "Is it red?", "answerable": false}]}`

// runOn writes files to a folder, runs the command on some of them, and returns each
// example's context and questions as text.
func runOn(t *testing.T, c command, files map[string]string) ([]string, error) {
	t.Helper()
	c.Tokenizer, c.Data = unigramtest.Path(t), t.TempDir()
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(c.Data, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for i, name := range c.Files {
		c.Files[i] = filepath.Join(c.Data, name)
	}
	var out bytes.Buffer
	err := c.run(t.Context(), &out, io.Discard)
	var lines []string
	tokenizer := unigramtest.Tokenizer(t)
	for line := range bytes.Lines(out.Bytes()) {
		var e example
		if err := json.Unmarshal(line, &e); err != nil {
			t.Fatal(err)
		}
		_, context, _ := strings.Cut(tokenizer.Decode(e.Context), "page. ")
		lines = append(lines, context)
		for _, q := range e.Questions {
			prompt := tokenizer.Decode(e.Context[q.Start:q.End]) + tokenizer.Decode(q.IDs)
			lines = append(lines, fmt.Sprintf("[%s] %s", prompt, tokenizer.Decode(q.Target)))
		}
	}
	return lines, err
}

func TestBaselinesHaveTheSameData(t *testing.T) {
	const (
		context = "Title: . Section: . Text: It boils. It pours well."
		pours   = `{"question": "How", "answers": [{"text": "well"}]}`
		boils   = `{"question": "What?", "answers": [{"text": "boils"}]}`
	)
	for baseline, want := range map[string][]string{
		"":       {context, "[It pours well.] How?", "[It boils.] What?"},
		"beam":   {context, "[] How?", "[] What?"},
		"prompt": {context + " Ask about: It pours well.", "[] How?", context + " Ask about: It boils.", "[] What?"},
	} {
		got, err := runOn(t, command{Files: []string{"mix.json"}, Baseline: baseline}, map[string]string{
			"p.jsonl":  `{"context": "It boils. It pours well.", "qas": [` + pours + "," + boils + "]}",
			"mix.json": `[{"file": "p.jsonl", "widen": true, "mark": true}]`,
		})
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Errorf("baseline %q: error %v, and\n%s", baseline, err, diff)
		}
	}
}

func TestMix(t *testing.T) {
	got, err := runOn(t, command{Files: []string{"mix.json"}}, map[string]string{
		"p.jsonl":  passages,
		"seen.txt": "long\n",
		"mix.json": `[{"file": "p.jsonl", "take": 1, "keywords": 1}, {"file": "p.jsonl", "take": 1, "entities": 1},
			{"file": "./p.jsonl", "except": "seen.txt", "noPrompt": 1, "repeat": 2}, {"file": "p.jsonl", "skip": 1}]`,
	})
	const rich = "Title: Trek. Section: . Text: The steel lid locks."
	want := []string{
		rich, "[Ask about: steel lid locks] Does the Trek's lid lock?",
		rich, "[Ask about: lid lock] Does the Trek's lid lock?",
		rich, "[] Does the Trek's lid lock?",
		rich, "[] Does the Trek's lid lock?",
		"Title: . Section: . Text: The pool opens at 8. Towels are at the desk, next to the lockers.", "[The pool opens at 8.] When?",
	}
	if diff := cmp.Diff(want, got); err != nil || diff != "" {
		t.Error(err, diff)
	}
}

func TestPagesAndFAQ(t *testing.T) {
	got, err := runOn(t, command{Files: []string{"faq.csv", "mug.md"}, Plain: true}, map[string]string{
		"mug.md": "# Trek mug\n\n## Care\n\nWash it by hand. Dry it open.\n\n## Does it leak?\n\nNo, the lid locks.\n",
		"faq.csv": "Question;Answer;Status\r\nHow do I dry it?;Dry it open.;\r\n" +
			"Do you ship abroad?;We ship to Norway.;\r\nIs it a hat?;Wash it by hand.;rejected\r\n",
	})
	want := []string{
		"Title: Trek mug. Section: Care. Text: Wash it by hand. Dry it open.", "[Dry it open.] How do I dry it?",
		"Title: Trek mug. Section: . Text: No, the lid locks.", "[No, the lid locks.] Does it leak?",
		"Title: . Section: . Text: We ship to Norway.", "[We ship to Norway.] Do you ship abroad?",
	}
	if diff := cmp.Diff(want, got); err != nil || diff != "" {
		t.Error(err, diff)
	}
}

func TestErrorsNameTheCause(t *testing.T) {
	for _, c := range []struct{ name, text, want string }{
		{"page.md", "Nothing on this page is a question.", "found no question"},
		{"faq.csv", "a,b\n1,2\n", "faq.csv"},
		{"mix.json", `[{"file": "p.jsonl", "limit": 1}]`, `unknown field "limit"`},
		{"mix.json", `[{"file": "p.jsonl", "keywords": 0.6, "entities": 0.6}]`, "shares"},
		{"mix.json", `[{"file": "absent.jsonl"}]`, "--data"},
	} {
		_, err := runOn(t, command{Files: []string{c.name}}, map[string]string{c.name: c.text})
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want %q", c.text, err, c.want)
		}
	}
}

func TestUntitledPassagesTeachNoNames(t *testing.T) {
	p := dataset.Passage{QAs: []dataset.QA{{Question: "Does the Trek's lid lock?"}, {Question: "Can I lock the X2 lid?"}}}
	p.Title, p.Text = "Trek", "The X2 lid locks."
	got := shares{Untitled: 1}.untitle(rand.New(rand.NewPCG(1, 1)), p)
	if got.Title != "" || len(got.QAs) != 1 || got.QAs[0].Question != "Can I lock the X2 lid?" {
		t.Errorf("got %+v", got)
	}
}

func TestHardCasesQuoteTheirAnswers(t *testing.T) {
	cases, err := dataset.Read("../data/hard-cases.jsonl")
	if err != nil || len(cases) == 0 {
		t.Fatal(len(cases), err)
	}
	for _, p := range cases {
		for _, qa := range p.QAs {
			if qa.Answers[0].Span.Empty() || !strings.HasSuffix(qa.Question, "?") {
				t.Errorf("%s: %+v", p.ID, qa)
			}
		}
	}
}

func TestPairsAndSpansReplaceTheQuestions(t *testing.T) {
	files := map[string]string{
		"p.jsonl": passages,
		"pairs.jsonl": `{"passage": "rich", "answer": [4, 20], "question": "Is the lid a lid?", "marks": "-SPA-", "better": "Does the lid lock?"}
			{"passage": "of another file", "answer": [0, 1], "question": "Why?"}`,
		"mix.json": `[{"file": "p.jsonl", "pairs": "pairs.jsonl"}, {"file": "p.jsonl", "spans": true, "skip": 1}]`,
	}
	got, err := runOn(t, command{Files: []string{"mix.json"}}, files)
	const rich = "Title: Trek. Section: . Text: The steel lid locks."
	want := []string{rich, "[steel lid locks.] Is the lid a lid?", "[steel lid locks.] Does the lid lock?", rich, "[The steel lid locks.] "}
	if diff := cmp.Diff(want, got); err != nil || diff != "" {
		t.Error(err, diff)
	}
	files["pairs.jsonl"] = `{"passage": "rich", "answer": [4, 21], "question": "Why?"}`
	if _, err := runOn(t, command{Files: []string{"mix.json"}}, files); err == nil || !strings.Contains(err.Error(), "line 1") {
		t.Errorf("got %v for an answer past the passage's end", err)
	}
}
