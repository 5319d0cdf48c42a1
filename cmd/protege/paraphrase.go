package main

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/protege-qg/protege"
	"github.com/protege-qg/protege/internal/printable"
)

type paraphraseCommand struct {
	Question []string `arg:"" help:"The question to word in other ways."`
	N        int      `short:"n" default:"5" placeholder:"N" help:"The most wordings (default: 5)."`
	modelFlags
}

func (a *paraphraseCommand) Run(ctx context.Context, c *console) error {
	question := strings.Join(a.Question, " ") // it may have been typed without quotes
	if a.N < 1 {
		return fmt.Errorf("-n is %d; ask for 1 or more wordings", a.N)
	}
	if strings.TrimSpace(question) == "" {
		return errors.New("the question is empty")
	}
	p, err := a.open(ctx, c, protege.Options{})
	if err != nil {
		return err
	}
	defer p.Close()
	wordings, err := p.Paraphrase(ctx, question, a.N)
	if err != nil {
		return errors.New(strings.TrimPrefix(err.Error(), "protege: "))
	}
	for _, wording := range wordings {
		if _, err := fmt.Fprintln(c.out, printable.Line(wording)); err != nil {
			return err
		}
	}
	if len(wordings) < a.N {
		c.notef("%s; the other attempts repeated the question or may have changed its meaning", printable.Count(len(wordings), "wording"))
	}
	return nil
}
