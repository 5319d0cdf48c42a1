// Command quickstart asks a few questions of a short page.
package main

import (
	"context"
	"fmt"
	"log"

	"github.com/protege-qg/protege"
	"github.com/protege-qg/protege/document"
)

const page = `# Brio G2 kettle
The Brio G2 holds 0.9 litres. Descale it once a month if your water is hard.
You can return it within 30 days for a full refund.`

func main() {
	if err := run(context.Background()); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context) error {
	p, err := protege.New(ctx, protege.Options{Download: true})
	if err != nil {
		return err
	}
	defer p.Close()

	result, err := p.Ask(ctx, document.FromText("brio-g2", page), protege.Request{K: 10})
	if err != nil {
		return err
	}
	for _, pair := range result.Pairs {
		fmt.Printf("%s\n    %s\n", pair.Question, pair.Answer)
	}
	return nil
}
