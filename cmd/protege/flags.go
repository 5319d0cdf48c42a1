package main

import (
	"context"
	"errors"
	"fmt"
	"iter"

	"github.com/protege-qg/protege"
	"github.com/protege-qg/protege/document"
	"github.com/protege-qg/protege/document/read"
	"github.com/protege-qg/protege/document/read/pdf"
	"github.com/protege-qg/protege/generate/quiz"
	"github.com/protege-qg/protege/models"
)

// runtimeFlags say where models run.
type runtimeFlags struct {
	Threads int  `placeholder:"N" help:"Processors to use (default: all, or 2 with --cuda)."`
	CUDA    bool `name:"cuda" help:"Run on the GPU. Needs a build with -tags ORT."`
}

// openRuntime starts a runtime that downloads what is missing and shows its progress.
func (f runtimeFlags) openRuntime(ctx context.Context, c *console, options models.Options) (*models.Runtime, error) {
	if f.Threads < 0 {
		return nil, fmt.Errorf("--threads is %d; use 1 or more", f.Threads)
	}
	options.Download, options.Threads, options.CUDA, options.Progress = true, f.Threads, f.CUDA, c.downloads()
	return models.Open(ctx, options)
}

// modelFlags choose the pipeline's models.
type modelFlags struct {
	Model string `placeholder:"base|small|PATH" help:"The question model: base (the default), small, or an adapter of your own."`
	chatFlags
	runtimeFlags

	verify bool // read every cached byte, and repair any damage
}

// A pipeline is a Protege that owns its runtime.
type pipeline struct {
	*protege.Protege
	runtime *models.Runtime
}

// open loads the pipeline, with any stages that options replace.
func (f modelFlags) open(ctx context.Context, c *console, options protege.Options) (pipeline, error) {
	options.Model, options.Threads = f.Model, f.Threads
	if err := f.useChat(&options); err != nil {
		return pipeline{}, err
	}
	rt, err := f.openRuntime(ctx, c, models.Options{Verify: f.verify})
	if err != nil {
		return pipeline{}, err
	}
	options.Runtime = rt
	p, err := protege.New(ctx, options)
	if err != nil {
		return pipeline{}, errors.Join(err, rt.Close())
	}
	return pipeline{p, rt}, nil
}

func (p pipeline) Close() error { return errors.Join(p.Protege.Close(), p.runtime.Close()) }

// selectionFlags say which pairs to keep.
type selectionFlags struct {
	K        int       `short:"k" placeholder:"N" help:"The most pairs for each document (default: all that are good and new)."`
	Eta      *float64  `placeholder:"X" help:"The weight of diversity against relevance, from 0 to 1 (default: 0.5)."`
	Floor    *float64  `placeholder:"X" help:"The least score that a pair may have, from 0 to 1."`
	Kind     quiz.Type `placeholder:"NAME" help:"Keep only one kind of question: definition, explanation or factoid."`
	Wordings int       `placeholder:"N" help:"Give each new pair up to N other wordings of its question."`
}

func (f selectionFlags) request() (protege.Request, error) {
	request := protege.Request{K: f.K, Eta: f.Eta, Floor: f.Floor, Kind: f.Kind, Wordings: f.Wordings}
	return request, request.Validate()
}

// readFlags say which parts of a page to read.
type readFlags struct {
	Select  string `placeholder:"CSS" help:"Read only these parts of an HTML page."`
	Exclude string `placeholder:"CSS" help:"Leave out these parts of a page."`
}

// documents reads files, folders, URLs and, for "-", standard input.
func (f readFlags) documents(ctx context.Context, c *console, args []string) iter.Seq2[document.Document, error] {
	return func(yield func(document.Document, error) bool) {
		for doc, err := range read.All(ctx, args, read.Options{Select: f.Select, Exclude: f.Exclude, PDF: pdf.Read, Stdin: c.in}) {
			if doc.Gaps > 0 {
				c.notef("%s: left out the sentences around %d template variables or formulas that have no text; give the built HTML to include them", doc.ID, doc.Gaps)
			}
			if !yield(doc, err) {
				return
			}
		}
	}
}
