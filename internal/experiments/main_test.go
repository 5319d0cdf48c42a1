package main

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/protege-qg/protege/internal/weights/t5"
)

const passages = `
{"id": "long", "title": "Brio kettle", "context": "The Brio holds two litres. It boils in four minutes. Its cord is three feet long.", "qas": [{"question": "How long is the cord?", "answers": [{"text": "three feet"}]}]}
{"id": "lid", "title": "Trek flask", "context": "The Trek keeps tea hot for a day. Its lid locks. It costs $20.", "qas": [{"question": "Does the lid lock?", "answers": [{"text": "locks"}]}]}
{"id": "short", "context": "Returns are free.", "qas": [{"question": "Are returns free?", "answers": [{"text": "free"}]}]}`

func write(t *testing.T, path string, data []byte) {
	t.Helper()
	if err := os.WriteFile(path, data, 0o600); err != nil {
		t.Fatal(err)
	}
}

func read(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// prepare gives every set the same passages, and every system the shipped small adapter.
func prepare(t *testing.T) command {
	t.Helper()
	dir := t.TempDir()
	c := command{Data: dir, Work: dir, Page: filepath.Join(dir, "page.md"), Sample: 9, Tables: []string{"margins", "diversity", "eta"}}
	var zipped bytes.Buffer
	w := gzip.NewWriter(&zipped)
	w.Write([]byte(passages))
	w.Close()
	for _, s := range append([]set{webfaqDev}, paperSets...) {
		write(t, filepath.Join(dir, s.file+".jsonl.gz"), zipped.Bytes())
	}
	small, _ := t5.Adapter("small")
	for _, name := range []string{dualAdapter, beamAdapter, promptAdapter} {
		write(t, filepath.Join(dir, name+".safetensors"), small)
	}
	write(t, c.Page, []byte("Top\n<!-- eta --><!-- /eta -->\n<!-- margins -->old<!-- /margins -->\n<!-- diversity --><!-- /diversity -->\nEnd\n"))
	return c
}

func TestScoresFromElsewhereFillThePage(t *testing.T) {
	c := prepare(t)
	run := func(pending string) {
		if c.Pending = pending; pending != "" {
			c.Pending = filepath.Join(c.Work, pending)
		}
		if err := c.run(t.Context(), io.Discard); err != nil {
			t.Fatal(err)
		}
	}
	run("pending.jsonl")
	cache := filepath.Join(c.Work, "cache.jsonl")
	scores := read(t, cache)
	for line := range strings.Lines(read(t, c.Pending)) {
		var u unscored
		if err := json.Unmarshal([]byte(line), &u); err != nil {
			t.Fatal(err)
		}
		scores += `{"key": "` + u.Key + `", "value": 0.25}` + "\n"
	}
	write(t, cache, []byte(scores))
	run("")

	page := read(t, c.Page)
	for _, want := range []string{
		"Top\n", "\nEnd\n",
		"| NQ | PROTEGE | 2 | ",                // the short passage is left out
		"| 0.250 ±0.000 (0.881) |",             // beside the paper's figure
		"| **No**: +0.0% [+0.0, +0.0] (+4%) |", // every system's fidelity is the same
	} {
		if !strings.Contains(page, want) || strings.Contains(page, "old") {
			t.Fatalf("want %q in place of the old text:\n%s", want, page)
		}
	}
	if !strings.Contains(read(t, filepath.Join(c.Work, plotFile)), "Fidelity") {
		t.Error("the plot has no legend")
	}

	kept := read(t, cache)
	if run(""); read(t, cache) != kept || read(t, c.Page) != page {
		t.Error("a second run computed something again, or changed the page")
	}
}

func TestACacheSurvivesALineCutShort(t *testing.T) {
	path := filepath.Join(t.TempDir(), "cache.jsonl")
	write(t, path, []byte(`{"key": "a", "value": 1}`+"\n"+`{"key": "b", "val`))
	for _, failure := range []error{nil, errors.New("computed again")} {
		c, err := openCache(path)
		if err != nil {
			t.Fatal(err)
		}
		for key, want := range map[string]int{"a": 1, "b": 2} {
			if got, err := remember(c, key, func() (int, error) { return 2, failure }); got != want || err != nil {
				t.Errorf("%s is %d, %v; want %d", key, got, err, want)
			}
		}
		c.file.Close()
	}
}

func TestAPageWithoutMarkersIsLeftAlone(t *testing.T) {
	path := filepath.Join(t.TempDir(), "page.md")
	write(t, path, []byte("<!-- eta --> text"))
	if err := fill(path, "eta", "new"); err == nil || read(t, path) != "<!-- eta --> text" {
		t.Errorf("got error %v and the page %q", err, read(t, path))
	}
}
