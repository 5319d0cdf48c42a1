package main

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"time"

	"github.com/protege-qg/protege"
	"github.com/protege-qg/protege/cmd/protege-fleet/internal/queue"
	"github.com/protege-qg/protege/document"
	"github.com/protege-qg/protege/internal/backend"
	"github.com/protege-qg/protege/internal/printable"
	"github.com/protege-qg/protege/kb"
	"github.com/protege-qg/protege/models"
)

// Variables, so that tests need neither wait nor load a model.
var (
	beat         = 5 * time.Second
	openPipeline = (*workCommand).open
)

type workCommand struct {
	modelFlag
	Threads int  `placeholder:"N" help:"Processors to use (default: all)."`
	CUDA    bool `name:"cuda" help:"Run on the GPU. Needs a build with -tags ORT."`
	Drain   bool `help:"Stop when nothing is left to do, instead of waiting for more."`
}

func (w *workCommand) Run(ctx context.Context, c *console, database address) error {
	if w.Threads < 0 {
		return fmt.Errorf("--threads is %d; use 1 or more", w.Threads)
	}
	model, err := w.identify()
	if err != nil {
		return err
	}
	q, err := queue.Open(ctx, string(database), true)
	if err != nil {
		return err
	}
	defer q.Close()
	if err := w.announce(ctx, c, q, model); err != nil {
		return err
	}
	p, closePipeline, err := openPipeline(w, ctx, c)
	if err != nil {
		return err
	}
	defer closePipeline()

	err = q.Work(ctx, queue.Worker{
		Model: model,
		Ask: func(ctx context.Context, doc document.Document, settings queue.Settings) ([]kb.Pair, error) {
			result, err := p.Ask(ctx, doc, request(settings))
			return result.Pairs, err
		},
		// With two pages a thread, one is with the model while the other is with the database.
		Jobs:  2 * cmp.Or(w.Threads, backend.Processors()),
		Drain: w.Drain,
		Beat:  beat,
		Log:   slog.New(slog.NewTextHandler(c.log, nil)),
	})
	if err == nil {
		c.notef("stopped; `protege-fleet status` shows the progress")
	}
	return err
}

// announce says what there is to do, and refuses to sit beside work that is all for other models.
func (w *workCommand) announce(ctx context.Context, c *console, q *queue.Queue, model queue.Model) error {
	status, err := q.Status(ctx)
	if err != nil {
		return err
	}
	left := 0
	for m, n := range status.Left {
		if m.Digest == model.Digest {
			left += n
		} else {
			c.notef("left for model %s: %s", m.Name, printable.Count(n, "document"))
		}
	}
	if left == 0 && len(status.Left) > 0 && w.Drain {
		return fmt.Errorf("nothing is queued for model %s; give work the --model, and the release, that submit had", model.Name)
	}
	c.notef("working with model %s: %s left", model.Name, printable.Count(left, "document"))
	return nil
}

func (w *workCommand) open(ctx context.Context, c *console) (p *protege.Protege, closeAll func(), err error) {
	var task string
	progress := func(p models.Progress) {
		if p.Task != task {
			task = p.Task
			c.notef("%s", task)
		}
	}
	rt, err := models.Open(ctx, models.Options{Download: true, Threads: w.Threads, CUDA: w.CUDA, Progress: progress})
	if err != nil {
		return nil, nil, err
	}
	if p, err = protege.New(ctx, protege.Options{Runtime: rt, Model: w.Model, Threads: w.Threads}); err != nil {
		rt.Close()
		return nil, nil, err
	}
	return p, func() { p.Close(); rt.Close() }, nil
}
