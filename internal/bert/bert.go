// Package bert runs BERT and RoBERTa encoders, from pinned weights and an optional adapter.
package bert

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/protege-qg/protege/internal/backend"
	"github.com/protege-qg/protege/internal/onnx"
	"github.com/protege-qg/protege/internal/store"
)

const (
	graphFile = "encoder.onnx"
	shapeFile = "shape.json"
	wordsFile = "words.f32"

	// format must change whenever what convert writes does.
	format = 6
)

// A Head is what an encoder returns for a sequence.
type Head int

// The heads, with the shapes of their results.
const (
	States   Head = iota // [tokens, Width]: the last layer's
	Classify             // [Width]: the classifier's logits, through the pooler
	Spans                // [tokens, 2]: logits for an answer's start and end
)

// A Spec says which encoder to open.
type Spec struct {
	Name            string // of its folder in the cache
	Config, Weights store.File
	Files           []store.File // kept beside the graph, such as a vocabulary

	// Adapters are safetensors files. A layer's weight gains NAME.lora_b · NAME.lora_a from each,
	// and a tensor named as one of the model's takes its place; of two, the later.
	Adapters [][]byte
	Layers   int // how many to run; 0 is all
	Head     Head
	Float    bool // float32 in place of int8; CUDA always has it
}

// An Encoder is a loaded model. It is safe for concurrent use, and closes with its runtime.
type Encoder struct {
	Width     int // the last dimension of a result
	MaxTokens int
	Hidden    int // the width of its states

	head    Head
	dir     string
	words   onnx.Table
	session *backend.Session
}

// Open loads the encoder from rt's cache, converting it first if need be.
func Open(ctx context.Context, rt *backend.Runtime, spec Spec) (*Encoder, error) {
	precision := onnx.Quantized
	if spec.Float || backend.CUDA(rt) {
		precision = onnx.Float
	}
	key := fmt.Appendln(nil, format, precision, spec.Config.SHA256, spec.Weights.SHA256, spec.Files, spec.Layers, spec.Head)
	dir, err := backend.Build(ctx, rt, spec.Name, slices.Concat(append([][]byte{key}, spec.Adapters...)...), func(dir string) error {
		return convert(ctx, rt, spec, precision, dir)
	})
	if err != nil {
		return nil, err
	}
	e := &Encoder{head: spec.Head, dir: dir}
	if err := readJSON(e.Path(shapeFile), e); err != nil {
		return nil, err
	}
	if e.session, err = backend.Load(rt, e.Path(graphFile), backend.Large, []string{"words", "types", "positions"}, []string{"output"}); err != nil {
		return nil, err
	}
	if e.words.File, err = os.Open(e.Path(wordsFile)); err != nil {
		return nil, errors.Join(err, e.session.Close())
	}
	return e, nil
}

// Close frees the model before its runtime does. It is safe to repeat.
func (e *Encoder) Close() error {
	defer e.words.Close() // it was only read
	return e.session.Close()
}

// Path returns where one of the spec's Files is kept.
func (e *Encoder) Path(name string) string { return filepath.Join(e.dir, name) }

// Run encodes one sequence, special tokens included, so no result depends on a batch.
// If types is nil, every token is of the first segment.
func (e *Encoder) Run(ctx context.Context, ids, types []int64) ([]float32, error) {
	n := len(ids)
	if types == nil {
		types = make([]int64, n)
	}
	if n == 0 || n > e.MaxTokens || len(types) != n {
		return nil, fmt.Errorf("bert: %d tokens and %d types; give 1 to %d of each", n, len(types), e.MaxTokens)
	}
	positions := make([]int64, n)
	for i := range positions {
		positions[i] = int64(i)
	}
	rows := n
	if e.head == Classify {
		rows = 1
	}
	words, output := make([]float32, n*e.Hidden), make([]float32, rows*e.Width)
	if err := onnx.Lookup(e.words, words, ids); errors.Is(err, os.ErrClosed) {
		return nil, backend.ErrClosed
	} else if err != nil {
		return nil, err
	}
	inputs := []backend.Tensor{backend.NewTensor(words, 1, n, e.Hidden), backend.NewTensor(types, 1, n), backend.NewTensor(positions, 1, n)}
	if err := e.session.Run(ctx, inputs, []backend.Tensor{backend.NewTensor(output, 1, rows, e.Width)}); err != nil {
		return nil, err
	}
	return output, nil
}

// convert fills dir with all that Open needs.
func convert(ctx context.Context, rt *backend.Runtime, spec Spec, precision onnx.Precision, dir string) error {
	for _, f := range spec.Files {
		path, err := backend.Fetch(ctx, rt, f)
		if err != nil {
			return err
		}
		data, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		if err := os.WriteFile(filepath.Join(dir, f.Name), data, 0o666); err != nil {
			return err
		}
	}
	m, err := openModel(ctx, rt, spec)
	if err != nil {
		return err
	}
	defer m.close()
	m.precision = precision
	if m.g, err = onnx.Create(filepath.Join(dir, graphFile), precision); err != nil {
		return err
	}
	width := m.build(spec.Head)
	shape, err := json.Marshal(Encoder{Width: width, Hidden: m.Hidden, MaxTokens: m.Positions - m.firstPosition()})
	wordsErr := onnx.WriteTable(filepath.Join(dir, wordsFile), m.matrix("embeddings.word_embeddings.weight", m.Hidden).Data)
	return errors.Join(err, wordsErr, m.g.Close(), m.err(), os.WriteFile(filepath.Join(dir, shapeFile), shape, 0o666))
}

func readJSON(path string, v any) error {
	data, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(data, v)
	}
	if err != nil {
		return fmt.Errorf("bert: reading %s: %w", path, err)
	}
	return nil
}
