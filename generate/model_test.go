package generate_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/protege-qg/protege/document"
	"github.com/protege-qg/protege/generate"
	"github.com/protege-qg/protege/internal/testmodels"
	"github.com/protege-qg/protege/internal/weights/t5"
	"github.com/protege-qg/protege/models"
	"github.com/protege-qg/protege/prompts"
)

func open(t testing.TB, options generate.Options) *generate.Model {
	t.Helper()
	m, err := generate.Open(t.Context(), testmodels.Runtime(t), options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := m.Close(); err != nil {
			t.Error(err)
		}
	})
	return m
}

func run(t testing.TB, g generate.Generator, inputs ...generate.Input) [][]generate.Question {
	t.Helper()
	questions, err := g.Generate(t.Context(), inputs)
	if err != nil {
		t.Fatal(err)
	}
	return questions
}

// everySentence makes a prompt of each sentence of text.
func everySentence(title, text string) generate.Input {
	in := generate.Input{Passage: document.Passage{Title: title, Text: text}}
	for _, sentence := range document.Sentences(text) {
		in.Prompts = append(in.Prompts, prompts.Prompt{Answer: sentence})
	}
	return in
}

// catalogue returns n passages of differing lengths, with every kind of prompt.
func catalogue(n int) (inputs []generate.Input) {
	facts := []string{
		"The Brio %d kettle holds two litres.", "It boils in %d minutes.", "Descale it every %d weeks with vinegar.",
		"The cord is %d feet long.", "A spare filter costs $%d.",
	}
	for i := range n {
		var sentences []string
		for _, fact := range facts[:1+i%len(facts)] {
			sentences = append(sentences, fmt.Sprintf(fact, i+2))
		}
		in := everySentence("Brio kettles", strings.Join(sentences, " "))
		in.Prompts = append(in.Prompts, []prompts.Prompt{{}, {Text: "kettle"}}[:i%3]...)
		inputs = append(inputs, in)
	}
	return inputs
}

func TestABatchChangesNothing(t *testing.T) {
	m, inputs := open(t, generate.Options{Model: "small"}), catalogue(24)
	var alone [][]generate.Question
	for _, in := range inputs {
		alone = append(alone, run(t, m, in)[0])
	}
	var callers sync.WaitGroup
	for range 3 {
		callers.Go(func() {
			together, err := m.Generate(t.Context(), inputs)
			if diff := cmp.Diff(alone, together); err != nil || diff != "" {
				t.Errorf("error %v; alone and in a batch differ:\n%s", err, diff)
			}
		})
	}
	callers.Wait()
}

func TestThreadsChangeNothing(t *testing.T) {
	options, inputs := generate.Options{Model: "small"}, catalogue(16)
	want := run(t, open(t, options), inputs...)
	for _, threads := range []int{1, 7} {
		rt, err := models.Open(t.Context(), models.Options{Threads: threads})
		if err != nil {
			t.Fatal(err)
		}
		defer rt.Close()
		m, err := generate.Open(t.Context(), rt, options)
		if err != nil {
			t.Fatal(err)
		}
		defer m.Close()
		if diff := cmp.Diff(want, run(t, m, inputs...)); diff != "" {
			t.Errorf("%d threads:\n%s", threads, diff)
		}
	}
}

func TestMorePromptsThanABatchHolds(t *testing.T) {
	in := everySentence("Brio kettle", "The Brio holds two litres. It boils in four minutes.")
	in.Prompts = slices.Repeat(in.Prompts, 55)
	questions := run(t, open(t, generate.Options{Model: "small"}), in)[0]
	if len(questions) != len(in.Prompts) {
		t.Fatalf("got %d questions for %d prompts", len(questions), len(in.Prompts))
	}
	for i, q := range questions {
		if q.Prompt != i || strings.Contains(q.Text, "boil") != (i%2 == 1) {
			t.Errorf("question %d is %+v", i, q)
		}
	}
}

func TestBadInputs(t *testing.T) {
	m, long := open(t, generate.Options{Model: "small"}), strings.Repeat("word ", 3000)
	for want, in := range map[string]generate.Input{
		"a passage of":     {Passage: document.Passage{Text: long}, Prompts: []prompts.Prompt{{}}},
		"a prompt of":      {Passage: document.Passage{Text: "Short."}, Prompts: []prompts.Prompt{{Text: long}}},
		"outside the pass": {Passage: document.Passage{Text: "Short."}, Prompts: []prompts.Prompt{{Answer: document.Span{End: 99}}}},
	} {
		if _, err := m.Generate(t.Context(), []generate.Input{in}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got error %v, want one with %q", err, want)
		}
	}
	if got := run(t, m, generate.Input{}); len(got) != 1 || len(got[0]) != 0 {
		t.Errorf("no prompts gave %v", got)
	}
}

func TestBadAdapters(t *testing.T) {
	small, _ := t5.Adapter("small")
	edit := func(from, to string) []byte { return []byte(strings.Replace(string(small), from, to, 1)) }
	for want, data := range map[string][]byte{
		"not a safetensors file": []byte("hello"),
		"outside the file":       small[:len(small)/2],
		`has format "protege-ad`: edit("protege-adapter-", "protege-adapter9"),
		`the size "large"`:       edit(`"small"`, `"large"`),
		"top.0.gate: is missing": edit("top.0.gate", "top.0.gone"),
	} {
		path := filepath.Join(t.TempDir(), "adapter.safetensors")
		if err := os.WriteFile(path, data, 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := generate.Open(t.Context(), testmodels.Runtime(t), generate.Options{Model: path}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got error %v, want one with %q", err, want)
		}
	}
	if _, err := generate.Open(t.Context(), testmodels.Runtime(t), generate.Options{Model: "huge"}); !errors.Is(err, models.ErrMissing) {
		t.Errorf("an unknown model gave %v", err)
	}
}

// A long call is overtaken by a short one, and is ended by its context or by Close.
func TestALongCall(t *testing.T) {
	for _, want := range []error{context.Canceled, models.ErrClosed} {
		m := open(t, generate.Options{Model: "small"})
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		ended := make(chan error)
		go func() {
			_, err := m.Generate(ctx, catalogue(5000))
			ended <- err
		}()
		for range 5 {
			run(t, m, catalogue(1)...)
		}
		if errors.Is(want, context.Canceled) {
			cancel()
			run(t, m, catalogue(1)...)
		} else if err := m.Close(); err != nil {
			t.Error(err)
		}
		if err := <-ended; !errors.Is(err, want) {
			t.Errorf("the long call ended with %v, want %v", err, want)
		}
	}
}
