// Command experiments runs the experiments of the PROTEGE paper (Puranik et al., 2023), and writes
// their tables and their plot into a page. It keeps every question and score, so it resumes where
// it was stopped. docs/experiments.md says how to use it.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"

	"github.com/alecthomas/kong"

	"github.com/protege-qg/protege/models"
)

type command struct {
	Data      string   `arg:"" type:"existingdir" help:"The folder of the data sets."`
	Work      string   `arg:"" type:"existingdir" help:"The folder of the five adapters. Questions and scores are kept there too."`
	Page      string   `default:"docs/experiments.md" type:"existingfile" help:"The page to fill."`
	Tables    []string `default:"${tables}" enum:"${tables}" help:"The tables to make (default: ${tables})."`
	Sample    int      `default:"500" help:"Passages from each set."`
	BERTScore int      `name:"bertscore" default:"100" help:"How many of those get a BERTScore."`
	Pending   string   `type:"path" help:"Only generate, and list in this file the questions that fidelity.py has yet to score."`
	Threads   int      `help:"Processors to use (default: all)."`
}

func main() {
	var c command
	parsed := kong.Parse(&c, kong.Name("experiments"), kong.Vars{"tables": tableNames()})
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	parsed.FatalIfErrorf(c.run(ctx, os.Stderr))
}

func (c command) run(ctx context.Context, log io.Writer) (err error) {
	if c.Sample < 1 || c.BERTScore < 0 {
		return errors.New("--sample must be 1 or more, and --bertscore 0 or more")
	}
	rt, err := models.Open(ctx, models.Options{Download: true, Threads: c.Threads})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, rt.Close()) }()
	l, err := newLab(ctx, c, rt, log)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, l.close()) }()
	for _, name := range c.Tables {
		table := tables[name](l)
		if l.err == nil && c.Pending == "" {
			l.err = fill(c.Page, name, table)
		}
		if l.err != nil {
			return fmt.Errorf("%s: %w", name, l.err)
		}
	}
	if c.Pending != "" {
		return l.writePending()
	}
	return nil
}
