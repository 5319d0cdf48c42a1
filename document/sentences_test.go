package document

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/protege-qg/protege/internal/prose"
)

func sentenceTexts(text string) []string {
	var texts []string
	for _, s := range Sentences(text) {
		texts = append(texts, prose.Squeeze(s.Of(text)))
	}
	return texts
}

func TestSentences(t *testing.T) {
	// A bar marks the end of each sentence but the last.
	for _, marked := range []string{
		"Use a case, e.g. the 13 in. model.| It fits.",
		"The 2.1 cu.ft. front loader beats non-U.S. competitors.| Call Mon.-Fri. at Ste. 200.",
		"Plug it in.| Charging starts at once.",
		"It weighs 1 lb. 13 oz. when empty.| The answer is no.| See No. 5 in Fig. 2.",
		"Ask Dr. Lee or J. R. Smith of Kelo Inc. for help.| They work in the U.S.| It is far.",
		"It has vitamin C.| Take one a day.",
		"It takes 20 ms.| iPhones need more.",
		"Is it on?| \"It is.\"| (It was off.)| Good!",
		"\"Is it on?\" she asked.",
		"Version 3.6 is at example.com/a.html.| Call fmt.Println on it.",
		"It is old.[1]| It works.",
		"See...[10 20 30 40 50 60 70 80 90]",
		"Wait ..| Go",
		"It was long . . . and dull . . . .| We left.",
		"Do this:| 1. Open the lid| 2. Press Reset",
		"1. Set the dial to 2.| Then wait.",
		"Step 1. Open it.|\nStep 2. Close it.",
		"You need:|\n- two cells|\n- a small\n  screwdriver",
		"Weight: 250 g|\nBattery life with noise cancelling on: 14 hours.|\nColour: red",
		"Warranty|\nIt lasts a year.",
		"red|\ndark green|\nblue",
		"Hi.|\r\nBye.",
	} {
		want := strings.Split(marked, "|")
		for i := range want {
			want[i] = prose.Squeeze(want[i])
		}
		if diff := cmp.Diff(want, sentenceTexts(strings.ReplaceAll(marked, "|", ""))); diff != "" {
			t.Errorf("%q (-want +got):\n%s", marked, diff)
		}
	}
}

func wrap(text string, width int) string {
	var b strings.Builder
	column := 0
	for word := range strings.FieldsSeq(text) {
		if column > 0 && column+1+len(word) > width {
			b.WriteString("\n")
			column = 0
		} else if column > 0 {
			b.WriteString(" ")
			column++
		}
		b.WriteString(word)
		column += len(word)
	}
	return b.String()
}

func TestWrappingChangesNoSentence(t *testing.T) {
	const text = "The Kelo K2 pairs with Apple, Google and Samsung phones over Bluetooth 5.3 - no app is needed. " +
		"Dr. Lee of the Kelo Sound Lab in New York tuned it for the European Union and the United States. " +
		"It has one flaw: The case scratches easily, as we found in 2024. Keep it in its pouch."
	for width := 40; width <= 100; width++ {
		if diff := cmp.Diff(sentenceTexts(text), sentenceTexts(wrap(text, width))); diff != "" {
			t.Errorf("at %d columns (-unwrapped +wrapped):\n%s", width, diff)
		}
	}
}
