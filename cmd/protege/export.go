package main

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/protege-qg/protege/document"
	"github.com/protege-qg/protege/internal/kbfile"
	"github.com/protege-qg/protege/kb"
)

type exportCommand struct {
	KB     string   `arg:"" name:"kb" help:"The knowledge base, a .jsonl or .csv file."`
	Files  []string `arg:"" name:"file" optional:"" help:"For html, the pages to show the answers in (default: the files that they came from)."`
	Format string   `default:"text" placeholder:"NAME" help:"text (the default), markdown, jsonld or doc2query for the published pairs; jsonl, csv or html for all."`
	readFlags
}

func (e *exportCommand) Run(ctx context.Context, c *console) error {
	out, err := kb.NewWriter(c.out, e.Format)
	if err != nil {
		return err
	}
	file, err := kbfile.Open(e.KB)
	if err != nil {
		return err
	}
	if !file.Exists {
		return fmt.Errorf("there is no %s; protege update makes one", e.KB)
	}
	var sources []document.Document
	if strings.EqualFold(e.Format, "html") {
		sources = e.sources(ctx, c, file)
	} else if len(e.Files) > 0 {
		return errors.New("only --format html uses pages; the output goes to standard output, so use > FILE to save it")
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return errors.Join(out.Write(file.Base.Pairs, sources...), out.Close())
}

func (e *exportCommand) sources(ctx context.Context, c *console, file *kbfile.File) []document.Document {
	args := e.Files
	if len(args) == 0 {
		args = file.Files()
	}
	revision, failures := e.survey(ctx, c, file, args)
	for _, err := range failures {
		c.notef("protege: %v; its answers are shown without their surroundings", err)
	}
	return revision.Documents
}
