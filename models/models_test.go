//go:build cgo

package models_test

import (
	"context"
	"fmt"
	"path/filepath"
	"testing"

	"github.com/protege-qg/protege/internal/backend"
	"github.com/protege-qg/protege/internal/onnx"
	"github.com/protege-qg/protege/models"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// useModel does what a stage does: it builds a graph in the cache, loads it and runs it.
func useModel(ctx context.Context, rt *models.Runtime) error {
	dir, err := backend.Build(ctx, rt, "test-model", nil, func(dir string) error {
		g, err := onnx.Create(filepath.Join(dir, "graph.onnx"), onnx.Float)
		if err != nil {
			return err
		}
		weights := make([]float32, 4096)
		weights[7] = 2
		g.Output("y", g.Op("Mul", g.Input("x", onnx.Float32, 1), g.Vector(weights)))
		return g.Close()
	})
	if err != nil {
		return err
	}
	s, err := backend.Load(rt, filepath.Join(dir, "graph.onnx"), backend.Large, []string{"x"}, []string{"y"})
	if err != nil {
		return err
	}
	y := make([]float32, 4096)
	err = s.Run(ctx, []backend.Tensor{backend.NewTensor([]float32{3}, 1)}, []backend.Tensor{backend.NewTensor(y, len(y))})
	if err == nil && y[7] != 6 {
		return fmt.Errorf("got %v, want 6", y[7])
	}
	return err
}
