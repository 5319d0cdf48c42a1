package dataset

import (
	"bytes"
	"compress/gzip"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const line = `{"id": "a", "title": "T", "context": "Café: €5. Tea is free.", "sentences": [[0, 9], [10, 22]], "qas": [
	{"question": "Is tea free?", "answerable": true, "answers": [{"text": "Tea is free.", "start": 10}, {"text": "yes", "start": -1}]},
	{"question": "How much?", "answers": [{"text": "€5"}]},
	{"question": "Milk?", "answerable": false, "answers": []}]}`

func TestReadCountsBytes(t *testing.T) {
	var packed bytes.Buffer
	zip := gzip.NewWriter(&packed)
	_, _ = zip.Write([]byte(line))
	_ = zip.Close()
	for name, data := range map[string][]byte{"a.jsonl.gz": packed.Bytes(), "a.jsonl": []byte("\ufeff" + line + "\r\n\r\n")} {
		path := filepath.Join(t.TempDir(), name)
		if err := os.WriteFile(path, data, 0o600); err != nil {
			t.Fatal(err)
		}
		passages, err := Read(path)
		if err != nil || len(passages) != 1 {
			t.Fatalf("%s: %d passages, %v", name, len(passages), err)
		}
		p := passages[0]
		quoted := []string{p.Sentences[0].Of(p.Text), p.Sentences[1].Of(p.Text)}
		for _, qa := range p.QAs {
			for _, a := range qa.Answers {
				quoted = append(quoted, a.Span.Of(p.Text))
			}
		}
		if got, want := strings.Join(quoted, "|"), "Café: €5.|Tea is free.|Tea is free.||€5"; got != want {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
		if !p.QAs[1].Answerable || p.QAs[2].Answerable {
			t.Errorf("%s: got %+v", name, p.QAs)
		}
	}
}

func TestDecodeNamesTheFault(t *testing.T) {
	for input, want := range map[string]string{
		line + `{"context": `: "passage 2",
		line + `}`:            "after passage 1",
		`{"text": "Hi."}`:     `no "context"`,
		`{"context": "Hi.", "sentences": [[0, 4]]}`:                              "outside",
		`{"context": "Hi.", "qas": [{"answers": [{"text": "Hi", "start": 1}]}]}`: "not at code point 1",
	} {
		if _, err := Decode(strings.NewReader(input)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", input, err, want)
		}
	}
}

func FuzzDecode(f *testing.F) {
	f.Add(line)
	f.Fuzz(func(t *testing.T, input string) {
		passages, _ := Decode(strings.NewReader(input))
		for _, p := range passages {
			for _, qa := range p.QAs {
				for _, a := range qa.Answers {
					if !a.Span.Empty() && a.Span.Of(p.Text) != a.Text {
						t.Errorf("%q is not at %v of %q", a.Text, a.Span, p.Text)
					}
				}
			}
		}
	})
}
