package metrics_test

import (
	"context"
	"fmt"
	"log"

	"github.com/protege-qg/protege/metrics"
)

func ExampleDistinct() {
	fmt.Println(metrics.Distinct(1, []string{"Who won?", "Who lost?"}))
	// Output: 0.75
}

func ExampleAll() {
	set := metrics.Set{
		Questions:  []string{"How long does the battery last?"},
		References: [][]string{{"How long will the batteries last?"}},
	}
	scores, err := metrics.All(metrics.BLEU{}, metrics.METEOR{}).Measure(context.Background(), set)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Print(scores)
	// Output:
	// bleu    0.1964  corpus-bleu n=4 tokens=13a case=kept smoothing=exp
	// meteor  0.8413  meteor recipe=nltk tokens=13a case=folded stems=snowball synonyms=none
}

// Each page's questions are all different, but the pages repeat each other.
func ExampleAverage() {
	sets := []metrics.Set{{Questions: []string{"What is RAM?"}}, {Questions: []string{"What is RAM?"}}}
	means, err := metrics.Average(context.Background(), metrics.Diversity{}, sets)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(means[0].Name, means[0].Value)
	fmt.Println("pooled", metrics.Distinct(1, append(sets[0].Questions, sets[1].Questions...)))
	// Output:
	// mean_dist1 1
	// pooled 0.5
}
