package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"
	"time"
)

func runLine(ctx context.Context, line string) (out, log string, status int) {
	var stdout, stderr strings.Builder
	status = run(ctx, strings.Fields(line), &console{strings.NewReader(""), &stdout, &stderr})
	return stdout.String(), stderr.String(), status
}

func wantLine(t testing.TB, line string, wantStatus int, wantText string) string {
	t.Helper()
	out, log, status := runLine(t.Context(), line)
	if status != wantStatus || !strings.Contains(out+log, wantText) {
		t.Fatalf("%s: status %d, want %d and %q in:\n%s%s", line, status, wantStatus, wantText, out, log)
	}
	return out
}

func putFile(t testing.TB, name, text string) {
	t.Helper()
	if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

// priceServer is a chat endpoint that asks what each page's product costs. It returns the flags that name it.
func priceServer(t *testing.T, onRequest func(product string)) string {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		product := regexp.MustCompile(`Kelo K\d+`).FindString(string(body))
		onRequest(product)
		message := map[string]string{"content": "Sure, one question:\n1. How much does the " + product + " cost?"}
		_ = json.NewEncoder(w).Encode(map[string]any{"choices": []any{map[string]any{"message": message}}})
	}))
	t.Cleanup(server.Close)
	return " --floor 0 --chat-model mock --chat-url " + server.URL
}

func putProduct(t *testing.T, n, price int) {
	putFile(t, fmt.Sprintf("k%d.md", n), fmt.Sprintf("# Kelo K%d\n\nThe Kelo K%[1]d costs $%d in our shop.\n", n, price))
}

func TestUpdateAndExport(t *testing.T) {
	t.Chdir(t.TempDir())
	chat := priceServer(t, func(string) {})
	putProduct(t, 1, 50)
	putProduct(t, 2, 60)
	putFile(t, "scan.txt", "\x00")
	wantLine(t, "update kb.csv ."+chat, exitFailure, "2 added")
	wantLine(t, "update kb.csv k1.md k2.md --model never-loaded", 0, "asked about 0 of 2 passages")

	putProduct(t, 2, 65)
	wantLine(t, "update kb.csv k2.md --model missing", exitFailure, "1 stale")
	wantLine(t, "update kb.csv k2.md"+chat, 0, "k2.md  How much does the Kelo K2 cost?")
	wantLine(t, "update kb.csv --remove k3.md", exitFailure, "has no page")
	wantLine(t, "update kb.csv --remove k1.md", 0, "1 of 3 pairs published")

	if got, want := wantLine(t, "export kb.csv --format markdown", 0, ""),
		"# Kelo K2\n\n## How much does the Kelo K2 cost?\n\nThe Kelo K2 costs $65 in our shop.\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	wantLine(t, "export kb.csv --format html", 0, "Kelo K2\n<mark>The Kelo K2 costs $65")
	wantLine(t, "export none.csv", exitFailure, "there is no none.csv")
	wantLine(t, "update k1.md k2.md", exitFailure, "name it first")
}

func TestUpdateSavesAsItGoes(t *testing.T) {
	t.Chdir(t.TempDir())
	ctx, interrupt := context.WithCancel(t.Context())
	var checkpointed atomic.Bool
	chat := priceServer(t, func(product string) {
		for start := time.Now(); product == "Kelo K2" && ctx.Err() == nil; time.Sleep(5 * time.Millisecond) {
			saved, _ := os.ReadFile("kb.jsonl")
			if checkpointed.Store(strings.Contains(string(saved), "K1")); checkpointed.Load() || time.Since(start) > time.Minute {
				interrupt()
			}
		}
	})
	putProduct(t, 1, 50)
	putProduct(t, 2, 60)
	if _, log, status := runLine(ctx, "update kb.jsonl ."+chat); status != exitInterrupted || !checkpointed.Load() {
		t.Fatalf("status %d; the first page was on disk while the second was in progress: %v\n%s", status, checkpointed.Load(), log)
	}
	wantLine(t, "update kb.jsonl ."+chat, 0, "asked about 1 of 2 passages")
}

// BenchmarkUpdate builds the knowledge base of a 100-page site, edits one paragraph, and reports
// the update's time as a percentage of the first run's. Both include loading the models.
func BenchmarkUpdate(b *testing.B) {
	page, err := os.ReadFile("../../examples/kettle.md")
	if err != nil {
		b.Fatal(err)
	}
	wantLine(b, "setup", 0, "")
	for b.Loop() {
		b.Chdir(b.TempDir())
		product := func(n int) string { return strings.ReplaceAll(string(page), "G2", fmt.Sprint("G", n)) }
		for n := range 100 {
			putFile(b, fmt.Sprintf("g%d.md", n), product(n))
		}
		start := time.Now()
		wantLine(b, "update kb.jsonl .", 0, "")
		first := time.Since(start)

		putFile(b, "g40.md", strings.Replace(product(40), "30 days", "45 days", 1))
		start = time.Now()
		wantLine(b, "update kb.jsonl .", 0, "asked about 1 of")
		second := time.Since(start)
		b.ReportMetric(first.Seconds(), "s/first")
		b.ReportMetric(second.Seconds(), "s/update")
		b.ReportMetric(100*second.Seconds()/first.Seconds(), "%")
	}
}
