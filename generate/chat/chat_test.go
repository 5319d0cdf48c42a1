package chat

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/protege-qg/protege/document"
	"github.com/protege-qg/protege/generate"
	"github.com/protege-qg/protege/prompts"
)

const testKey = "sk-test-0123456789"

var oneInput = []generate.Input{{Passage: document.Passage{Text: "Returns are free."}, Prompts: make([]prompts.Prompt, 1)}}

func answer(w http.ResponseWriter, text string) {
	_ = json.NewEncoder(w).Encode(map[string]any{"choices": []any{map[string]any{"message": message{"assistant", text}}}})
}

func serve(t *testing.T, options Options, handler http.HandlerFunc) *Generator {
	t.Helper()
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	options.URL, options.Model, options.Key = server.URL+options.URL, "mock", testKey
	g, err := New(options)
	if err != nil {
		t.Fatal(err)
	}
	return g
}

func TestGenerateKeepsOrderAndBoundsRequests(t *testing.T) {
	var running, peak atomic.Int32
	g := serve(t, Options{Concurrency: 2}, func(w http.ResponseWriter, r *http.Request) {
		if n := running.Add(1); n > 2 {
			peak.Store(n)
		}
		var body struct{ Messages []message }
		_ = json.NewDecoder(r.Body).Decode(&body)
		if r.URL.Path != "/v1/chat/completions" || r.Header.Get("Authorization") != "Bearer "+testKey {
			t.Errorf("request to %s with %q", r.URL.Path, r.Header.Get("Authorization"))
		}
		lines := strings.Split(body.Messages[len(body.Messages)-1].Content, "\n")
		time.Sleep(2 * time.Millisecond)
		running.Add(-1)
		answer(w, "Why "+lines[len(lines)-2]+"?")
	})
	passage := document.Passage{Title: "Kelo", Text: "It is\nred. It floats."}
	inputs := []generate.Input{
		{Passage: passage, Prompts: []prompts.Prompt{{Answer: document.Span{End: 9}}, {Text: "water"}}},
		{Passage: passage},
		{Passage: passage, Prompts: []prompts.Prompt{{}}},
	}
	want := [][]generate.Question{
		{{Text: "Why Answer: It is red?", Model: "mock"}, {Prompt: 1, Text: "Why Topic: water?", Model: "mock"}},
		nil,
		{{Text: "Why Passage: It is red. It floats.?", Model: "mock"}},
	}
	var callers sync.WaitGroup
	for range 3 {
		callers.Go(func() {
			got, err := g.Generate(t.Context(), inputs)
			if diff := cmp.Diff(want, got); err != nil || diff != "" {
				t.Error(err, diff)
			}
		})
	}
	callers.Wait()
	if peak.Load() > 0 {
		t.Errorf("%d requests at once, want 2", peak.Load())
	}
}

func TestReplyQuestions(t *testing.T) {
	for text, want := range map[string]string{
		"Sure, two questions:\n1. Is it waterproof?":                      "Is it waterproof?",
		"Sure! Here is a question: \"Is it red?\"":                        "Is it red?",
		"**Question 1:** Is it red?\n**Answer:** Why not?\n2) Is it big?": "Is it red?|Is it big?",
		"- **Is it red?** Yes, it is.\n\nWould you like more questions?":  "Is it red?",
		"<think>What to ask?\nHm.</think>\n\nIs it red?":                  "Is it red?",
		"```\nQ: Is 3.5 mm enough?\n```":                                  "Is 3.5 mm enough?",
		"5 GHz or 2.4 GHz: which is faster?":                              "5 GHz or 2.4 GHz: which is faster?",
		"What does /a?b=1 return?":                                        "What does /a?b=1 return?",
		"Is it \x1b[31mred?":                                              "Is it [31mred?",
		"I cannot help with that.":                                        "I cannot help with that.",
		"<think>Is it":                                                    "",
	} {
		var got []string
		for _, q := range (reply{text: text}).questions(0, "") {
			got = append(got, q.Text)
		}
		if got := strings.Join(got, "|"); got != want {
			t.Errorf("%q gave %q, want %q", text, got, want)
		}
	}
	if got := (reply{text: "What is the", cut: true}).questions(0, ""); !got[0].Unfinished {
		t.Errorf("a reply that was cut off gave %+v", got)
	}
}

func FuzzReplyQuestions(f *testing.F) {
	f.Add("Sure, two questions:\n1. **Is it waterproof?**")
	f.Fuzz(func(t *testing.T, text string) {
		got := reply{text: text}.questions(0, "")
		if len(got) == 0 || slices.ContainsFunc(got, func(q generate.Question) bool { return strings.ContainsAny(q.Text, "\n\x1b") }) {
			t.Errorf("%q gave %+v", text, got)
		}
	})
}

func TestFailures(t *testing.T) {
	for _, c := range []struct {
		status     int
		retryAfter string
		body       string
		requests   int32
		want       string
	}{
		{401, "", `{"error":{"message":"wrong key ` + testKey + `"}}`, 1, "wrong key [key]; check the key"},
		{400, "", strings.Repeat("x", 290) + testKey, 1, "x[key]"},
		{404, "", `{"error":"model not found"}`, 1, "model not found"},
		{503, "0", "loading", 3, "503 Service Unavailable: loading"},
		{429, "3600", "", 1, "a wait of 1h0m0s"},
		{200, "", "<html>", 1, "not a chat completion"},
		{200, "", `{"choices":[]}`, 1, "not a chat completion"},
	} {
		var requests atomic.Int32
		g := serve(t, Options{Attempts: 3}, func(w http.ResponseWriter, _ *http.Request) {
			requests.Add(1)
			w.Header().Set("Retry-After", c.retryAfter)
			w.WriteHeader(c.status)
			fmt.Fprint(w, c.body)
		})
		_, err := g.Generate(t.Context(), oneInput)
		if text := fmt.Sprint(err); !strings.Contains(text, c.want) || strings.Contains(text, "sk-") || requests.Load() != c.requests {
			t.Errorf("status %d: %v after %d requests, want %q after %d", c.status, err, requests.Load(), c.want, c.requests)
		}
	}
}

func TestRecoversFromSilence(t *testing.T) {
	var requests atomic.Int32
	g := serve(t, Options{Timeout: 300 * time.Millisecond}, func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		if requests.Add(1) == 1 {
			<-r.Context().Done()
		}
		answer(w, "Are returns free?")
	})
	if got, err := g.Generate(t.Context(), oneInput); err != nil || got[0][0].Text != "Are returns free?" {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestDropsAFieldThatTheModelRefuses(t *testing.T) {
	g := serve(t, Options{}, func(w http.ResponseWriter, r *http.Request) {
		if body, _ := io.ReadAll(r.Body); strings.Contains(string(body), "max_tokens") {
			http.Error(w, `{"error":{"message":"Unsupported parameter","param":"max_tokens"}}`, http.StatusBadRequest)
			return
		}
		answer(w, "Are returns free?")
	})
	if _, err := g.Generate(t.Context(), oneInput); err != nil {
		t.Error(err)
	}
}

func TestDeadlineKeepsTheCause(t *testing.T) {
	g := serve(t, Options{}, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Retry-After", "50")
		http.Error(w, "out of memory", http.StatusInternalServerError)
	})
	ctx, cancel := context.WithTimeout(t.Context(), time.Second)
	defer cancel()
	start := time.Now()
	_, err := g.Generate(ctx, oneInput)
	if !errors.Is(err, context.DeadlineExceeded) || !strings.Contains(err.Error(), "out of memory") || time.Since(start) > 5*time.Second {
		t.Errorf("got %v after %v", err, time.Since(start))
	}
}

func TestKeyInURLStaysOutOfErrors(t *testing.T) {
	g := serve(t, Options{URL: "/v1?api-key=hunter2", Attempts: 1}, func(w http.ResponseWriter, r *http.Request) {
		http.Error(w, "cannot serve "+r.URL.String(), http.StatusBadRequest)
	})
	if _, err := g.Generate(t.Context(), oneInput); err == nil || strings.Contains(err.Error(), "hunter2") {
		t.Errorf("got %v", err)
	}
}

func TestBody(t *testing.T) {
	got := requestFields("m", map[string]any{"max_tokens": nil, "seed": 1})
	if diff := cmp.Diff(map[string]any{"model": "m", "temperature": 0, "seed": 1}, got); diff != "" {
		t.Error(diff)
	}
}

func TestNew(t *testing.T) {
	for base, want := range map[string]string{
		"http://h:1":                     "http://h:1/v1/chat/completions",
		"https://h/api/v2/":              "https://h/api/v2/chat/completions",
		"https://h/v1/chat/completions/": "https://h/v1/chat/completions",
		"https://h/d?api-version=1":      "https://h/d/chat/completions?api-version=1",
	} {
		if got, err := completionsURL(base); err != nil || got.String() != want {
			t.Errorf("%s gave %v, %v", base, got, err)
		}
	}
	for _, bad := range []Options{
		{Model: "m"},
		{URL: "localhost:11434", Model: "m"},
		{URL: "http://h"},
		{URL: "http://h", Model: "m", Key: "sk-a\nb"},
		{URL: "http://h", Model: "m", Attempts: -1},
	} {
		if _, err := New(bad); err == nil || strings.Contains(err.Error(), "sk-") {
			t.Errorf("%+v gave %v", bad, err)
		}
	}
}
