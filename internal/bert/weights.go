package bert

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/protege-qg/protege/internal/backend"
	"github.com/protege-qg/protege/internal/onnx"
	"github.com/protege-qg/protege/internal/tensors"
)

// config is the part of a model's config.json that shapes its graph.
type config struct {
	Kind       string  `json:"model_type"`
	Hidden     int     `json:"hidden_size"`
	Inner      int     `json:"intermediate_size"`
	Heads      int     `json:"num_attention_heads"`
	Layers     int     `json:"num_hidden_layers"`
	Positions  int     `json:"max_position_embeddings"`
	Epsilon    float32 `json:"layer_norm_eps"`
	PaddingID  int     `json:"pad_token_id"`
	Activation string  `json:"hidden_act"`
}

// firstPosition is the row of the position table that the first token takes.
func (c config) firstPosition() int {
	if c.Kind == "roberta" {
		return c.PaddingID + 1
	}
	return 0
}

// A model is an encoder on its way from weights to graph.
type model struct {
	config
	frozen    *tensors.File
	adapters  []*tensors.File // the latest first
	g         *onnx.Graph
	precision onnx.Precision
}

func openModel(ctx context.Context, rt *backend.Runtime, spec Spec) (*model, error) {
	var m model
	path, err := backend.Fetch(ctx, rt, spec.Config)
	if err != nil {
		return nil, err
	}
	if err := readJSON(path, &m.config); err != nil {
		return nil, err
	}
	if m.Activation != "gelu" || spec.Layers < 0 || spec.Layers > m.Layers {
		return nil, fmt.Errorf("bert: %s has %d %s layers, not %d gelu ones", spec.Name, m.Layers, m.Activation, spec.Layers)
	}
	if spec.Layers > 0 {
		m.Layers = spec.Layers
	}
	for _, data := range slices.Backward(spec.Adapters) {
		adapter, err := tensors.Parse(data)
		if err != nil {
			return nil, err
		}
		m.adapters = append(m.adapters, adapter)
	}
	if path, err = backend.Fetch(ctx, rt, spec.Weights); err != nil {
		return nil, err
	}
	m.frozen, err = tensors.Open(path)
	return &m, err
}

func (m *model) close() { _ = m.frozen.Close() } // it was only read

func (m *model) err() error {
	err := m.frozen.Err()
	for _, adapter := range m.adapters {
		err = errors.Join(err, adapter.Err())
	}
	return err
}

// find returns the file that holds a tensor, and its name there. A checkpoint with a head
// puts "bert." or "roberta." before the encoder's tensors.
func (m *model) find(name string) (file *tensors.File, fullName string) {
	for _, f := range append(slices.Clip(m.adapters), m.frozen) {
		for _, full := range []string{name, m.Kind + "." + name} {
			if f.Has(full) {
				return f, full
			}
		}
	}
	return m.frozen, name
}

func (m *model) rows(name string) int {
	f, name := m.find(name)
	return f.Len(name)
}

func (m *model) matrix(name string, cols int) tensors.Matrix {
	f, name := m.find(name)
	return f.Matrix(name, f.Len(name), cols)
}

func (m *model) vector(name string) onnx.Value {
	f, name := m.find(name)
	return m.g.Vector(f.Vector(name, f.Len(name)))
}

// weight returns a linear layer's weight, with the adapters' updates merged in.
func (m *model) weight(layer string, cols int) tensors.Matrix {
	w := m.matrix(layer+".weight", cols)
	for _, f := range m.adapters {
		if rank := f.Len(layer + ".lora_a"); rank > 0 {
			w.AddProduct(1, f.Matrix(layer+".lora_b", w.Rows, rank), f.Matrix(layer+".lora_a", rank, cols))
		}
	}
	return w
}
