package quiz_test

import (
	"bytes"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/protege-qg/protege/document"
	"github.com/protege-qg/protege/generate/quiz"
	"github.com/protege-qg/protege/kb"
)

// ask makes a pair of a question and the first place where doc has its answer.
func ask(doc document.Document, question, answer string) kb.Pair {
	start := strings.Index(doc.Text, answer)
	return kb.Pair{Question: question, Answer: answer, Start: start, End: start + len(answer)}
}

// everything returns a pair for each sentence.
func everything(doc document.Document) (pairs []kb.Pair) {
	for _, p := range doc.Passages() {
		for _, s := range p.Sentences {
			pairs = append(pairs, kb.Pair{Answer: s.Of(p.Text), Start: p.Offset + s.Start, End: p.Offset + s.End})
		}
	}
	return pairs
}

func items(t testing.TB, doc document.Document, pairs []kb.Pair, seed uint64, types ...quiz.Type) []quiz.Item {
	t.Helper()
	made, err := quiz.Make(doc, pairs, quiz.Options{Types: types, Seed: seed})
	if err != nil {
		t.Fatal(err)
	}
	return made.Items
}

const kelo = `# Kelo K2

The K2 charges in 90 minutes. A spare case costs $19. The K2 cannot be worn in a shower.

Multipoint is a feature that keeps two devices connected. The case is sealed because water harms the battery.

## Modes

- Focus: blocks the noise around you
- Aware: lets the voices come through
- Sleep: stops the music after an hour
`

func keloPairs(doc document.Document) []kb.Pair {
	return []kb.Pair{
		ask(doc, "How long does the K2 take to charge?", "The K2 charges in 90 minutes."),
		ask(doc, "How much does a spare case cost?", "A spare case costs $19."),
		ask(doc, "Can I wear the K2 in a shower?", "The K2 cannot be worn in a shower."),
		ask(doc, "Why is the case sealed?", "The case is sealed because water harms the battery."),
	}
}

func ExampleMake() {
	doc := document.FromText("kelo", kelo)
	pairs := keloPairs(doc) // in a program, the Pairs that Ask returns
	made, err := quiz.Make(doc, pairs, quiz.Options{K: 1})
	if err != nil {
		panic(err)
	}
	for _, item := range made.Items {
		fmt.Printf("%s: %s => %s\n", item.Type, item.Question, item.Key)
	}
	// Output:
	// cloze: The K2 charges in _____ minutes. => 90
	// factoid: How long does the K2 take to charge? => 90 minutes
	// definition: What is multipoint? => a feature that keeps two devices connected
	// explanation: Why is the case sealed? => The case is sealed because water harms the battery.
	// multiple-choice: How long does the K2 take to charge? => 90 minutes
	// true-false: The K2 charges in 90 minutes. => true
	// matching: Match each term with its description. => 1-C, 2-A, 3-B
}

func TestUnsupportedTypesAreReported(t *testing.T) {
	made, err := quiz.Make(document.FromText("", "Welcome to our shop."), nil, quiz.Options{})
	if err != nil || len(made.Items) != 0 || len(made.Unsupported) != 7 {
		t.Fatalf("got %+v, error %v", made, err)
	}
}

func TestMistakesAreNamed(t *testing.T) {
	doc := document.FromText("kelo", kelo)
	for want, err := range map[string]error{
		"choose from cloze, factoid": quiz.Options{Types: []quiz.Type{"essay"}}.Check(),
		"use 0 for no limit":         quiz.Options{K: -1}.Check(),
		"does not quote":             second(quiz.Make(doc, []kb.Pair{{Answer: "Other text.", Start: 900, End: 911}}, quiz.Options{})),
		"choose from jsonl":          quiz.Write(io.Discard, "csv", nil),
		"index of an option":         quiz.Write(io.Discard, quiz.GIFT, []quiz.Item{{Type: quiz.Matching, Terms: []string{"a"}}}),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}

func second[T any](_ T, err error) error { return err }

func TestSeedFixesTheQuiz(t *testing.T) {
	doc := document.FromText("kelo", kelo)
	all := items(t, doc, keloPairs(doc), 1)
	if diff := cmp.Diff(all, items(t, doc, keloPairs(doc), 1)); diff != "" {
		t.Errorf("one seed, two quizzes:\n%s", diff)
	}
	if cmp.Equal(all, items(t, doc, keloPairs(doc), 2)) {
		t.Error("two seeds, one quiz")
	}
	choices := slices.DeleteFunc(all, func(item quiz.Item) bool { return item.Type != quiz.MultipleChoice })
	if diff := cmp.Diff(choices, items(t, doc, keloPairs(doc), 1, quiz.MultipleChoice, quiz.MultipleChoice)); diff != "" {
		t.Errorf("a type changes when asked for alone:\n%s", diff)
	}
}

func catalogue(n int) document.Document {
	var text strings.Builder
	for i := range n {
		fmt.Fprintf(&text, "## Model K%d\n\nThe K%d weighs %d grams.\n\n", i, i, 1001+i*10)
	}
	return document.FromText("catalogue", text.String())
}

func TestKeysAreEven(t *testing.T) {
	doc := catalogue(40)
	counts := map[string]int{}
	for _, item := range items(t, doc, everything(doc), 0, quiz.MultipleChoice, quiz.TrueFalse) {
		if item.Type == quiz.TrueFalse {
			counts[item.Key]++
		} else {
			counts[fmt.Sprint("place ", slices.Index(item.Options, item.Key))]++
		}
	}
	want := map[string]int{"true": 20, "false": 20, "place 0": 10, "place 1": 10, "place 2": 10, "place 3": 10}
	if diff := cmp.Diff(want, counts); diff != "" {
		t.Error(diff)
	}
}

func TestWrongOptionsAreNotAlsoRight(t *testing.T) {
	doc := document.FromText("", "The K2 plays for 60 hours with ANC off. With ANC on, the K2 plays for 50 hours.")
	for seed := range uint64(20) {
		for _, item := range items(t, doc, everything(doc), seed, quiz.MultipleChoice) {
			if slices.Contains(item.Options, "60 hours") == slices.Contains(item.Options, "50 hours") {
				t.Fatalf("%s %q", item.Question, item.Options)
			}
		}
	}
}

func TestWhatMayStayTrueIsNotCalledFalse(t *testing.T) {
	for _, text := range []string{
		"The shop has over 200 stores.",
		"Delivery takes about 5 days.",
		"Delivery takes 3 to 5 days.",
		"Delivery in town takes 3-5 days.",
		"Delivery takes one to three days.",
		"For tier (30-day volume) Gold, the fee is waived.",
		"The K2 weighs 250 g (8.8 oz).",
		"Repairs may take 10 days.",
		"Children need 2 hours or more of play.",
		"Some of the cases are waterproof.",
		"The case is light and the strap is long.",
		"Windows 11 users get updates.",
		"It lasts for 10 long hours.",
		"The warranty does not cover:\n- Repairs that take 10 days.",
	} {
		doc := document.FromText("", text)
		if got := items(t, doc, everything(doc), 0, quiz.TrueFalse); len(got) > 0 {
			t.Errorf("%q gave %q", text, got[0].Question)
		}
	}
}

func TestFactoidKeys(t *testing.T) {
	for _, c := range []struct{ question, answer, key string }{
		{"How long does the K2 play?", "The $59 K2 plays for up to 14 hours.", "up to 14 hours"},
		{"How much does the K2 cost?", "The K2 plays for 14 hours and costs $1,059.50.", "$1,059.50"},
		{"How many modes does the K2 have?", "The K2 has 2 buttons that set its three modes.", "three modes"},
		{"How long does delivery take?", "Delivery takes 3 to 5 days.", "3 to 5 days"},
		{"How much RAM does the K2 have?", "The Brio, unlike the K2, has 8 GB of RAM.", ""},
		{"How long does delivery take?", "Delivery takes one to three days.", "one to three days"},
		{"How much does the kettle weigh?", "The kettle holds 27 ounces.", ""},
		{"How much is the fee?", "For tier Gold, the fee is 2% of each sale.", ""},
		{"How much does Kelo Plus cost?", "Kelo Plus costs $4 per month.", "$4 per month"},
		{"When was Kelo founded?", "Kelo was founded on July 4, 2011.", "July 4, 2011"},
		{"When was Kelo founded?", "Kelo was founded in 2011.", "2011"},
		{"How long does the K2 play?", "The K2 plays for 60 hours with ANC off and 50 hours with it on.", ""},
		{"How much does the K2 weigh?", "The K2 costs $59.", ""},
		{"How long is the Brio warranty?", "The K2 charges in 2 hours.", ""},
	} {
		doc, key := document.FromText("", c.answer), ""
		for _, item := range items(t, doc, []kb.Pair{ask(doc, c.question, c.answer)}, 0, quiz.Factoid) {
			key = item.Key
		}
		if key != c.key {
			t.Errorf("%s %s: key %q, want %q", c.question, c.answer, key, c.key)
		}
	}
}

func TestDefinitions(t *testing.T) {
	for text, want := range map[string]string{
		"A mesh is a network that has several routers.":    "What is a mesh?",
		"Passkeys are credentials that replace passwords.": "What are passkeys?",
		"ANC stands for active noise cancelling.":          "What does ANC stand for?",
		"The K2 is a great choice that suits runners.":     "",
		"This is a feature that saves power.":              "",
		"Cases are designed to resist water.":              "",
		"Rain means that the match is off.":                "",
	} {
		got := ""
		for _, item := range items(t, document.FromText("", text), nil, 0, quiz.Definition) {
			got = item.Question
		}
		if got != want {
			t.Errorf("%q gave %q, want %q", text, got, want)
		}
	}
}

func TestMatchingLeavesOutTwinsAndSpecifications(t *testing.T) {
	doc := document.FromText("", "- Red: needs to be charged\n- Blue: is looking for a phone\n- White: is looking for a phone\n- Green: is ready for use\n- Amber: has too little memory\n\n"+
		"## Specs\n- Memory: 16 GB\n- Weight: 2 kg\n- Price: $900")
	got := items(t, doc, nil, 0, quiz.Matching)
	if len(got) != 1 {
		t.Fatalf("%d items", len(got))
	}
	matched := map[string]string{}
	for i, term := range got[0].Terms {
		matched[term] = got[0].Options[got[0].Matches[i]]
	}
	if diff := cmp.Diff(map[string]string{"Red": "needs to be charged", "Green": "is ready for use", "Amber": "has too little memory"}, matched); diff != "" {
		t.Error(diff)
	}
}

func TestGaps(t *testing.T) {
	for text, want := range map[string]string{
		"Simmer the jam for 20 minutes.":                        "20",
		"Kelo Audio was founded in 2011.":                       "2011",
		"Pectin is a fibre that makes jam set.":                 "Pectin",
		"In 2022, jam sales were the highest on record.":        "",
		"The app offers a choice of 9 languages.":               "",
		"We kept the jam for 20 days.":                          "",
		"Sweet jam in a jar of 12 ounces.":                      "",
		"There are three ways to make jam.":                     "",
		"Jam is eaten by 568,903 households.":                   "",
		"Jam is chosen by 4 out of 5 members of the Pear Club.": "",
	} {
		got := ""
		for _, item := range items(t, document.Document{Title: "Pear jam", Text: text}, nil, 0, quiz.Cloze) {
			got = item.Key
		}
		if got != want {
			t.Errorf("%q gave %q, want %q", text, got, want)
		}
	}
}

func TestSpecificationsAreAskedFor(t *testing.T) {
	for text, want := range map[string]string{
		"- Battery Life: 14 hours":                 "What is the battery life? 14 hours",
		"For plan Pro, the price is $9 per month.": "What is the price for plan Pro? $9 per month",
		"- Weight: 250 g\n- Weight: 300 g":         "",
		"- Weight: 250 g without the case":         "",
		"- Sleep: 2 hours":                         "",
	} {
		got := ""
		for _, item := range items(t, document.Document{Title: "Kelo K2", Text: text}, nil, 0, quiz.Factoid) {
			got = item.Question + " " + item.Key
		}
		if got != want {
			t.Errorf("%q gave %q, want %q", text, got, want)
		}
	}
}

func TestExplanationKeys(t *testing.T) {
	for _, c := range []struct{ question, answer, key string }{
		{"How do I reset the K2?", "- Quick Reset: Press both buttons until the light blinks.", "Press both buttons until the light blinks."},
		{"How do I reset the K2?", "To reset the K2, press these buttons in turn:", ""},
		{"How do I reset the K2?", "The K2 can be reset using a range of methods.", ""},
		{"Why is the case sealed?", "This is because water harms the sealed case's battery.", ""},
	} {
		doc, key := document.Document{Title: "Kelo K2", Text: c.answer}, ""
		for _, item := range items(t, doc, []kb.Pair{ask(doc, c.question, c.answer)}, 0, quiz.Explanation) {
			key = item.Key
		}
		if key != c.key {
			t.Errorf("%s %s: key %q, want %q", c.question, c.answer, key, c.key)
		}
	}
}

func TestMatchingSources(t *testing.T) {
	for text, want := range map[string]string{
		"For plan Solo, the price is $5. For plan Duo, the price is $8. For plan Team, the price is $20.":                 "Match each plan with its entry under “price”. [Solo Duo Team]",
		"- Case: 40 g\n- Bud: 5 g\n- Cable: 12 g":                                                                         "Match each with its figure. [Case Bud Cable]",
		"Kelo was founded in 2011. Kelo launched a radio in 2014. Kelo opened a shop in 2019.":                            "Match each figure with the gap that it fills. [2011 2014 2019]",
		"## Benefits\n- Calm: life gets much quieter\n- Joy: music just sounds better\n- Ease: nothing ever gets tangled": "",
	} {
		got := ""
		for _, item := range items(t, document.Document{Title: "Kelo", Text: text}, nil, 0, quiz.Matching) {
			got = fmt.Sprint(item.Question, " ", item.Terms)
		}
		if got != want {
			t.Errorf("%q gave %q, want %q", text, got, want)
		}
	}
}

func TestTypeOf(t *testing.T) {
	for _, c := range []struct {
		question, answer string
		want             quiz.Type
	}{
		{"What is a mesh?", "A mesh is a network that has several routers.", quiz.Definition},
		{"What is a hybrid cloud?", "Hybrid clouds combine public and private services in one system.", quiz.Definition},
		{"What is the price of a mesh?", "A mesh costs $200.", quiz.Factoid},
		{"How long is the warranty?", "It lasts a year.", quiz.Factoid},
		{"Why is it slow?", "The cache is full.", quiz.Explanation},
		{"How do I reset it?", "Hold the button.", quiz.Explanation},
		{"Is it waterproof?", "No.", ""},
	} {
		if got := quiz.TypeOf(kb.Pair{Question: c.question, Answer: c.answer}); got != c.want {
			t.Errorf("%s: %q, want %q", c.question, got, c.want)
		}
	}
}

func FuzzMake(f *testing.F) {
	f.Add(kelo, uint64(0))
	f.Add("Twelve days cost €1,000.50. It is 99% ſix bits, 180 °C in 1999. The fan runs for ſix hours.", uint64(1))
	f.Add("The dose is 0.0000001 mg. The sum is 99999999999999999999999 dollars.", uint64(2))
	f.Fuzz(func(t *testing.T, text string, seed uint64) {
		doc := document.FromText("", text)
		made := items(t, doc, everything(doc), seed)
		for _, item := range made {
			distinct := slices.Compact(slices.Sorted(slices.Values(item.Options)))
			if item.Quote != doc.Text[item.Start:item.End] || len(distinct) != len(item.Options) ||
				item.Type == quiz.MultipleChoice && (len(distinct) != 4 || !slices.Contains(distinct, item.Key)) {
				t.Errorf("%+v", item)
			}
			if said := strings.Join(strings.Fields(item.Quote), " "); item.Type == quiz.TrueFalse && (item.Question == said) != (item.Key == "true") {
				t.Errorf("%+v", item)
			}
		}
		if err := quiz.Write(&bytes.Buffer{}, quiz.GIFT, made); err != nil {
			t.Error(err)
		}
	})
}

func BenchmarkMake(b *testing.B) {
	for _, n := range []int{100, 1000} {
		b.Run(fmt.Sprint(n, " passages"), func(b *testing.B) {
			doc := catalogue(n)
			pairs := everything(doc)
			for b.Loop() {
				items(b, doc, pairs, 0)
			}
		})
	}
}
