//go:build cgo

package backend

import (
	"context"
	"errors"
	"fmt"

	"github.com/tphakala/simd/f16"
	ort "github.com/yalue/onnxruntime_go"

	"github.com/protege-qg/protege/internal/onnx"
)

// A graph is a native session.
type graph struct {
	session *ort.DynamicAdvancedSession
}

func (e *engine) load(path string, scale Scale, inputs, outputs []string) (*graph, error) {
	defer trimHeap()
	options := e.processor[scale]
	if e.gpu != nil {
		options = e.gpu
	}
	session, err := ort.NewDynamicAdvancedSession(path, inputs, outputs, options)
	if err != nil {
		return nil, err
	}
	return &graph{session}, nil
}

func (g *graph) close() error {
	if !ort.IsInitialized() {
		return nil // the host has unloaded the library that it started
	}
	defer trimHeap()
	return g.session.Destroy()
}

func (g *graph) run(ctx context.Context, inputs, outputs []Tensor) error {
	in, err := wrapAll(inputs)
	defer destroyAll(in)
	if err != nil {
		return fmt.Errorf("input %w", err)
	}
	out, err := wrapAll(outputs)
	defer destroyAll(out)
	if err != nil {
		return fmt.Errorf("output %w", err)
	}

	if ctx.Done() == nil {
		return g.session.Run(in, out)
	}
	options, err := ort.NewRunOptions()
	if err != nil {
		return err
	}
	defer options.Destroy()
	terminated := make(chan struct{})
	stop := context.AfterFunc(ctx, func() {
		_ = options.Terminate() // only sets a flag
		close(terminated)
	})
	err = g.session.RunWithOptions(in, out, options)
	if !stop() {
		<-terminated // before options is freed
	}
	return err
}

// wrapAll returns the values made so far even with an error.
func wrapAll(tensors []Tensor) ([]ort.Value, error) {
	values := make([]ort.Value, 0, len(tensors))
	for i, t := range tensors {
		v, err := t.wrap()
		if err != nil {
			return values, fmt.Errorf("%d: %w", i, err)
		}
		values = append(values, v)
	}
	return values, nil
}

func destroyAll(values []ort.Value) {
	for _, v := range values {
		_ = v.Destroy() // never fails
	}
}

func (t Tensor) wrap() (ort.Value, error) {
	switch data := t.data.(type) {
	case []float32:
		return wrap(data, t.shape)
	case []int64:
		return wrap(data, t.shape)
	case []int32:
		return wrap(data, t.shape)
	case []uint8:
		return wrap(data, t.shape)
	case []f16.Float16:
		return ort.NewCustomDataTensor(t.shape, onnx.Bytes(data), ort.TensorElementDataTypeFloat16)
	}
	return nil, errors.New("the tensor was not made by NewTensor")
}

func wrap[T ort.TensorData](data []T, shape []int64) (ort.Value, error) {
	if len(shape) > 0 {
		return ort.NewTensor(shape, data)
	}
	if len(data) != 1 {
		return nil, fmt.Errorf("a scalar has %d elements", len(data))
	}
	s, err := ort.NewScalar(data[0])
	return scalar[T]{s, &data[0]}, err
}

// The binding gives a scalar memory of its own, so a result must be copied back.
type scalar[T ort.TensorData] struct {
	*ort.Scalar[T]
	home *T
}

func (s scalar[T]) Destroy() error {
	if v := s.GetData(); v != *s.home { // an input, which calls may share, is never written
		*s.home = v
	}
	return s.Scalar.Destroy()
}
