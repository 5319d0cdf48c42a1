package onnx_test

import (
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/protege-qg/protege/internal/backend"
	"github.com/protege-qg/protege/internal/onnx"
	"github.com/protege-qg/protege/internal/tensors"
	"github.com/protege-qg/protege/internal/testmodels"
)

func random(rows, cols int) tensors.Matrix {
	source, m := rand.New(rand.NewPCG(1, uint64(rows))), tensors.Matrix{Rows: rows, Cols: cols}
	for range rows * cols {
		m.Data = append(m.Data, float32(source.NormFloat64()))
	}
	return m
}

func linear(t *testing.T, precision onnx.Precision, x, w tensors.Matrix) []float32 {
	t.Helper()
	path := filepath.Join(t.TempDir(), "linear.onnx")
	g, err := onnx.Create(path, precision)
	if err != nil {
		t.Fatal(err)
	}
	g.Output("y", g.Linear(g.Input("x", onnx.Float32, 2), w))
	if err := g.Close(); err != nil {
		t.Fatal(err)
	}
	session, err := backend.Load(testmodels.Runtime(t), path, backend.Large, []string{"x"}, []string{"y"})
	if err != nil {
		t.Fatal(err)
	}
	defer session.Close()
	y := make([]float32, x.Rows*w.Rows)
	inputs, outputs := []backend.Tensor{backend.NewTensor(x.Data, x.Rows, x.Cols)}, []backend.Tensor{backend.NewTensor(y, x.Rows, w.Rows)}
	if err := session.Run(t.Context(), inputs, outputs); err != nil {
		t.Fatal(err)
	}
	return y
}

func TestAFloatGraphRefusesWhatCUDALacks(t *testing.T) {
	g, err := onnx.Create(filepath.Join(t.TempDir(), "graph.onnx"), onnx.Float)
	if err != nil {
		t.Fatal(err)
	}
	g.Output("y", g.Op("Unique", g.Input("x", onnx.Float32, 1)))
	if err := g.Close(); err == nil || !strings.Contains(err.Error(), "Unique") {
		t.Errorf("got error %v", err)
	}
}

func TestLinear(t *testing.T) {
	x, w := random(5, 64), random(37, 64)
	clear(x.Row(3))
	var want []float32
	for i := range x.Rows {
		for j := range w.Rows {
			want = append(want, tensors.Dot(x.Row(i), w.Row(j)))
		}
	}
	for precision, margin := range map[onnx.Precision]float64{onnx.Float: 1e-4, onnx.Quantized: 0.4} { // outputs are about ±8
		if diff := cmp.Diff(want, linear(t, precision, x, w), cmpopts.EquateApprox(0, margin)); diff != "" {
			t.Errorf("%s:\n%s", precision, diff)
		}
	}
	alone := linear(t, onnx.Quantized, tensors.Matrix{Rows: 1, Cols: x.Cols, Data: x.Row(0)}, w)
	if diff := cmp.Diff(alone, linear(t, onnx.Quantized, x, w)[:w.Rows]); diff != "" {
		t.Errorf("a row's result depends on its neighbours:\n%s", diff)
	}
}
