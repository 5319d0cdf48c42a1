package kb_test

import (
	"fmt"
	"log"
	"os"
	"strings"

	"github.com/protege-qg/protege/kb"
)

// A reviewed spreadsheet becomes an FAQ page.
func ExampleRead() {
	pairs, err := kb.Read(strings.NewReader(`title,question,answer,status,edited_question
Kelo K2,How long does it charge?,It charges in 2 hours.,approved,How long does the K2 take to charge?
Kelo K2,What is it?,It is here.,rejected,
`))
	if err != nil {
		log.Fatal(err)
	}
	w, err := kb.NewWriter(os.Stdout, "markdown")
	if err != nil {
		log.Fatal(err)
	}
	if err := w.Write(pairs); err != nil {
		log.Fatal(err)
	}
	if err := w.Close(); err != nil {
		log.Fatal(err)
	}
	// Output:
	// # Kelo K2
	//
	// ## How long does the K2 take to charge?
	//
	// It charges in 2 hours.
}

func ExampleFormats() {
	fmt.Println(kb.Formats())
	// Output: [text jsonl csv markdown jsonld doc2query html]
}
