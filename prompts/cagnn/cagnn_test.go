package cagnn_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/protege-qg/protege/document"
	"github.com/protege-qg/protege/generate"
	"github.com/protege-qg/protege/internal/testmodels"
	"github.com/protege-qg/protege/models"
	"github.com/protege-qg/protege/prompts"
	"github.com/protege-qg/protege/prompts/cagnn"
)

func Example() {
	ctx := context.Background()
	rt, err := models.Open(ctx, models.Options{Download: true})
	if err != nil {
		panic(err)
	}
	defer rt.Close()
	prompter, err := cagnn.Open(ctx, rt)
	if err != nil {
		panic(err)
	}
	passage := document.Passage{Title: "Kelo K2 earbuds", Text: "Let's take a look. The K2 charges fully in 90 minutes. Pretty neat, right?"}
	found, err := prompter.Prompts(ctx, passage)
	if err != nil {
		panic(err)
	}
	for _, prompt := range found {
		fmt.Printf("%s (%s)\n", prompt.Answer.Of(passage.Text), prompt.Short.Of(passage.Text))
	}
	// Output: The K2 charges fully in 90 minutes. (90 minutes)
}

func open(t testing.TB) *cagnn.Prompter {
	t.Helper()
	p, err := cagnn.Open(t.Context(), testmodels.Runtime(t))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = p.Close() })
	return p
}

// answers returns what is proposed on a whole page.
func answers(t *testing.T, p prompts.Prompter, text string) (all []string) {
	t.Helper()
	for _, passage := range document.FromText("", text).Passages() {
		found, err := p.Prompts(t.Context(), passage)
		if err != nil {
			t.Fatal(err)
		}
		for _, prompt := range found {
			all = append(all, prompt.Answer.Of(passage.Text))
		}
	}
	return all
}

func TestWholeAnswers(t *testing.T) {
	p := open(t)
	steps := "To reset the router:\n1. Unplug the power cable.\n2. Wait for 30 seconds.\n3. Hold the reset button.\n4. Plug the cable back in.\n5. Let go when the light is green."
	exclusions := "The warranty does not cover:\n- Damage from water or other liquids that reach the inside of the case.\n- Batteries that have been charged more than 500 times."
	long := "You need:" + strings.Repeat("\n- a spare fuse", 14)
	for text, want := range map[string][]string{
		"Returns are free.":                 {"Returns are free."},
		"# Kelo K2\nIt charges in 2 hours.": {"It charges in 2 hours."},
		"The Kelo has a 1-year warranty. The Brio has a 3-year warranty.": {"The Kelo has a 1-year warranty.", "The Brio has a 3-year warranty."},
		"The K2 charges in 2 hours. It plays for 14 hours.":               {"The K2 charges in 2 hours.", "It plays for 14 hours."},
		"You need:\n- a screwdriver\n- two AA cells":                      {"You need:\n- a screwdriver\n- two AA cells"},
		steps:                  {steps},
		exclusions:             {exclusions},
		long:                   {long},
		"Thanks for reading!":  nil,
		"Run this to install:": nil,
		"For plan Basic, the price is $5.\nFor plan Pro, the price is $9.\nFor plan Team, the price is $20.": {
			"For plan Basic, the price is $5.", "For plan Pro, the price is $9.", "For plan Team, the price is $20.",
		},
	} {
		if diff := cmp.Diff(want, answers(t, p, text)); diff != "" {
			t.Errorf("%q:\n%s", text, diff)
		}
	}
}

func TestAShortPageYieldsItsFacts(t *testing.T) {
	facts := []string{"The Kelo K2 weighs 250 g.", "It charges in 2 hours over USB-C.", "The battery lasts 14 hours.", "The warranty lasts 2 years.", "Returns are free within 30 days."}
	got := strings.Join(answers(t, open(t), "# Kelo K2\n"+strings.Join(facts, " ")), " ")
	for _, fact := range facts {
		if !strings.Contains(got, fact) {
			t.Errorf("%q is not in %q", fact, got)
		}
	}
}

const guide = "Mesh systems spread one network over several routers. Each router covers about 1,500 square feet. " +
	"That sounds like a lot, doesn't it? Thick walls cut the range by half, so stone houses need an extra unit. " +
	"We'll come back to that. A two-pack costs $199 and comes with a one-year warranty. " +
	"Setup takes ten minutes in the app. You scan a code, name the network and wait for the light to turn white. "

func TestMarksAndCaptionsAreNoAnswers(t *testing.T) {
	text := "Q: Is the K2 waterproof?\nA: The K2 survives 30 minutes under water.\n\nFigure 1: The K2 is tested at a depth of 2 metres for 30 minutes."
	found, err := open(t).Prompts(t.Context(), document.Passage{Text: text})
	if err != nil || len(found) != 1 || found[0].Answer.Of(text) != "The K2 survives 30 minutes under water." {
		t.Errorf("got %v, error %v", found, err)
	}
}

func TestCutStepsDoNotPassForTheWhole(t *testing.T) {
	text := "To reset the router:\n1. Unplug the power cable.\n2. Wait for 30 seconds.\n3. Hold the reset button."
	found, err := open(t).Prompts(t.Context(), document.Passage{Text: text, Cut: true})
	if err != nil || slices.ContainsFunc(found, func(p prompts.Prompt) bool { return strings.Contains(p.Answer.Of(text), "\n") }) {
		t.Errorf("got %v, error %v", found, err)
	}
}

func TestLastSentenceOfALongPage(t *testing.T) {
	got := answers(t, open(t), strings.Repeat(guide, 11)+"The warranty lasts 7 years.")
	if len(got) == 0 || !strings.HasSuffix(got[len(got)-1], "The warranty lasts 7 years.") {
		t.Errorf("got %q", got)
	}
}

func TestPromptsLieInOrderWithinThePassage(t *testing.T) {
	p := open(t)
	pieces := []string{"The K2 costs $5. ", "You need:", "\n- a fuse", "\n1. Press it.", "\n\n", "東京 ", "… ", "\xff", "(", "It is light. ", "Why? ", "\u200b"}
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 12).Draw(t, "pieces"), "")
		found, err := p.Prompts(t.Context(), document.Passage{Text: text})
		if err != nil {
			t.Fatal(err)
		}
		end := 0
		for _, prompt := range found {
			a, short := prompt.Answer, prompt.Short
			if a.Empty() || a.Start < end || a.End > len(text) || !(prompt.Score >= 0 && prompt.Score <= 1) ||
				!short.Empty() && (short.Start < a.Start || short.End > a.End) {
				t.Fatalf("%+v", found)
			}
			end = a.End
		}
	})
}

func TestPassageLongerThanTheEncoderReads(t *testing.T) {
	text := strings.Repeat(guide, 12)
	found, err := open(t).Prompts(t.Context(), document.Passage{Text: text})
	if err != nil || len(found) == 0 || found[len(found)-1].Answer.End < len(text)-len(guide) {
		t.Errorf("got %v, error %v", found, err)
	}
}

func TestErrors(t *testing.T) {
	p := open(t)
	_, err := p.Prompts(t.Context(), document.Passage{Text: "Hi.", Sentences: []document.Span{{End: 9}}})
	if err == nil || !strings.Contains(err.Error(), "leave Sentences empty") {
		t.Errorf("a sentence outside the text: %v", err)
	}
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := p.Prompts(cancelled, document.Passage{Text: guide}); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelled: %v", err)
	}
	if err := p.Close(); err != nil {
		t.Fatal(err)
	}
	if _, err := p.Prompts(t.Context(), document.Passage{Text: guide}); !errors.Is(err, models.ErrClosed) {
		t.Errorf("closed: %v", err)
	}
}

func TestConcurrentCallsAgree(t *testing.T) {
	p := open(t)
	results := make([][]prompts.Prompt, 8)
	var group sync.WaitGroup
	for i := range results {
		group.Go(func() { results[i], _ = p.Prompts(t.Context(), document.Passage{Text: guide}) })
	}
	group.Wait()
	for _, got := range results {
		if len(got) == 0 || !slices.Equal(got, results[0]) {
			t.Fatalf("%v and %v", got, results[0])
		}
	}
}

var page = slices.Repeat([]document.Passage{{Title: "Mesh Wi-Fi", Text: guide, Sentences: document.Sentences(guide)}}, 12)

func BenchmarkPrompts(b *testing.B) {
	p := open(b)
	for b.Loop() {
		if _, err := p.Prompts(b.Context(), page[0]); err != nil {
			b.Fatal(err)
		}
	}
}

// BenchmarkPage times prompting and generating together.
func BenchmarkPage(b *testing.B) {
	generator, err := generate.Open(b.Context(), testmodels.Runtime(b), generate.Options{})
	if err != nil {
		b.Fatal(err)
	}
	defer generator.Close()
	for name, prompter := range map[string]prompts.Prompter{"cagnn": open(b), "rules": prompts.Answers(), "sentences": prompts.Windows(1)} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				inputs := make([]generate.Input, len(page))
				for i, passage := range page {
					found, err := prompter.Prompts(b.Context(), passage)
					if err != nil {
						b.Fatal(err)
					}
					inputs[i] = generate.Input{Passage: passage, Prompts: found}
				}
				if _, err := generator.Generate(b.Context(), inputs); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
