package questionfile

import (
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

func read(t *testing.T, name, text string) File {
	t.Helper()
	f, err := Read(name, strings.NewReader(text))
	if err != nil {
		t.Fatalf("%q: %v", text, err)
	}
	return f
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	want := []string{"Où, and when?", "[K2] Why?"}
	for name, clean := range map[string]string{
		"q.txt":   "Où, and when?\n[K2] Why?\n",
		"q.jsonl": `{"id": 1, "question": "Où, and when?"}` + "\n" + `{"question": "[K2] Why?", "answer": "So."}` + "\n",
		"q.CSV":   "question,answer\n\"Où, and when?\",Here.\n[K2] Why?,So.\n",
	} {
		windows := strings.ReplaceAll(clean, "\n", "\r\n")
		little, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(windows)
		big, _ := unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(clean)
		for _, text := range []string{
			clean, "\ufeff" + windows, little, big, strings.TrimSpace(clean),
			strings.ReplaceAll(clean, "\n", "\r"), "\n" + strings.ReplaceAll(clean, "\n", "\n\n"),
		} {
			if got := read(t, name, text).Set().Questions; !slices.Equal(got, want) {
				t.Errorf("%s %q: got %q", name, text, got)
			}
		}
	}
}

func TestRefusals(t *testing.T) {
	for text, want := range map[string]string{
		" \r\n":                               "q: it is empty",
		"O\xf9?":                              "save it as UTF-8",
		"W\x00h\x00y\x00":                     "save it as UTF-8",
		"# Ours\n" + `{"question": "Why?"}`:   "line 1: ",
		`["Why?"]`:                            "JSON array",
		"Q: Why?\nA: So.":                     "--format jsonl",
		`{"text": "Why?"}`:                    `line 1: it has no "question"`,
		`{"question": "Why?"}` + "\n\n{\"que": "line 3: ",
	} {
		if _, err := Read("q", strings.NewReader(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func TestAgainst(t *testing.T) {
	for _, c := range []struct{ questions, references, want string }{
		{"a|b|", "x|y|||", "a|b"},
		{"a||b", "x||y", "a|b"},
		{"|a||b", "x|y", "a|b"},
		{"a||c", "x|y|z", "a||c"},
		{"a|b||", "x|y|z", "a|b|"},
		{"a|b|", "x|y|z|", "q has 2 questions but r has 3 lines"},
		{"a|b|c", "x||z", "q has 3 questions but r has 2 lines"},
		{"a||c|d", "w|x||z", "q and r have blank lines in different places"},
	} {
		file := func(name, lines string) File { return read(t, name, strings.ReplaceAll(lines, "|", "\n")) }
		aligned, err := file("q", c.questions).Against(file("r", c.references))
		if err == nil && strings.Join(aligned, "|") != c.want || err != nil && !strings.HasPrefix(err.Error(), c.want) {
			t.Errorf("%s against %s: got %q, %v; want %s", c.questions, c.references, aligned, err, c.want)
		}
	}
}

func FuzzAgainst(f *testing.F) {
	f.Add("a\r\n\r\nc", `{"question": "x"}`)
	f.Fuzz(func(t *testing.T, a, b string) {
		questions, errA := Read("a", strings.NewReader(a))
		references, errB := Read("b", strings.NewReader(b))
		if errA != nil || errB != nil {
			return
		}
		if aligned, err := questions.Against(references); err == nil && len(aligned) != len(references.Pairs) {
			t.Errorf("%d questions for %d references", len(aligned), len(references.Pairs))
		}
	})
}
