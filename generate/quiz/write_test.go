package quiz_test

import (
	"encoding/json"
	"flag"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/protege-qg/protege/generate/quiz"
)

var update = flag.Bool("update", false, "rewrite testdata/quiz.gift; then run testdata/parse.js")

// markup holds everything that means something in GIFT, Markdown or HTML.
const markup = `a=b ~c #d {e} f::g C:\new <script>x</script> [h](i) // j`

var awkward = []quiz.Item{
	{Type: quiz.Cloze, Question: "Type _____ as in " + markup, Key: "%50% off", Quote: markup},
	{Type: quiz.Factoid, Question: "[html]What is the ratio?", Key: "16:9", Quote: "It is 16:9."},
	{Type: quiz.Definition, Question: "What is a set?", Key: "a {1, 2} thing", Quote: "A set is a {1, 2} thing."},
	{Type: quiz.Explanation, Question: "Why?", Key: markup, Quote: markup},
	{Type: quiz.MultipleChoice, Question: "Which?", Options: []string{"~5", "=6", markup, "[html]7"}, Key: "=6", Quote: "=6"},
	{Type: quiz.TrueFalse, Question: markup, Key: "false", Quote: "No."},
	{Type: quiz.Matching, Question: "Match.", Terms: []string{"a:b", "c=d", "e"}, Options: []string{"#1", "{2}", markup}, Matches: []int{2, 0, 1}, Key: "1-C, 2-A, 3-B", Quote: "All."},
}

func written(t *testing.T, format quiz.Format, items []quiz.Item) string {
	t.Helper()
	var out strings.Builder
	if err := quiz.Write(&out, format, items); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

// testdata/parsed.json is what gift-pegjs 1.0.2 reads from testdata/quiz.gift.
func TestAnotherParserReadsTheGIFT(t *testing.T) {
	gift := written(t, quiz.GIFT, awkward)
	if *update {
		if err := os.WriteFile("testdata/quiz.gift", []byte(gift), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if stored, err := os.ReadFile("testdata/quiz.gift"); err != nil || string(stored) != gift {
		t.Fatalf("the export is not the one that was parsed (error %v):\n%s", err, gift)
	}
	type question struct {
		Type, Stem, Feedback string
		Answers              []string
	}
	var got []question
	if data, err := os.ReadFile("testdata/parsed.json"); err != nil || json.Unmarshal(data, &got) != nil {
		t.Fatal("cannot read testdata/parsed.json", err)
	}
	want := []question{
		{Type: "Short", Answers: []string{"right %50% off"}},
		{Type: "Short", Answers: []string{"right 16:9"}},
		{Type: "Essay"},
		{Type: "Essay"},
		{Type: "MC", Answers: []string{"wrong ~5", "right =6", "wrong " + markup, "wrong [html]7"}},
		{Type: "TF", Answers: []string{"false"}},
		{Type: "Matching", Answers: []string{markup + " | a:b", "#1 | c=d", "{2} | e"}},
	}
	for i, item := range awkward {
		want[i].Stem, want[i].Feedback = item.Question, item.Quote
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestGIFTHasNoStrayArrowOrBlankLine(t *testing.T) {
	gift := written(t, quiz.GIFT, []quiz.Item{{Type: quiz.Cloze, Question: "Go\n\n$CATEGORY: x", Key: "File -> Open"}})
	if strings.Contains(gift, "->") || strings.Contains(strings.TrimSpace(gift), "\n\n") {
		t.Error(gift)
	}
}

func TestMarkdownKeepsTextAndKeysApart(t *testing.T) {
	sheet := written(t, quiz.Markdown, awkward)
	questions, keys, _ := strings.Cut(sheet, "\n# Keys\n")
	if strings.Contains(sheet, "<script>") || strings.Contains(sheet, "[h](i)") || strings.Contains(questions, "16:9") || !strings.Contains(keys, "Question 5: B. =6") {
		t.Error(sheet)
	}
}

func TestJSONLRoundTrips(t *testing.T) {
	var got []quiz.Item
	for line := range strings.Lines(written(t, quiz.JSONL, awkward)) {
		got = append(got, quiz.Item{})
		if err := json.Unmarshal([]byte(line), &got[len(got)-1]); err != nil {
			t.Fatal(err)
		}
	}
	if diff := cmp.Diff(awkward, got); diff != "" {
		t.Error(diff)
	}
}
