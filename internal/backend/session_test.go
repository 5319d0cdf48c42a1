//go:build cgo

package backend

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/protege-qg/protege/internal/onnx"
	"github.com/protege-qg/protege/internal/store"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func open(t testing.TB, c Config) *Runtime {
	t.Helper()
	c.Store.Download = true
	rt, err := Open(t.Context(), c)
	must(t, err)
	t.Cleanup(func() { must(t, rt.Close()) })
	return rt
}

// writeGraph writes y = f(x) into dir.
func writeGraph(dir string, rank int, f func(*onnx.Graph, onnx.Value) onnx.Value) (string, error) {
	path := filepath.Join(dir, "graph.onnx")
	g, err := onnx.Create(path, onnx.Float)
	if err != nil {
		return "", err
	}
	g.Output("y", f(g, g.Input("x", onnx.Float32, rank)))
	return path, g.Close()
}

func load(t testing.TB, rt *Runtime, rank int, f func(*onnx.Graph, onnx.Value) onnx.Value) *Session {
	t.Helper()
	path, err := writeGraph(t.TempDir(), rank, f)
	must(t, err)
	s, err := Load(rt, path, Large, []string{"x"}, []string{"y"})
	must(t, err)
	return s
}

func double(g *onnx.Graph, x onnx.Value) onnx.Value { return g.Op("Add", x, x) }

// slow takes many seconds on a square of slowSide, in short operators.
func slow(g *onnx.Graph, x onnx.Value) onnx.Value {
	y := x
	for range 2000 {
		y = g.Op("MatMul", y, x)
	}
	return y
}

const slowSide = 512

func apply(ctx context.Context, s *Session, x []float32, shape ...int) ([]float32, error) {
	y := make([]float32, len(x))
	return y, s.Run(ctx, []Tensor{NewTensor(x, shape...)}, []Tensor{NewTensor(y, shape...)})
}

func checkDoubles(t *testing.T, s *Session) {
	t.Helper()
	if y, err := apply(t.Context(), s, []float32{1, 2}, 2); err != nil || !slices.Equal(y, []float32{2, 4}) {
		t.Errorf("got %v, %v; want [2 4]", y, err)
	}
}

// runSlow starts a long call and returns once it holds the last free thread.
func runSlow(ctx context.Context, s *Session) <-chan error {
	done := make(chan error, 1)
	go func() {
		_, err := apply(ctx, s, make([]float32, slowSide*slowSide), slowSide, slowSide)
		done <- err
	}()
	for s.rt.slots.TryAcquire(1) {
		s.rt.slots.Release(1)
		time.Sleep(time.Millisecond)
	}
	time.Sleep(20 * time.Millisecond)
	return done
}

func TestShapes(t *testing.T) {
	rt := open(t, Config{})
	for _, c := range []struct {
		shape   []int
		x, want []float32
	}{
		{[]int{2, 2}, []float32{1, 2, 3, 4}, []float32{2, 4, 6, 8}},
		{[]int{0, 3}, nil, nil},
		{nil, []float32{4}, []float32{8}},
	} {
		got, err := apply(t.Context(), load(t, rt, len(c.shape), double), c.x, c.shape...)
		if err != nil || !slices.Equal(got, c.want) {
			t.Errorf("shape %v: got %v, %v; want %v", c.shape, got, err, c.want)
		}
	}
}

func TestBadTensorsAreErrors(t *testing.T) {
	s := load(t, open(t, Config{}), 1, double)
	good := func() []Tensor { return []Tensor{NewTensor(make([]float32, 2), 2)} }
	for name, bad := range map[string][]Tensor{
		"none":           nil,
		"zero value":     {{}},
		"too little":     {NewTensor([]float32{1}, 2)},
		"negative":       {NewTensor([]float32{1}, -1)},
		"empty scalar":   {NewTensor[float32](nil)},
		"another type":   {NewTensor([]int64{1, 2}, 2)},
		"another length": {NewTensor([]float32{1, 2, 3}, 3)},
	} {
		if s.Run(t.Context(), bad, good()) == nil || s.Run(t.Context(), good(), bad) == nil {
			t.Errorf("%s: no error", name)
		}
	}
	checkDoubles(t, s)
}

func TestManyCallsAtOnce(t *testing.T) {
	s := load(t, open(t, Config{Threads: 3}), 1, double)
	var wg sync.WaitGroup
	for i := range 1000 {
		wg.Go(func() {
			if y, err := apply(t.Context(), s, []float32{float32(i)}, 1); err != nil || y[0] != float32(2*i) {
				t.Errorf("call %d: got %v, %v", i, y, err)
			}
		})
	}
	wg.Wait()
}

func TestCancel(t *testing.T) {
	rt := open(t, Config{Threads: 1})
	quick := load(t, rt, 1, double)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	done := runSlow(ctx, load(t, rt, 2, slow))

	waiting, stop := context.WithTimeout(t.Context(), 20*time.Millisecond)
	defer stop()
	if _, err := apply(waiting, quick, []float32{1}, 1); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("a call with no free thread: got %v, want it to wait until its deadline", err)
	}

	start := time.Now()
	cancel()
	if err := <-done; !errors.Is(err, context.Canceled) || time.Since(start) > 250*time.Millisecond {
		t.Errorf("got %v after %v, want Canceled within 250ms", err, time.Since(start))
	}
	checkDoubles(t, quick)
}

func TestCloseDuringCalls(t *testing.T) {
	rt := open(t, Config{Threads: 1})
	s := load(t, rt, 2, slow)
	running, waiting := runSlow(t.Context(), s), runSlow(t.Context(), s)
	var wg sync.WaitGroup
	for _, stop := range []func() error{rt.Close, rt.Close, s.Close} {
		wg.Go(func() {
			if err := stop(); err != nil {
				t.Error(err)
			}
		})
	}
	wg.Wait()

	_, run := apply(t.Context(), s, []float32{1}, 1, 1)
	_, load := Load(rt, "graph.onnx", Large, []string{"x"}, []string{"y"})
	_, fetch := Fetch(t.Context(), rt, store.File{})
	_, build := Build(t.Context(), rt, "name", nil, nil)
	for i, err := range []error{<-running, <-waiting, run, load, fetch, build} {
		if !errors.Is(err, ErrClosed) {
			t.Errorf("call %d: got %v, want ErrClosed", i, err)
		}
	}
}

func TestFailedLoadFindsHiddenDamage(t *testing.T) {
	rt := open(t, Config{})
	rt.store.Dir = t.TempDir()
	build := func() string {
		dir, err := Build(t.Context(), rt, "graph", nil, func(dir string) error {
			_, err := writeGraph(dir, 1, double)
			return err
		})
		must(t, err)
		return filepath.Join(dir, "graph.onnx")
	}
	path := build()
	must(t, os.WriteFile(path, []byte("not a graph"), 0o644))
	if _, err := Load(rt, path, Large, []string{"x"}, []string{"y"}); err == nil || !strings.Contains(err.Error(), path+" is damaged") {
		t.Errorf("got %v, want the file named as damaged", err)
	}
	s, err := Load(rt, build(), Large, []string{"x"}, []string{"y"})
	must(t, err)
	checkDoubles(t, s)
}

// BenchmarkRun measures the cost of a call with as many tensors as a decoding step has.
func BenchmarkRun(b *testing.B) {
	path := filepath.Join(b.TempDir(), "graph.onnx")
	g, err := onnx.Create(path, onnx.Float)
	must(b, err)
	var names [2][]string
	var tensors [2][]Tensor
	add := func(side, i int) string {
		names[side] = append(names[side], fmt.Sprint("xy"[side:side+1], i))
		tensors[side] = append(tensors[side], NewTensor(make([]float32, 64), 64))
		return names[side][len(names[side])-1]
	}
	for i := range 200 {
		x := []onnx.Value{}
		for j := range 3 {
			x = append(x, g.Input(add(0, 3*i+j), onnx.Float32, 1))
		}
		g.Output(add(1, i), g.Op("Sum", x))
	}
	must(b, g.Close())
	s, err := Load(open(b, Config{}), path, Large, names[0], names[1])
	must(b, err)
	for b.Loop() {
		must(b, s.Run(b.Context(), tensors[0], tensors[1]))
	}
}
