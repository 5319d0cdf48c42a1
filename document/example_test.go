package document_test

import (
	"fmt"

	"github.com/protege-qg/protege/document"
)

func ExampleDocument_Passages() {
	doc := document.FromText("speakers", `# Our speakers
## Kelo K2
### Battery
It charges in 2 hours. It plays for 14.
### Is it waterproof?
Yes, to a depth of one metre.`)

	for _, p := range doc.Passages() {
		if question, answer, ok := p.Asked(); ok {
			fmt.Println(question, answer.Of(p.Text))
		} else {
			fmt.Printf("%s: %d sentences from byte %d\n", p.Heading, len(p.Sentences), p.Offset)
		}
	}
	// Output:
	// Kelo K2: Battery: 2 sentences from byte 38
	// Is it waterproof? Yes, to a depth of one metre.
}
