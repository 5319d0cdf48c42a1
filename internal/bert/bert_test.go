package bert

import (
	"math"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/protege-qg/protege/internal/tensors"
	"github.com/protege-qg/protege/internal/testmodels"
)

// reference holds the output of testdata/reference.py.
type reference struct {
	Texts []struct {
		Text   string
		IDs    []int64
		Starts []int
	}
	Pair      [2]string
	Embedding []float32
	Logit     float64
}

func load(t testing.TB, spec Spec) (*MiniLM, reference) {
	t.Helper()
	var want reference
	if err := readJSON("testdata/reference.json", &want); err != nil {
		t.Fatal(err)
	}
	m, err := openMiniLM(t.Context(), testmodels.Runtime(t), spec)
	if err != nil {
		t.Fatal(err)
	}
	return m, want
}

func TestTokensMatchReference(t *testing.T) {
	m, want := load(t, sentenceSpec())
	for _, c := range want.Texts {
		var ids []int64
		var starts []int
		for _, token := range m.Tokenizer.Split(c.Text) {
			ids, starts = append(ids, token.ID), append(starts, token.Start)
		}
		if !slices.Equal(ids, c.IDs) || !slices.Equal(starts, c.Starts) {
			t.Errorf("%q: %v at %v, want %v at %v", c.Text, ids, starts, c.IDs, c.Starts)
		}
	}
}

func TestJoinCutsTheLongerPart(t *testing.T) {
	m, _ := load(t, sentenceSpec())
	short, long := m.Tokenizer.Split("[SEP]"), m.Tokenizer.Split(strings.Repeat("a ", 50))
	for _, c := range []struct {
		first, second []Token
		inFirst       int
	}{{short, long, len(short) + 2}, {long, short, 19 - len(short)}, {long, long, 10}, {long, nil, 20}} {
		ids, types := m.Tokenizer.Join(20, c.first, c.second)
		if len(ids) != 20 || slices.Index(ids, m.Tokenizer.sep) != c.inFirst-1 || slices.Index(append(types, 1), 1) != c.inFirst {
			t.Errorf("got %v and %v, want 20 tokens, %d of them first", ids, types, c.inFirst)
		}
	}
}

func TestOutputsMatchReference(t *testing.T) {
	for float, tolerance := range map[bool]float64{true: 1e-4, false: 0.02} {
		sentences, cross := sentenceSpec(), crossSpec("answerability", nil)
		sentences.Float, cross.Float = float, float

		m, want := load(t, sentences)
		embedding, err := m.Embed(t.Context(), want.Pair[1])
		if err != nil {
			t.Fatal(err)
		}
		if cosine := float64(tensors.Dot(embedding, want.Embedding)); math.Abs(1-cosine) > tolerance {
			t.Errorf("float %t: cosine with the reference is %v", float, cosine)
		}

		m, _ = load(t, cross)
		ids, types := m.Tokenizer.Join(64, m.Tokenizer.Split(want.Pair[0]), m.Tokenizer.Split(want.Pair[1]))
		logits, err := m.Encoder.Run(t.Context(), ids, types)
		if err != nil || math.Abs(float64(logits[0])/want.Logit-1) > tolerance {
			t.Errorf("float %t: logits %v, %v, want %v", float, logits, err, want.Logit)
		}
	}
}

func TestRunRefusesBadLengths(t *testing.T) {
	m, _ := load(t, sentenceSpec())
	for _, n := range []int{0, m.Encoder.MaxTokens + 1} {
		if _, err := m.Encoder.Run(t.Context(), make([]int64, n), nil); err == nil {
			t.Errorf("%d tokens gave no error", n)
		}
	}
}

func FuzzSplit(f *testing.F) {
	m, want := load(f, sentenceSpec())
	for _, c := range want.Texts {
		f.Add(c.Text + "\xff")
	}
	f.Fuzz(func(t *testing.T, text string) {
		last := 0
		for _, token := range m.Tokenizer.Split(text) {
			if token.Start < last || token.End <= token.Start || !utf8.RuneStart(text[token.Start]) {
				t.Fatalf("%q: token %v after offset %d", text, token, last)
			}
			last = token.Start
		}
	})
}
