package protege_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/protege-qg/protege"
	"github.com/protege-qg/protege/document"
	"github.com/protege-qg/protege/internal/testmodels"
	"github.com/protege-qg/protege/triples"
)

func ExampleProtege_AskFacts() {
	ctx := context.Background()
	p, err := protege.New(ctx, protege.Options{Download: true})
	if err != nil {
		log.Fatal(err)
	}
	defer p.Close()

	sets, _ := triples.Read(strings.NewReader("Name,Price,Capacity\nKelo K2,$49,1.7 L"), triples.Options{Source: "kettles.csv"})
	results, _ := p.AskFacts(ctx, sets, protege.Request{})
	for _, result := range results {
		for _, pair := range result.Pairs {
			// pair.Question is, say, "How much does the Kelo K2 cost?"
			fmt.Println(pair.Title, "|", pair.Short.Text, "|", pair.Answer)
		}
	}
	// Output:
	// Kelo K2 | $49 | For Kelo K2, Price: $49.
	// Kelo K2 | 1.7 L | For Kelo K2, Capacity: 1.7 L.
}

func ExampleProtege_Paraphrase() {
	ctx := context.Background()
	p, err := protege.New(ctx, protege.Options{Download: true})
	if err != nil {
		log.Fatal(err)
	}
	defer p.Close()

	// Such as "What's the way to descale the Kelo K2?"
	wordings, err := p.Paraphrase(ctx, "How do I descale the Kelo K2?", 2)
	fmt.Println(len(wordings), err)
	// Output: 2 <nil>
}

func TestShippedWeightsOnFactsAndWordings(t *testing.T) {
	p := start(t, protege.Options{Runtime: testmodels.Runtime(t)})
	t.Run("a product table", func(t *testing.T) {
		table, err := os.ReadFile("examples/kettles.csv")
		if err != nil {
			t.Fatal(err)
		}
		results := askFacts(t, p, string(table))
		asked, cues := 0, map[string]string{"Price": `cost|price|much`, "Warranty": `warranty|guarantee`, "Material": `made|material`}
		for _, result := range results {
			for _, pair := range result.Pairs {
				asked++
				_, column, _ := strings.Cut(strings.Split(pair.Answer, ":")[0], ", ")
				if !strings.Contains(pair.Question, pair.Title) || !regexp.MustCompile(cues[column]).MatchString(pair.Question) {
					t.Errorf("%q for %q", pair.Question, pair.Answer)
				}
			}
		}
		if asked < len(results)*2/3 {
			t.Errorf("%d questions for %d cells", asked, len(results))
		}
	})
	t.Run("two hops", func(t *testing.T) {
		const chain = `{"triples": [["Kelo K2", "manufacturer", "Brightwell"], ["Brightwell", "headquarters", "Leeds"]], "answers": ["Leeds"]}`
		if result := askFacts(t, p, chain)[0]; len(matching(result.Pairs, `^Wh[^L]*Kelo K2[^L]* =>`)) != 1 {
			t.Errorf("%+v", result)
		}
	})
	t.Run("wordings", func(t *testing.T) {
		for question, kept := range map[string]string{"Why won't my washer spin?": `(washer.*(n't|not)|n't.*washer).*spin`, "Do you ship to Canada?": `ship.*Canada`} {
			wordings, err := p.Paraphrase(t.Context(), question, 3)
			if err != nil || len(wordings) == 0 {
				t.Errorf("%q has no wordings: %v", question, err)
			}
			for _, wording := range wordings {
				if wording == question || !regexp.MustCompile(kept).MatchString(wording) {
					t.Errorf("%q for %q", wording, question)
				}
			}
		}
	})
	t.Run("wordings on a page", func(t *testing.T) {
		pairs := ask(t, p, document.FromText("g2", "# Brio G2 kettle\nThe Brio G2 costs $49."), protege.Request{K: 1, Wordings: 2}).Pairs
		if len(pairs) != 1 || len(pairs[0].Wordings) != 2 || strings.Count(fmt.Sprint(pairs[0].Wordings), "Brio G2") != 2 {
			t.Errorf("%+v", pairs)
		}
	})
}

func askFacts(t *testing.T, p *protege.Protege, file string) []protege.Result {
	t.Helper()
	sets, err := triples.Read(strings.NewReader(file), triples.Options{})
	if err != nil {
		t.Fatal(err)
	}
	results, err := p.AskFacts(t.Context(), sets, protege.Request{})
	if err != nil {
		t.Fatal(err)
	}
	return results
}
