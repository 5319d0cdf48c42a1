//go:build cgo

package linear_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/protege-qg/protege/internal/backend"
	"github.com/protege-qg/protege/internal/linear"
	"github.com/protege-qg/protege/internal/onnx"
	"github.com/protege-qg/protege/internal/store"
	"github.com/protege-qg/protege/internal/tensors"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// layer loads a graph of one linear layer, and returns a function that applies it.
func layer(t *testing.T, w tensors.Matrix, kernel bool) func(x tensors.Matrix) ([]float32, error) {
	path := filepath.Join(t.TempDir(), "linear.onnx")
	g, err := onnx.Create(path, onnx.Quantized)
	must(t, err)
	g.Output("y", g.Linear(g.Input("x", onnx.Float32, 3), w))
	must(t, g.Close())
	*linear.Suits = kernel
	rt, err := backend.Open(t.Context(), backend.Config{Store: store.Store{Download: true}})
	must(t, err)
	t.Cleanup(func() { must(t, rt.Close()) })
	session, err := backend.Load(rt, path, []string{"x"}, []string{"y"})
	must(t, err)
	return func(x tensors.Matrix) ([]float32, error) {
		y := make([]float32, x.Rows*w.Rows)
		return y, session.Run(t.Context(), []backend.Tensor{backend.NewTensor(x.Data, 1, x.Rows, x.Cols)}, []backend.Tensor{backend.NewTensor(y, 1, x.Rows, w.Rows)})
	}
}

func matrix(rows, cols int, element func() float64) tensors.Matrix {
	m := tensors.Matrix{Rows: rows, Cols: cols, Data: make([]float32, rows*cols)}
	for i := range m.Data {
		m.Data[i] = float32(element())
	}
	return m
}

func TestTheKernelGivesTheSameBits(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	elements := map[string]func() float64{
		"normal":   random.NormFloat64,
		"outliers": func() float64 { return random.NormFloat64() / random.Float64() },
		"zero":     func() float64 { return 0 },
		// These make the largest sums that there can be.
		"positive": func() float64 { return 3 },
		"negative": func() float64 { return -3 },
		"signs":    func() float64 { return float64(random.IntN(2)*2 - 1) },
	}
	for _, weights := range slices.Sorted(maps.Keys(elements)) {
		w := matrix(16*(1+random.IntN(5)), 16*(1+random.IntN(20)), elements[weights])
		ours, standard := layer(t, w, true), layer(t, w, false)
		for rows, inputs := range slices.Sorted(maps.Keys(elements)) {
			x := matrix(1+3*rows, w.Cols, elements[inputs])
			x.Data, x.Rows = append(x.Data, w.Row(0)...), x.Rows+1
			got, err := ours(x)
			must(t, err)
			want, err := standard(x)
			must(t, err)
			if !slices.Equal(got, want) {
				t.Errorf("%s weights of %d by %d and %s inputs:\n got %v\nwant %v", weights, w.Rows, w.Cols, inputs, got, want)
			}
		}
	}
}

// Only the kernel has this message, so it also shows that the kernel is the one that runs.
func TestAnInputOfAnotherWidthIsAnError(t *testing.T) {
	_, err := layer(t, matrix(16, 32, rand.Float64), true)(matrix(1, 16, rand.Float64))
	if err == nil || !strings.Contains(err.Error(), "do not fit the weights") {
		t.Errorf("got error %v", err)
	}
}

func TestOurHeaderAgreesWithTheRuntimes(t *testing.T) {
	header, err := os.ReadFile("runtime.h")
	must(t, err)
	program := `#include "onnxruntime_c_api.h"
		#include "runtime.h"
		_Static_assert(FAIL == ORT_FAIL && FLOAT == ONNX_TENSOR_ELEMENT_DATA_TYPE_FLOAT && INT8 == ONNX_TENSOR_ELEMENT_DATA_TYPE_INT8, "");`
	for kind, pattern := range map[string]string{"Api": `AT\(\d+, [^,]+, (\w+)`, "CustomOp": `\(\*(\w+)\)\((?:const CustomOp|void \*kernel)`} {
		fields := regexp.MustCompile(pattern).FindAllSubmatch(header, -1)
		if len(fields) < 10 {
			t.Errorf("found only %d fields of %s", len(fields), kind)
		}
		for _, field := range fields {
			program += fmt.Sprintf("\n_Static_assert(offsetof(%[1]s, %[2]s) == offsetof(Ort%[1]s, %[2]s), \"%[2]s\");", kind, field[1])
		}
	}
	binding, err := exec.Command("go", "list", "-f", "{{.Dir}}", "github.com/yalue/onnxruntime_go").Output()
	must(t, err)
	compiler := exec.Command("cc", "-fsyntax-only", "-I.", "-I"+strings.TrimSpace(string(binding)), "-xc", "-")
	compiler.Stdin = strings.NewReader(program)
	if output, err := compiler.CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, output)
	}
}
