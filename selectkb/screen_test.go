package selectkb

import (
	"strings"
	"testing"

	"github.com/protege-qg/protege/document"
	"github.com/protege-qg/protege/kb"
)

// candidate asks a question of "title|heading|text", in which [[ ]] mark the quote if it is not all.
func candidate(page, question string) Candidate {
	parts := strings.SplitN(page, "|", 3)
	text := strings.NewReplacer("[[", "", "]]", "").Replace(parts[2])
	start, end := 0, len(text)
	if i := strings.Index(parts[2], "[["); i >= 0 {
		start, end = i, strings.Index(parts[2], "]]")-2
	}
	return Candidate{
		Pair:    kb.Pair{Question: question, Answer: text[start:end], Start: 100 + start, End: 100 + end},
		Passage: &document.Passage{Title: parts[0], Heading: parts[1], Text: text, Offset: 100},
	}
}

func TestScreen(t *testing.T) {
	const (
		k2       = "Kelo K2|Battery|The K2 charges in two hours over USB-C, and has 8 GB and Wi-Fi for $1,200."
		cores    = "||The Core i7-12700K runs at 3.6 GHz. [[The Core i7-12700F runs at 2.1 GHz.]]"
		products = "||The Kelo has a 1-year warranty. [[The Brio has a 3-year warranty.]]"
		plans    = "Basic and Pro plans|Basic|Basic costs $5."
		macro    = "||The C++ macro MAX{n} sets ~/.cfg on the Škoda 東京 build."
		excluded = "||The warranty does not cover:\n- water damage\n- theft"
		drugs    = "||Take hydralazine with food. [[Take hydroxyzine at night.]]"
	)
	for _, c := range []struct {
		page, question string
		want           Reason
	}{
		{k2, "How long does the Kelo K2's battery take to charge?", ""},
		{k2, "How long does the Kelo take to charge?", ""},
		{k2, "How long does it take to charge the K2?", ""},
		{k2, "Is it OK to charge in 2 hours?", ""},
		{k2, "Does the K2 have 8GB and WiFi for $1200?", ""},
		{k2, "If I am in a hurry, can I use a K2-compatible charger?", ""},
		{k2, "How Long Does The Kelo Take To Charge?", ""},
		{k2, "What do you sell?", ""},
		{k2, "", Empty},
		{k2, " ?", Empty},
		{k2, "What is a a a a a", Stutter},
		{k2, "What does the battery life of the battery life mean?", Stutter},
		{k2, "The K2 charges fast.", Statement},
		{k2, "The K2 charges fast?", Statement},
		{k2, "How does the <unk> charge?", Garbled},
		{k2, "How does the K2 charge?</s>", Garbled},
		{k2, "What is <extra_id_0>?", Garbled},
		{k2, "How does the \ufffd charge?", Garbled},
		{k2, "How long does the K20 take to charge?", Invented},
		{k2, "How long does the Sonos take to charge?", Invented},
		{k2, "Does the K2 charge in 3 hours?", Invented},
		{k2, "Does the K2 charge in three hours?", Invented},
		{k2, "What is it made of?", Dependent},
		{k2, "How long does it last?", Dependent},
		{k2, "What is this article about?", Dependent},
		{k2, "What does the author suggest?", Dependent},
		{k2, "What is step 2?", Dependent},
		{"||[[The K2 charges in 2 hours.]] It plays for 14 hours.", "How long does the battery last?", WrongSubject},
		{"||The K2 charges in 2 hours. [[It plays for 14 hours.]]", "How long does the battery last?", ""},
		{"||The K2 charges in 2 hours. [[It plays for 14 hours.]]", "How long does the K2 take to charge?", WrongSubject},
		{"||You get 14 hours from a single charge.", "What is the battery life?", ""},
		{cores, "How fast is the Core i7-12700F?", ""},
		{cores, "How fast is the Core i7-12700K?", WrongSubject},
		{cores, "How fast is the Core i7-12700?", Invented},
		{cores, "How fast is the Core i7?", Invented},
		{cores, "How fast is the 12700F?", Invented},
		{products, "How long is the Brio's warranty?", ""},
		{products, "How long is the Kelo's warranty?", WrongSubject},
		{plans, "How much does Basic cost?", ""},
		{plans, "How much does Pro cost?", WrongSubject},
		{drugs, "When do I take hydroxyzine?", ""},
		{"||Celebrex eases pain. [[Take Celexa once a day.]]", "How often do I take Celebrex?", WrongSubject},
		{"||Celebrex eases pain. [[Take Celexa once a day.]]", "How often do I take Celexa?", ""},
		{"||Children under 12 take half a tablet.", "How much should a child over 12 take?", Inverted},
		{"||Children under 12 take half a tablet.", "How much should a child younger than 12 take?", ""},
		{"||Delivery is free over $50.", "Is delivery free under $50?", ""},
		{drugs, "When do I take hydralazine?", WrongSubject},
		{macro, "What does MAX{n} set on the Škoda build?", ""},
		{macro, "What does the macro set on the koda build?", Garbled},
		{macro, "What does MAXn set?", Garbled},
		{macro, "What sets /.cfg?", Garbled},
		{excluded, "What isn't covered by the warranty?", ""},
		{excluded, "Does the warranty cover theft?", ""},
		{excluded, "What does the warranty cover?", Inverted},
		{"||These cannot be returned:\n- food\n- [[opened software]]", "Which items can I return?", Inverted},
		{"|Not included|- batteries\n- cables", "What is included?", Inverted},
		{"||The policy excludes floods and theft.", "What does the policy cover?", Inverted},
		{"||The warranty covers parts but does not cover theft.", "What does the warranty cover?", ""},
		{"||We do not ship to:\n- Cuba\n- Iran", "Where do you ship to?", Inverted},
		{"||We do not currently accept:\n- cheques\n- cash", "What payments do you accept?", Inverted},
		{"||If your order does not arrive, call us.", "What do I do when my order fails to arrive?", ""},
		{"||The Aria 300 weighs 2 kg. [[The Aria 500 weighs 3 kg.]]", "How much does the Aria 300 weigh?", WrongSubject},
		{"||The Nova Mini holds 2 litres. [[The Nova Max holds 5.]]", "How much does the Nova Mini hold?", WrongSubject},
		{"||The Nova Mini holds 2 litres. [[The Nova Max holds 5.]]", "How much does the Nova Max hold?", ""},
		{"||Shipping to the U.S. costs $5.00.", "Is shipping to the US $5?", ""},
		{"||This table seats six.", "How many people does this table seat?", ""},
		{"||[[You need:]]\n- a cable", "What do I need?", NoAnswer},
		{"||So how much does a cable cost?", "How much does a cable cost?", NoAnswer},
		{"||[[]]A cable costs $5.", "How much does a cable cost?", NoAnswer},
	} {
		kept, dropped := Screen([]Candidate{candidate(c.page, c.question)})
		var got Reason
		if len(dropped) > 0 {
			got = dropped[0].Reason
		}
		if got != c.want || len(kept)+len(dropped) != 1 {
			t.Errorf("%q on %q: dropped for %q, want %q", c.question, c.page, got, c.want)
		}
	}
}

func TestScreenKeepsSourcesApart(t *testing.T) {
	const question = "When does the Kelo ship?"
	cut, bare := candidate("||The Kelo ships in May.", question), Candidate{Pair: kb.Pair{Question: question, Answer: "The Kelo ships soon."}}
	cut.Unfinished = true
	kept, dropped := Screen([]Candidate{cut, candidate("||It ships in May.", question), bare})
	if len(kept) != 1 || kept[0].Answer != bare.Answer || dropped[0].Reason != Unfinished || dropped[1].Reason != Invented {
		t.Errorf("kept %v and dropped %v", kept, dropped)
	}
}

func TestScreenTakesInAnException(t *testing.T) {
	const whole = "Returns are free. This does not apply to sale items."
	c := candidate("||We ship daily. [[Returns are free.]] This does not apply to sale items. Call us.", "Are returns free?")
	c.Passage.Sentences = document.Sentences(c.Passage.Text)
	if kept, _ := Screen([]Candidate{c}); len(kept) != 1 || kept[0].Answer != whole || kept[0].End != c.Start+len(whole) {
		t.Errorf("kept %+v", kept)
	}
}

func TestAnswer(t *testing.T) {
	const list = "The box holds:\n- a cable\n- a strap"
	p := document.FromText("", "Is the K2 heavy? The K2 is a small speaker for the garden. The K2 weighs 540 g.\n\n"+list).Passages()[0]
	for question, want := range map[string]string{
		"How heavy is the K2?":     "The K2 weighs 540 g.",
		"What is the speaker for?": "The K2 is a small speaker for the garden.",
		"What is in the box?":      list,
	} {
		if got := Answer(question, p).Of(p.Text); got != want {
			t.Errorf("Answer(%q) = %q, want %q", question, got, want)
		}
	}
	if got := Answer("Why?", document.Passage{}); !got.Empty() {
		t.Errorf("an empty passage gave %v", got)
	}
}

func FuzzScreen(f *testing.F) {
	f.Add("Which Škoda i7-1K isn't it?", "Not be: é-\n- 8 GB", -3)
	f.Fuzz(func(t *testing.T, question, text string, start int) {
		p := document.Passage{Text: text}
		quote := Answer(question, p).Of(text)
		kept, dropped := Screen([]Candidate{{Pair: kb.Pair{Question: question, Answer: quote, Start: start}, Passage: &p}})
		if len(kept)+len(dropped) != 1 {
			t.Errorf("kept %d and dropped %d of 1", len(kept), len(dropped))
		}
	})
}
