package kb_test

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"
	"unicode"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/charmap"
	utf "golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"github.com/protege-qg/protege/document"
	"github.com/protege-qg/protege/kb"
)

// stored is what the files in testdata hold. They are what users have on disk, and never change.
var stored = []kb.Pair{{
	ID: "q1", Question: "What is in the box?", Answer: "- A \"Škoda\" cable, 2 m\n- A case", Source: "kelo.html",
	Heading: "2024", Start: 1200, End: 1232, Score: 0.875, Model: "base", Title: "Kelo K2", Prompter: "answers",
	Short: &kb.Phrase{Text: "A case", Start: 1226, End: 1232}, Meta: map[string]string{"sku": "007"},
	Status: kb.Approved, EditedQuestion: "What comes with it?", EditedAnswer: "A cable and a case.",
	Extra: map[string]any{"owner": "support"}, Passage: "p1",
}, {
	ID: "q2", Question: "=1+1?", Answer: "'It is $5.'", Source: "kelo.html", End: 11, Score: 0.5, Status: kb.Rejected, Stale: true,
}}

// reworded has the fields that came after those files.
var reworded = []kb.Pair{{ID: "q3", Question: "What is the price?", Answer: "It is $9.", Wordings: []string{"=How much is it?", "What, in all, does it cost?"}}}

func write(t failer, format string, pairs []kb.Pair, sources ...document.Document) string {
	t.Helper()
	var out strings.Builder
	w, err := kb.NewWriter(&out, format)
	if err != nil {
		t.Fatal(err)
	}
	for _, err := range []error{w.Write(pairs, sources...), w.Close(), w.Close()} {
		if err != nil {
			t.Fatal(err)
		}
	}
	return out.String()
}

func wantRead(t failer, text string, want []kb.Pair) {
	t.Helper()
	got, err := kb.Read(strings.NewReader(text))
	if diff := cmp.Diff(want, got); err != nil || diff != "" {
		t.Fatal(text, err, diff)
	}
}

func TestVersion1(t *testing.T) {
	for _, format := range []string{"jsonl", "csv"} {
		data, err := os.ReadFile("testdata/version1." + format)
		if err != nil {
			t.Fatal(err)
		}
		wantRead(t, string(data), stored)
	}
	if got := kb.NewID("a", "Why?", "Because."); got != "qf76af5d86930a5c5197a" {
		t.Errorf("IDs have changed: %s", got)
	}
}

func TestEveryFieldIsInTheFixture(t *testing.T) {
	for _, field := range reflect.VisibleFields(reflect.TypeFor[kb.Pair]()) {
		if !slices.ContainsFunc(slices.Concat(stored, reworded), func(p kb.Pair) bool { return !reflect.ValueOf(p).FieldByIndex(field.Index).IsZero() }) {
			t.Errorf("nothing tests that %s is stored and read back", field.Name)
		}
	}
}

func TestWordings(t *testing.T) {
	for _, format := range []string{"jsonl", "csv"} {
		wantRead(t, write(t, format, reworded), reworded)
	}
	wantRead(t, "id,question,answer,Wordings\r\nq3,What is the price?,It is $9.,\"'=How much is it? \r\n\r\nWhat, in all, does it cost?\n\"", reworded)
	edited := slices.Clone(reworded)
	edited[0].EditedQuestion = "What is the Pro plan's price?"
	for _, format := range []string{"text", "jsonld", "doc2query"} {
		if !strings.Contains(write(t, format, reworded), "does it cost?") || strings.Contains(write(t, format, edited), "does it cost?") {
			t.Errorf("%s must hold a question's wordings until it is rewritten", format)
		}
	}
	if !strings.Contains(write(t, "html", reworded), "does it cost?") {
		t.Error("a reviewer cannot see the wordings")
	}
}

func TestRoundTrip(t *testing.T) {
	piece := rapid.SampledFrom([]string{"'", "=", "-", "\"", ",", ";", "\n", "\t", " ", "1", "May", "é", "{", "true"})
	text := rapid.Map(rapid.SliceOfN(piece, 0, 5), func(pieces []string) string { return strings.Join(pieces, "") })
	rapid.Check(t, func(t *rapid.T) {
		pairs := []kb.Pair{{
			ID: "q", Question: text.Draw(t, "question") + "?", Answer: text.Draw(t, "answer") + "1", Heading: text.Draw(t, "heading"),
			Score: rapid.Float64Range(0, 1).Draw(t, "score"), End: rapid.IntMin(0).Draw(t, "end"),
		}}
		wantRead(t, write(t, "csv", pairs), pairs)
		wantRead(t, write(t, "jsonl", pairs), pairs)
	})
}

func TestCSVCellsStayText(t *testing.T) {
	for _, cell := range []string{"=cmd|' /C calc'!A0", "+1", "-2+3", "@SUM(A1)", " =1", "\t=1", "007", "3/4", "1e5", "$5", "March 3", "TRUE"} {
		text := write(t, "csv", []kb.Pair{{Question: cell, Answer: cell, Source: cell, Extra: map[string]any{cell: cell}}})
		rows, err := csv.NewReader(strings.NewReader(text)).ReadAll()
		if err != nil {
			t.Fatal(err)
		}
		if all := "\x00" + strings.Join(append(rows[0], rows[1]...), "\x00"); strings.Count(all, "\x00'"+cell) != 5 {
			t.Errorf("%q is not marked as text in %q", cell, rows)
		}
	}
}

func TestReadAfterASpreadsheet(t *testing.T) {
	want := []kb.Pair{{ID: "q1", Question: "Où; and when?", Answer: "- Here\n- Now", Start: 1200, End: 1212, Score: 0.5, Status: kb.Approved, Stale: true}}
	const saved = "id,question,answer,start,end,score,status,stale\nq1,Où; and when?,\"'- Here\n- Now\",1200,1212,0.5,approved,true\n"
	wide, _ := utf.UTF16(utf.LittleEndian, utf.UseBOM).NewEncoder().String(strings.ReplaceAll(saved, ",", "\t"))
	for _, text := range []string{
		saved, wide, "\ufeff" + strings.ReplaceAll(saved, "\n", "\r\n"), strings.ReplaceAll(saved, "stale\n", "stale\r"),
		strings.ReplaceAll(saved, ",", ", "),
		`{"id":"q1","question":"Où; and when?","answer":"- Here\n- Now","start":1200.0,"end":"1212","score":0.5,"status":"approved","stale":true,"short":null}`,
		"Our FAQ,,\n\n" + saved + ",,,,,,,\n\n",
		"sep=;\nStale;ID; Question ;Answer;Start;End;Score;Status;;\nTRUE;q1;\"Où; and when?\";\"- Here\n- Now\";1.200;1212,00;0,5;Approved ;;",
		strings.NewReplacer("1200", `"1,200"`, "0.5", "50%").Replace(saved),
	} {
		wantRead(t, text, want)
	}
}

func TestReadKeepsWhatAPersonAdded(t *testing.T) {
	id := kb.NewID("", "Why?", "So.")
	wantRead(t, "question,answer,Ticket\nWhy?,So.,T-1", []kb.Pair{{ID: id, Question: "Why?", Answer: "So.", Extra: map[string]any{"Ticket": "T-1"}}})
	wantRead(t, "{\n \"question\": \"Why?\", \"answer\": \"So.\",\n \"ticket\": 12345678901234567890\n}",
		[]kb.Pair{{ID: id, Question: "Why?", Answer: "So.", Extra: map[string]any{"ticket": json.Number("12345678901234567890")}}})
	if pairs, err := kb.Read(strings.NewReader("id,question,answer\nq,Why?,So.\nq,How?,So.")); err != nil || pairs[0].ID != "q" || pairs[1].ID == "q" {
		t.Errorf("a copied row gave %+v, %v", pairs, err)
	}
}

func TestReadRefuses(t *testing.T) {
	legacy, _ := charmap.Windows1252.NewEncoder().String("question,answer\nOù?,Là.")
	const good = `{"question":"Why?","answer":"So."}` + "\n"
	for text, want := range map[string]string{
		legacy:                            "CSV UTF-8",
		good + "\n" + good[:20]:           "line 3: not valid JSON",
		"[" + good + "]":                  "one pair to a line",
		`{"version":2,"question":["x"]}`:  "upgrade",
		`{"id":"a","text":"A page."}`:     "needs a question and an answer",
		"question,answer,version\na,b,2":  "upgrade",
		"question,answer,status\na,b,nah": `line 2: the status is "nah"`,
		"question,answer,start\na,b,1.5":  `"1.5" is not a valid start`,
		"question,answer\na,b,c":          "3 cells under a header of 2",
		"T\nquestion,answer\na,\"b\nc,d":  "line 3",
		"question,answer,Answer\na,b,c":   "two columns",
		"# A page":                        "neither JSONL nor CSV",
	} {
		if _, err := kb.Read(strings.NewReader(text)); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%q gave %v, want %q", text, err, want)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add([]byte(write(f, "csv", stored)))
	f.Add([]byte(write(f, "jsonl", stored)))
	f.Fuzz(func(t *testing.T, data []byte) {
		pairs, err := kb.Read(bytes.NewReader(data))
		if err != nil {
			return
		}
		for _, format := range []string{"jsonl", "csv"} {
			if again, err := kb.Read(strings.NewReader(write(t, format, pairs))); err != nil || len(again) != len(pairs) {
				t.Errorf("%s of %+v read back as %d pairs: %v", format, pairs, len(again), err)
			}
		}
	})
}

func TestOnlyWhatIsPublishedGoesOut(t *testing.T) {
	pairs := append([]kb.Pair{{Question: "Withdrawn?", Status: kb.Rejected}, {Question: "Outdated?", Status: kb.Approved, Stale: true}}, stored[0])
	for _, format := range []string{"text", "markdown", "jsonld", "doc2query"} {
		got := write(t, format, pairs)
		if !strings.Contains(got, "What comes with it?") || !strings.Contains(got, "A cable and a case.") ||
			strings.Contains(got, "Withdrawn") || strings.Contains(got, "Outdated") || strings.Contains(got, "Škoda") {
			t.Errorf("%s:\n%s", format, got)
		}
	}
}

func TestPageTextStaysText(t *testing.T) {
	const hostile = "</script><img src=x> [a](b) {{x}}\x1b[2J\u009b\u202e\r\n# One\n==="
	pairs := []kb.Pair{{ID: hostile, Question: hostile, Answer: hostile, Source: hostile, Title: hostile, Heading: hostile, Status: hostile}}
	for format, banned := range map[string][]string{
		"markdown": {"<", "[a]", "{{", "\n# One", "\n===", "\x1b"},
		"jsonld":   {"<"},
		"html":     {"</script", "<img"},
		"text":     {"\x1b", "\u009b", "\u202e", "\r"},
	} {
		for _, s := range banned {
			if got := write(t, format, pairs); strings.Contains(got, s) {
				t.Errorf("%s holds %q:\n%s", format, s, got)
			}
		}
	}
}

func TestFAQPageIsValid(t *testing.T) {
	for n := range 3 {
		var page struct {
			Type       string `json:"@type"`
			MainEntity []struct{ AcceptedAnswer struct{ Text string } }
		}
		text := write(t, "jsonld", []kb.Pair{{Answer: "a < b"}, {}}[:n])
		if err := json.Unmarshal([]byte(text), &page); err != nil || page.Type != "FAQPage" || len(page.MainEntity) != n ||
			n > 0 && page.MainEntity[0].AcceptedAnswer.Text != "a < b" {
			t.Errorf("%v: %s", err, text)
		}
	}
}

func TestReviewHighlightsTheQuote(t *testing.T) {
	padding := strings.Repeat("東京 ", 100)
	doc := document.Document{ID: "a", Text: padding + "Before. It floats. After. " + padding}
	start := strings.Index(doc.Text, "It")
	pair := kb.Pair{Source: "a", Answer: "It floats.", Start: start, End: start + 10}
	got := write(t, "html", []kb.Pair{pair}, doc)
	if !strings.Contains(got, "Before. <mark>It floats.</mark> After.") || strings.ContainsRune(got, unicode.ReplacementChar) {
		t.Error(got)
	}
	pair.End = 1 << 20
	if got := write(t, "html", []kb.Pair{pair}, doc); !strings.Contains(got, "<blockquote><mark>It floats.</mark></blockquote>") {
		t.Error(got)
	}
}

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1") // the command line can choose another
	m.Run()
}
