package main

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func open(t *testing.T, path string) *server {
	t.Helper()
	s := &server{path: path}
	if err := s.refresh(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = s.bot.index.Close() })
	return s
}

func get(s *server, query string) *httptest.ResponseRecorder {
	w := httptest.NewRecorder()
	s.handler().ServeHTTP(w, httptest.NewRequest(http.MethodGet, "/api/ask?q="+url.QueryEscape(query), nil))
	return w
}

func wantAnswer(t *testing.T, s *server, query, want string) {
	t.Helper()
	var r struct{ Answer struct{ Text string } }
	body := get(s, query).Body
	if err := json.Unmarshal(body.Bytes(), &r); err != nil || r.Answer.Text != want {
		t.Errorf("%q gave %s, want the answer %q", query, body, want)
	}
}

func TestAnswers(t *testing.T) {
	s := open(t, "testdata/kb.csv")
	for query, want := range map[string]string{
		"kelo charging":                            "It charges in 2 hours.",
		"What's the BRIO's warranty?":              "The Brio has a 3-year warranty.",
		`+warranty -kelo:"(`:                       "The Kelo has a 1-year warranty.",
		"free returns":                             "Yes: we pay for the label.",
		"Hi, I'd like to know if returns are free": "Yes: we pay for the label.",
		"how do I descale it":                      "Fill it with vinegar.",
		"when do I descale it":                     "Descale it monthly.",
		"price of the Brio":                        "", // stale
		"Who founded the shop?":                    "", // rejected
		"Is the Kelo K2 waterproof?":               "",
		"What warranty has the Zento?":             "",
		"what is it":                               "",
	} {
		wantAnswer(t, s, query, want)
	}
	for _, query := range []string{" ", strings.Repeat("a", maxQuery+1)} {
		if code := get(s, query).Code; code != http.StatusBadRequest {
			t.Errorf("a query of %d bytes gave status %d", len(query), code)
		}
	}
}

func TestWordingsAreIndexed(t *testing.T) {
	const pair = `{"question":"How do I cancel my plan?","answer":"Write to us."`
	for more, want := range map[string]string{
		`}`: "",
		`,"wordings":["How can I end my subscription?"]}`:                                         "Write to us.",
		`,"wordings":["How can I end my subscription?"],"edited_question":"How do I reach you?"}`: "",
	} {
		path := filepath.Join(t.TempDir(), "kb.jsonl")
		if err := os.WriteFile(path, []byte(pair+more), 0o600); err != nil {
			t.Fatal(err)
		}
		wantAnswer(t, open(t, path), "end subscription", want)
	}
}

func TestFollowsTheFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "kb.jsonl")
	save := func(text string) {
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	save("")
	s := open(t, path)
	wantAnswer(t, s, "price", "")
	for _, text := range []string{`{"question":"What is the price?","answer":"It is $9."}`, `{"damaged`} {
		save(text)
		if err := s.refresh(); (err != nil) != strings.Contains(text, "damaged") {
			t.Errorf("%s gave %v", text, err)
		}
		wantAnswer(t, s, "price", "It is $9.")
	}
}
