package main

import (
	"bytes"
	"math"
	"os"
	"path/filepath"
	"testing"

	"github.com/protege-qg/protege/internal/dataset"
)

func TestTablesBecomePassages(t *testing.T) {
	file := filepath.Join(t.TempDir(), "facts.txt")
	labels := "K1 | mass | 1 kg\n? 1 kg | Does the K1 weigh 1 kg?\nK2 | maker | Škoda\nŠkoda | base | Oslo\n? Oslo | Where is the K2's maker based?\n"
	if err := os.WriteFile(file, []byte(labels), 0o600); err != nil {
		t.Fatal(err)
	}
	var out bytes.Buffer
	if err := (tablesCommand{file}).Run(&out); err != nil {
		t.Fatal(err)
	}
	passages, err := dataset.Decode(&out)
	if err != nil || len(passages) != 1 {
		t.Fatalf("the question that holds its answer must be left out: %+v, %v", passages, err)
	}
	if p := passages[0]; p.Text != "For K2, maker: Škoda.\nFor Škoda, base: Oslo." || p.QAs[0].Answers[0].Span.Of(p.Text) != "Oslo" {
		t.Errorf("%+v", p)
	}
}

func TestBLEU1ClipsRepeatsAndPenalisesBrevity(t *testing.T) {
	var u unigrams
	u.add("the the cat", "the cat sat down")
	if got, want := u.score(), 2.0/3*math.Exp(1-4.0/3); math.Abs(got-want) > 1e-9 {
		t.Errorf("got %v, want %v", got, want)
	}
}
