package main

import (
	"context"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/protege-qg/protege"
	"github.com/protege-qg/protege/document"
	"github.com/protege-qg/protege/generate"
	"github.com/protege-qg/protege/internal/backend"
	"github.com/protege-qg/protege/models"
	"github.com/protege-qg/protege/prompts"
)

// serve is Protege's side of a [trial].
func serve() error {
	var t trial
	if err := json.NewDecoder(os.Stdin).Decode(&t); err != nil {
		return err
	}
	backend.AddSpare() // as the commands do
	ctx := context.Background()
	rt, err := models.Open(ctx, models.Options{Download: true, Threads: t.Threads})
	if err != nil {
		return err
	}
	defer rt.Close()
	measure := t.measure
	if t.System == kernels {
		measure = t.measureKernels
	}
	res, err := measure(ctx, rt)
	if err != nil {
		return err
	}
	return json.NewEncoder(os.Stdout).Encode(res)
}

func (t trial) measure(ctx context.Context, rt *models.Runtime) (res result, err error) {
	model, err := generate.Open(ctx, rt, generate.Options{Model: t.Model})
	if err != nil {
		return res, err
	}
	inputs := t.Work.inputs()
	if _, err := model.Generate(ctx, []generate.Input{{Passage: inputs[0].Passage, Prompts: inputs[0].Prompts[:1]}}); err != nil {
		return res, err
	}
	fmt.Println("true")

	var questions [][]generate.Question
	write := func() (err error) {
		questions, err = model.Generate(ctx, inputs)
		return err
	}
	if t.Work.Page {
		res.Seconds, err = t.topTen(ctx, rt, model)
	} else {
		res.Seconds, err = fastest(t.Repeats, write)
	}
	res.PeakMB = peakMB()
	if err == nil && t.Work.Page && t.Repeats > 1 { // the page that is raced, for the peer to match
		err = write()
	}
	for _, q := range slices.Concat(questions...) {
		res.Questions = append(res.Questions, q.Text)
	}
	return res, err
}

func (w workload) inputs() (inputs []generate.Input) {
	for _, p := range w.Passages {
		in := generate.Input{Passage: p.Passage}
		for _, sentence := range p.Sentences {
			in.Prompts = append(in.Prompts, prompts.Prompt{Answer: sentence})
		}
		inputs = append(inputs, in)
	}
	return inputs
}

// topTen times the whole default pipeline on a page.
func (t trial) topTen(ctx context.Context, rt *models.Runtime, model *generate.Model) (float64, error) {
	p, err := protege.New(ctx, protege.Options{Runtime: rt, Generator: model})
	if err != nil {
		return 0, err
	}
	defer p.Close()
	text := t.Work.markdown()
	return fastest(t.Repeats, func() error {
		_, err := p.Ask(ctx, document.FromText("page", text), protege.Request{K: 10})
		return err
	})
}

// fastest returns the shortest of some runs, in seconds.
func fastest(repeats int, run func() error) (float64, error) {
	best := math.Inf(1)
	for range repeats {
		start := time.Now()
		if err := run(); err != nil {
			return 0, err
		}
		best = min(best, time.Since(start).Seconds())
	}
	return best, nil
}

func peakMB() float64 {
	status, _ := os.ReadFile("/proc/self/status")
	_, rest, _ := strings.Cut(string(status), "VmHWM:")
	var kib float64
	_, _ = fmt.Sscan(rest, &kib) // another system leaves it 0
	return kib * 1024 / 1e6
}
