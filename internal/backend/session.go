package backend

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/tphakala/simd/f16"

	"github.com/protege-qg/protege/internal/store"
)

// Element is a type that a Tensor can hold.
type Element interface {
	float32 | int64 | int32 | uint8 | f16.Float16
}

// Tensor is a slice with a shape. It holds no native memory.
type Tensor struct {
	data  any // a slice of an Element
	shape []int64
}

// NewTensor views data, without copying, as a row-major tensor. A dimension
// may be 0, and a tensor with no dimensions is a scalar.
func NewTensor[T Element](data []T, shape ...int) Tensor {
	t := Tensor{data: data, shape: make([]int64, len(shape))}
	for i, n := range shape {
		t.shape[i] = int64(n)
	}
	return t
}

// Session is a loaded graph. It is safe for concurrent use.
type Session struct {
	rt   *Runtime
	life context.Context // ends as Close, or the runtime's, begins
	end  context.CancelFunc

	running sync.RWMutex // read-locked by Run, so that Close waits for it
	graph   *graph       // nil once closed
}

// A Scale is the size of the values inside a graph, which decides where their memory comes from.
type Scale int

const (
	// Large values share an arena. It stays at the peak of the calls that ran together, where
	// malloc would keep a peak for every thread.
	Large Scale = iota
	// Small values come from malloc. They are so many that threads would queue for the arena's lock.
	Small
)

// Load opens the ONNX file at path. Run takes tensors in the order of these names.
func Load(rt *Runtime, path string, scale Scale, inputs, outputs []string) (*Session, error) {
	if err := rt.usable(); err != nil {
		return nil, err
	}
	if len(inputs) == 0 || len(outputs) == 0 {
		return nil, fmt.Errorf("loading %s: a graph needs an input and an output", path)
	}
	rt.loading.RLock()
	defer rt.loading.RUnlock()
	if rt.life.Err() != nil {
		return nil, ErrClosed
	}
	g, err := rt.engine.load(path, scale, inputs, outputs)
	if err != nil {
		return nil, errors.Join(store.Diagnose(path), fmt.Errorf("loading %s: %w", path, err))
	}
	s := &Session{rt: rt, graph: g}
	s.life, s.end = context.WithCancel(rt.life)
	rt.sessions.Store(s, nil)
	return s, nil
}

// Run computes the outputs, which the caller allocates with their exact
// shapes. It waits its turn for one of the runtime's threads and uses only that
// one. If ctx ends, it stops after the operator in progress.
func (s *Session) Run(ctx context.Context, inputs, outputs []Tensor) error {
	return s.Hold(ctx, func(call context.Context) error { return s.RunHeld(call, inputs, outputs) })
}

// Hold is [Compute] for work that runs several graphs, with [Session.RunHeld].
// The context that work gets also ends if s is closed.
func (s *Session) Hold(ctx context.Context, work func(context.Context) error) error {
	call, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(s.life, cancel)()

	err := Compute(call, s.rt, func() error { return work(call) })
	switch {
	case err == nil:
		return nil
	case s.life.Err() != nil:
		return ErrClosed
	case ctx.Err() != nil:
		return ctx.Err()
	}
	return err
}

// RunHeld is [Session.Run] on a thread that the caller holds already.
func (s *Session) RunHeld(ctx context.Context, inputs, outputs []Tensor) error {
	s.running.RLock()
	defer s.running.RUnlock()
	if s.life.Err() != nil {
		return ErrClosed
	}
	return s.graph.run(ctx, inputs, outputs)
}

// Close stops the calls in progress and frees the graph. It is safe to call
// more than once, and closing the runtime calls it.
func (s *Session) Close() error {
	s.end()
	s.running.Lock()
	defer s.running.Unlock()
	if s.graph == nil {
		return nil
	}
	err := s.graph.close()
	s.graph = nil
	s.rt.sessions.Delete(s)
	return err
}
