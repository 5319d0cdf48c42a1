package read_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"github.com/protege-qg/protege/document/read"
)

func ExampleFrom() {
	page := strings.NewReader(`<nav><a href="/">Home</a></nav>
		<h1>Plans</h1>
		<table><tr><th>Plan<th>Price<tr><td>Basic<td>$5<tr><td>Pro<td>$9</table>`)

	doc, err := read.From(context.Background(), page, "plans.html", read.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Print(doc.Text)
	// Output:
	// # Plans
	//
	// For plan Basic, the price is $5.
	// For plan Pro, the price is $9.
}
