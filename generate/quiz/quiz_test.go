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
	// factoid: How much does a spare case cost? => $19
	// definition: What is multipoint? => a feature that keeps two devices connected
	// explanation: Why is the case sealed? => The case is sealed because water harms the battery.
	// multiple-choice: The K2 charges in _____. => 90 minutes
	// true-false: The K2 charges in 60 minutes. => false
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
	doc := document.FromText("", "# Kelo K2\n\nThe K2 plays for 60 hours with ANC off. With ANC on, the K2 plays for 50 hours.")
	for seed := range uint64(20) {
		made := items(t, doc, everything(doc), seed, quiz.MultipleChoice)
		if len(made) == 0 {
			t.Fatal("no items")
		}
		for _, item := range made {
			if slices.Contains(item.Options, "60 hours") == slices.Contains(item.Options, "50 hours") {
				t.Fatalf("%s %q", item.Question, item.Options)
			}
		}
	}
}

func TestDoubtfulItemsAreLeftOut(t *testing.T) {
	doc := document.FromText("", "# Home networking\n\nA mesh is a network that has several routers. ANC stands for active noise cancelling.\n\n"+
		"The K2 is a great choice that suits runners. Cases are designed to resist water. Rain means that the match is off.\n\n"+
		"- Router: a device that forwards packets between networks\n- Calm: life gets so much quieter")
	var got []string
	for _, item := range items(t, doc, nil, 0, quiz.Definition) {
		got = append(got, item.Question)
	}
	slices.Sort(got)
	if diff := cmp.Diff([]string{"What does ANC stand for?", "What is a mesh?", "What is meant by “Router”?"}, got); diff != "" {
		t.Error(diff)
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
		{"What is a mesh?", "A mesh is a great choice for anyone with a large home.", ""},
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
			if said := strings.Join(strings.Fields(item.Quote), " "); item.Type == quiz.TrueFalse &&
				(item.Key == "true" && !strings.HasSuffix(said, item.Question[1:]) || item.Key == "false" && item.Question == said) {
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
