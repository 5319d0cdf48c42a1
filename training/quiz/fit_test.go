package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/protege-qg/protege/document"
	"github.com/protege-qg/protege/internal/quizdraft"
)

func TestFitLearnsTheLabels(t *testing.T) {
	var text, marks strings.Builder
	for i := range 30 {
		fmt.Fprintf(&text, "## Part %d\n\nThe case weighs %d grams. The sale lasted %d days.\n\n", i, 100+i, 200+i)
	}
	pages := []*quizdraft.Page{quizdraft.NewPage(document.FromText("a", text.String()), nil)}
	for id, d := range drafts(pages[0]) {
		fmt.Fprintln(&marks, id, map[bool]string{true: "+", false: "T"}[strings.Contains(d.Question, "case")])
	}
	path := filepath.Join(t.TempDir(), "labels.txt")
	read := func(labels string) ([]example, error) {
		if err := os.WriteFile(path, []byte(labels), 0o600); err != nil {
			t.Fatal(err)
		}
		return labelled(pages, path)
	}
	for labels, want := range map[string]string{"0123456789ab yes\n": "one of the marks", "0123456789ab +\n": "marks no draft"} {
		if _, err := read(labels); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", labels, err, want)
		}
	}
	examples, err := read(marks.String())
	if err != nil {
		t.Fatal(err)
	}
	weights := fit(examples)
	for _, e := range examples {
		logit := float32(0)
		for i, slot := range e.slots {
			logit += float32(int8(weights[slot])) * e.values[i]
		}
		if logit > 0 != (e.usable == 1) {
			t.Fatalf("the logit is %v where the label is %v", logit, e.usable)
		}
	}
}
