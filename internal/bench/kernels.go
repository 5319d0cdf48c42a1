package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/protege-qg/protege/internal/backend"
	"github.com/protege-qg/protege/internal/onnx"
	"github.com/protege-qg/protege/internal/t5"
	"github.com/protege-qg/protege/internal/t5input"
	"github.com/protege-qg/protege/internal/tensors"
	"github.com/protege-qg/protege/models"
)

// The rates that measureKernels gives.
const (
	peakRate    = "One large int8 layer"
	encoderRate = "The encoder's int8 layers, over the whole encoder's time"
	decoderRate = "The decoder's, over whole steps of a full batch"
)

// measureKernels compares the model with what one thread can multiply.
func (t trial) measureKernels(ctx context.Context, rt *models.Runtime) (res result, err error) {
	fmt.Println("true")
	res.Rates = map[string]float64{}
	if res.Rates[peakRate], err = layerRate(ctx, rt); err != nil {
		return res, err
	}
	model, err := t5.Open(ctx, rt, t.Model, onnx.Quantized)
	if err != nil {
		return res, err
	}
	first := t.Work.inputs()[0]
	in, err := t5input.New(model.Tokenizer, first.Passage, first.Prompts)
	if err != nil {
		return res, err
	}
	res.Rates[encoderRate], res.Rates[decoderRate], err = modelRates(ctx, model, in)
	return res, err
}

func rate(multiplications int, seconds float64) float64 {
	return 2 * float64(multiplications) / seconds / 1e9
}

func layerRate(ctx context.Context, rt *models.Runtime) (float64, error) {
	const rows, inputs, outputs = 240, 1024, 4096
	dir, err := os.MkdirTemp("", "bench")
	if err != nil {
		return 0, err
	}
	defer os.RemoveAll(dir)
	path := filepath.Join(dir, "layer.onnx")
	g, err := onnx.Create(path, onnx.Quantized)
	if err != nil {
		return 0, err
	}
	g.Output("y", g.Linear(g.Input("x", onnx.Float32, 2), tensors.Matrix{Rows: outputs, Cols: inputs, Data: make([]float32, inputs*outputs)}))
	if err := g.Close(); err != nil {
		return 0, err
	}
	session, err := backend.Load(rt, path, backend.Large, []string{"x"}, []string{"y"})
	if err != nil {
		return 0, err
	}
	defer session.Close()
	x, y := backend.NewTensor(make([]float32, rows*inputs), rows, inputs), backend.NewTensor(make([]float32, rows*outputs), rows, outputs)
	seconds, err := fastest(30, func() error { return session.Run(ctx, []backend.Tensor{x}, []backend.Tensor{y}) })
	return rate(rows*inputs*outputs, seconds), err
}

// modelRates fills the model with copies of a passage, and writes questions of a usual length.
func modelRates(ctx context.Context, model *t5.Model, in t5input.Input) (encoder, decoder float64, err error) {
	const steps = 14
	runner, err := model.NewRunner()
	if err != nil {
		return 0, 0, err
	}
	defer runner.Close()
	perPassage, perToken := model.Multiplications(in)
	var lanes []*t5.Lane
	for lane := model.Admit(in); lane != nil; lane = model.Admit(in) {
		seconds, err := fastest(1, func() error { return runner.Encode(ctx, lane) })
		if err != nil {
			return 0, 0, err
		}
		lanes, encoder = append(lanes, lane), max(encoder, rate(perPassage, seconds))
	}
	seconds, err := fastest(1, func() (err error) {
		for i := 0; i < steps && err == nil; i++ {
			err = runner.Step(ctx, lanes)
		}
		return err
	})
	return encoder, rate(steps*len(lanes)*len(in.Prompts)*perToken, seconds), err
}
