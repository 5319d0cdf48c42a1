package prompts

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/protege-qg/protege/document"
)

// run writes each prompt for text as "Text > answer", or as its answer if it has no Text.
func run(t *testing.T, prompter Prompter, text string) []string {
	t.Helper()
	var got []string
	for _, passage := range document.FromText("a", text).Passages() {
		prompts, err := prompter.Prompts(t.Context(), passage)
		if err != nil {
			t.Fatal(err)
		}
		for _, p := range prompts {
			if p.From == "" {
				t.Errorf("%+v does not name its prompter", p)
			}
			got = append(got, strings.TrimPrefix(p.Text+" > "+p.Answer.Of(passage.Text), " > "))
		}
	}
	return got
}

const steps = "To reset it:\n\n1. Unplug it.\n2. Hold the button for ten seconds, until the light on the front turns amber. Let go.\n3. Plug it in.\n4. Wait.\n5. Pair it again."

func TestAnswers(t *testing.T) {
	// Brackets mark the answers.
	for _, marked := range []string{
		"[Returns are free.]",
		"[Cats nap.]",
		"[Use two  AA\u00a0cells.]",
		"[The K2 charges in 2 hours.] [It plays for 14 hours.]",
		"[The Kelo has a 1-year warranty.] [The Brio has a 3-year warranty.]",
		"[It plays for 60 hours with ANC off and 50 with it on.]",
		"[The lid is sealed. This keeps out dust and rain.] [The case is steel.]",
		"[Hold the button. Then let go of it when the light blinks.]",
		"[The fan is quiet.] The fan is quiet. The fan is quiet.",
		"[You need:\n- two cells\n- a screwdriver]\n\n[Both are sold in most hardware shops near you for under $5.]",
		"[You need:\ntwo cells\na screwdriver]",
		"[The warranty does not cover:\n\n- Damage that is caused by dropping the speaker on a hard floor.\n- Water]",
		"[" + steps + "]",
		"## Directions\n[- Whisk the water and the starter together in a very large bowl.\n- Add the flour and the salt, and mix it all to a rough dough.]",
		"## Specs\n- [RAM: 8 GB]\n- [Weight: 250 g]",
		"[It does not cover:\n\n➢ Damage by fire.\n\n➢ Damage by ice.]",
		"[Do this:\n\ni. Open it.\n\nii. Shut it.]",
		"## Reset\n[3. Hold it.\n4. Let go.]",
		"## Pro\n[$9 a month]\n\n[It has 5 seats.]",
		"Figure 1: The K2 on a desk.\n\n(Image credit: Kelo)\n\n— Kelo (@kelo) May 5, 2020",
		"## Weight\n[250 g]",
		"Do you want one? Let's take a look. In this guide, we cover it all. I love my own very much. [It costs $9.] Buy it now!",
		"[Below 5 °C it does not charge.] [Thanks to its seal, it floats.] [For more than ten users, ask for a quote.]\n\n[Image sensor: CMOS]",
		"Build it with this command:\n\n[The build takes about a minute.]",
	} {
		var want []string
		for _, part := range strings.Split(marked, "[")[1:] {
			answer, _, _ := strings.Cut(part, "]")
			want = append(want, answer)
		}
		text := strings.NewReplacer("[", "", "]", "").Replace(marked)
		if diff := cmp.Diff(want, run(t, Answers(), text)); diff != "" {
			t.Errorf("%q (-want +got):\n%s", marked, diff)
		}
	}
}

func TestAnswersReachTheEndOfALongText(t *testing.T) {
	const last = "The warranty lasts 7 years."
	if got := run(t, Answers(), strings.Repeat("The fan turns slowly all through the night. ", 100)+last); !slices.Contains(got, last) {
		t.Errorf("got %q", got)
	}
}

func TestStepsBeyondOnePassageAreNeverOneAnswer(t *testing.T) {
	text := "Follow these steps:\n"
	for i := range 30 {
		text += fmt.Sprintf("%d. Turn screw %[1]d on the back panel until it is quite tight.\n", i+1)
	}
	got := run(t, Answers(), text)
	if len(got) != 30 || strings.Contains(strings.Join(got, " "), "\n") {
		t.Errorf("want each step alone, got %q", got)
	}
}

func TestWiden(t *testing.T) {
	const specs = "It has:\n- RAM: 8 GB\n- a fan\n- Weight: 250 g"
	p := document.Passage{Text: "It is sealed. This keeps out dust. It weighs 250 g.\n\n" + steps + "\n\n" + specs}
	for part, want := range map[string]string{
		"dust":         "It is sealed. This keeps out dust.",
		"dust. It":     "It is sealed. This keeps out dust. It weighs 250 g.",
		"To reset it:": steps,
		"Plug it in":   steps,
		"- RAM: 8":     "RAM: 8 GB",
		"a fan":        specs,
		"":             "",
	} {
		start := strings.Index(p.Text, part)
		if got := Widen(p, document.Span{Start: start, End: start + len(part)}).Of(p.Text); got != want {
			t.Errorf("Widen(%q) = %q, want %q", part, got, want)
		}
	}
}

func TestPrompters(t *testing.T) {
	const three = "It is red. It is light. It is loud."
	dictionary := Entities([]string{"battery", "battery pack", "USB-C", "AT&T", "K2", " "})
	for name, c := range map[string]struct {
		prompter Prompter
		text     string
		want     []string
	}{
		"windows":     {Windows(2), three, []string{"It is red. It is light.", "It is light. It is loud."}},
		"wide window": {Windows(9), three, []string{three}},
		"keywords":    {Keywords(2), "The dust filter is washable. Dust filters are in the box.", []string{"dust filter > ", "washable > The dust filter is washable."}},
		"entities": {dictionary, "Battery-Packs use usb c. The K20 has two batteries, and AT&T's battery.", []string{
			"battery pack > Battery-Packs use usb c.", "USB-C > Battery-Packs use usb c.",
			"battery > The K20 has two batteries, and AT&T's battery.", "AT&T > The K20 has two batteries, and AT&T's battery.",
		}},
		"join":  {Join(Windows(3), Windows(9), Limit(Windows(1), 1)), three, []string{three, "It is red."}},
		"empty": {Join(), three, nil},
	} {
		if diff := cmp.Diff(c.want, run(t, c.prompter, c.text)); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}

func TestLimitKeepsTheBest(t *testing.T) {
	scored := Func(func(context.Context, document.Passage) ([]Prompt, error) {
		return []Prompt{{Text: "a", Score: 0.1, From: "x"}, {Text: "b", Score: 0.9, From: "x"}}, nil
	})
	if got := run(t, Limit(scored, 1), "Cats nap."); !slices.Equal(got, []string{"b > "}) {
		t.Errorf("got %q", got)
	}
}

func TestErrors(t *testing.T) {
	failing := Func(func(context.Context, document.Passage) ([]Prompt, error) { return nil, errors.ErrUnsupported })
	for i, p := range []Prompter{Windows(0), Keywords(-1), Limit(Answers(), 0), Join(Answers(), failing), Limit(failing, 1)} {
		if _, err := p.Prompts(t.Context(), document.Passage{Text: "Cats nap."}); err == nil {
			t.Errorf("prompter %d gave no error", i)
		}
	}
}

func TestRAKE(t *testing.T) {
	for text, want := range map[string][]string{
		"AT&T's Wi-Fi 6E won't need USB-C.":                {"AT&T's Wi-Fi 6E", "need USB-C"},
		"Fast light cheap gaming laptop deals -- buy SSD.": {"Fast light cheap", "gaming laptop deals", "buy SSD"},
		"It is 42.": nil,
	} {
		var got []string
		for _, k := range RAKE(text) {
			got = append(got, k.Span.Of(text))
		}
		if !slices.Equal(got, want) {
			t.Errorf("RAKE(%q) = %q, want %q", text, got, want)
		}
	}
	// "dust" has degree 3 and frequency 2; "filter" has 2 and 1.
	if got := RAKE("The dust filter is for dust.")[0]; got.Score != 3.5 {
		t.Errorf("got %+v, want a score of 3.5", got)
	}
}

func FuzzPrompts(f *testing.F) {
	f.Add(steps + "\n\nYes. This is it:\n- \n• a\n  - b")
	all := Join(Answers(), Windows(2), Keywords(3), Entities([]string{"it", "a b"}))
	f.Fuzz(func(t *testing.T, text string) {
		prompts, err := all.Prompts(t.Context(), document.Passage{Text: text, First: true})
		if err != nil {
			t.Fatal(err)
		}
		for _, p := range prompts {
			if p.Text+p.Answer.Of(text) == "" {
				t.Errorf("%q gives an empty prompt", text)
			}
		}
	})
}
