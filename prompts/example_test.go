package prompts_test

import (
	"context"
	"fmt"
	"log"

	"github.com/protege-qg/protege/document"
	"github.com/protege-qg/protege/prompts"
)

func ExampleJoin() {
	prompter := prompts.Join(prompts.Answers(), prompts.Entities([]string{"battery"}))

	doc := document.FromText("k2", "Let's take a look. The batteries last 14 hours.\n\nYou need:\n- a cable\n- a charger")
	for _, passage := range doc.Passages() {
		found, err := prompter.Prompts(context.Background(), passage)
		if err != nil {
			log.Fatal(err)
		}
		for _, p := range found {
			fmt.Printf("%s %q %q\n", p.From, p.Text, p.Answer.Of(passage.Text))
		}
	}
	// Output:
	// answers "" "The batteries last 14 hours."
	// answers "" "You need:\n- a cable\n- a charger"
	// entities "battery" "The batteries last 14 hours."
}
