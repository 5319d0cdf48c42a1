package facts

import (
	"strings"
	"testing"

	"github.com/protege-qg/protege/triples"
)

func setOf(answers string, facts ...string) triples.Set {
	set := triples.Set{Answers: strings.Split(answers, ";")}
	for _, fact := range facts {
		parts := strings.Split(fact, "|")
		set.Triples = append(set.Triples, triples.Triple{Subject: parts[0], Predicate: parts[1], Object: parts[2]})
	}
	return set
}

func TestQuote(t *testing.T) {
	for want, set := range map[string]triples.Set{
		"For K2, date of release: [2024].":                        setOf("2024", "K2|dateOfRelease|2024"),
		"For K2, battery mAh: [It is 500.]":                       setOf("it is  500.", "K2|battery_mAh:|It is 500."),
		"For K2, colour: [red, blue].\nFor K2, WiFi: yes.":        setOf("blue;red", "K2|colour|red", "K2|WiFi|yes", "K2|colour|blue"),
		"For [Škoda], site: something.\nFor something, town: Ys.": setOf("Škoda", "Škoda|site|", "|town|Ys"),
	} {
		q := Quote(set)
		if got := q.Text[:q.Answer.Start] + "[" + q.Answer.Of(q.Text) + "]" + q.Text[q.Answer.End:]; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestALongValueIsQuotedWholeAndReadInPart(t *testing.T) {
	for _, value := range []string{strings.Repeat("very long ", 900) + "end", strings.Repeat("東", 900)} {
		set := setOf(value, "K2|notes|"+value)
		in := Input(set)
		if read, quote := in.Prompts[0].Answer.Of(in.Passage.Text), Quote(set); read == "" || len(read) > maxShown || !strings.HasPrefix(value, read) || quote.Answer.Of(quote.Text) != value {
			t.Errorf("read %q", read)
		}
	}
}

func TestChecks(t *testing.T) {
	weight, chain := setOf("1,200 g", "Kelo K2 Pro|weight|1,200 g"), setOf("Oslo", "K2|maker|Kelo", "Kelo|base|Oslo")
	for _, c := range []struct {
		set              triples.Set
		question         string
		givesAway, names bool
	}{
		{weight, "What is the Kelo K2 Pro's weight in g?", false, true},
		{weight, "Does the Kelo K2 Pro weigh 1200 grams?", true, true},
		{weight, "How heavy is the Kelo K2?", false, false},
		{chain, "Where is the maker of the K2 based?", false, true},
		{chain, "Which maker is based in OSLO?", true, false},
		{setOf("Kelo", "Kelo K2|brand|Kelo"), "Who makes the Kelo K2?", true, true},
		{setOf("No", "Plan A|no contract|No"), "Does Plan A come with no contract?", false, true},
		{setOf("No", "Plan A|no contract|No"), "Does the plan come with no contract?", false, false},
		{setOf("The Who", "Tommy|artist|The Who"), "Which band made Tommy?", false, true},
	} {
		if givesAway, names := GivesAway(c.set, c.question), Names(c.set, c.question); givesAway != c.givesAway || names != c.names {
			t.Errorf("%q: gives away %v, names %v", c.question, givesAway, names)
		}
	}
}
