package selectkb_test

import (
	"context"
	"fmt"
	"log"

	"github.com/protege-qg/protege/kb"
	"github.com/protege-qg/protege/selectkb"
)

// Choose among pairs that were written and scored elsewhere. No model is loaded.
func ExampleGreedy() {
	var candidates []selectkb.Candidate
	for _, pair := range []kb.Pair{
		{Question: "How much does the K2 cost?", Answer: "The K2 costs $90.", Score: 0.9},
		{Question: "What is the price of the K2?", Answer: "The K2 costs $90.", Score: 0.8},
		{Question: "Is the K20 waterproof?", Answer: "The K2 is waterproof.", Score: 0.8},
		{Question: "Are returns free?", Answer: "Returns are free.", Score: 0.7},
	} {
		candidates = append(candidates, selectkb.Candidate{Pair: pair})
	}
	candidates, faulty := selectkb.Screen(candidates)
	result, err := selectkb.Greedy{}.Select(context.Background(), candidates, selectkb.Request{K: 10})
	if err != nil {
		log.Fatal(err)
	}
	for _, pair := range result.Pairs {
		fmt.Println(pair.Question)
	}
	for _, d := range append(faulty, result.Dropped...) {
		fmt.Printf("dropped %q: %s\n", d.Question, d.Reason)
	}
	// Output:
	// How much does the K2 cost?
	// Are returns free?
	// dropped "Is the K20 waterproof?": name or number not in the passage
	// dropped "What is the price of the K2?": repeats a chosen pair
}
