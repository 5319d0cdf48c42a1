// Package t5 is the dual encoder: Flan-T5 with a second encoder top and a second cross-attention.
// equations.go is the architecture. [Open] converts it to ONNX graphs on first use.
// A passage takes a [Lane], and a [Runner] encodes it and then steps any set of lanes together,
// leaving the choice of each token to its caller.
package t5

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/sync/errgroup"
	"golang.org/x/sync/semaphore"

	"github.com/protege-qg/protege/internal/backend"
	"github.com/protege-qg/protege/internal/onnx"
	"github.com/protege-qg/protege/internal/tensors"
	"github.com/protege-qg/protege/internal/unigram"
)

// Limits on one lane.
const (
	MaxInput  = 2048 // tokens of context, and tokens of all prompts together
	MaxOutput = 40   // tokens of a question
	MaxRows   = 48   // prompts
)

// A Model is safe for concurrent use.
type Model struct {
	Name      string // the size and the adapter's checksum, as in "base-1a2b3c4d"
	Tokenizer *unigram.Tokenizer

	shape
	attending        [3][][]int // see decoderHeads
	encoder          *backend.Session
	stages           []*backend.Session // the decoder's
	embeddings, head onnx.Table
	shortlist        []int32
	exactHead        tensors.Matrix // the shortlist's rows of head, if the graph has them in 8 bits
	positions        positions
	grade            grade

	capacity int64               // the bytes that all lanes may hold
	room     *semaphore.Weighted // what is left of it
}

// Open loads "base", "small" or the adapter at a path, converting it if it is not in the cache.
func Open(ctx context.Context, rt *backend.Runtime, model string, precision onnx.Precision) (*Model, error) {
	a, err := openAdapter(model)
	if err != nil {
		return nil, err
	}
	m := &Model{Name: a.name(), capacity: int64(backend.Threads(rt)) * a.size.room}
	m.room = semaphore.NewWeighted(m.capacity)
	if m.shape, err = a.shape(); err != nil {
		return nil, err
	}
	m.attending = m.decoderHeads()
	if m.grade, err = a.grade(); err != nil {
		return nil, err
	}
	key := fmt.Append(nil, layout, a.sum, a.size.checkpoint.SHA256)
	dir, err := backend.Build(ctx, rt, a.Metadata["size"]+"-"+string(precision), key, func(dir string) error {
		return convert(ctx, rt, a, m.shape, precision, dir)
	})
	if err != nil {
		return nil, err
	}
	if err := m.load(rt, dir, precision); err != nil {
		return nil, errors.Join(err, m.Close())
	}
	return m, nil
}

// load opens the parts side by side, since start-up is most of a short job.
func (m *Model) load(rt *backend.Runtime, dir string, precision onnx.Precision) error {
	var group errgroup.Group
	load := func(session **backend.Session, name string, scale backend.Scale, inputs, outputs []string) {
		group.Go(func() (err error) {
			*session, err = backend.Load(rt, filepath.Join(dir, name), scale, inputs, outputs)
			return err
		})
	}
	group.SetLimit(max(backend.Threads(rt), 2))
	inputs, outputs := m.encoderPorts()
	load(&m.encoder, encoderFile, backend.Large, inputs, outputs)
	group.Go(func() error { return m.loadTables(dir, precision) })
	m.stages = make([]*backend.Session, 2*m.depth+1)
	for i := range m.stages {
		inputs, outputs := m.stagePorts(i)
		load(&m.stages[i], stageFile(i), backend.Small, inputs, outputs)
	}
	return group.Wait()
}

func (m *Model) loadTables(dir string, precision onnx.Precision) error {
	data, err := os.ReadFile(filepath.Join(dir, tokenizerFile))
	if err != nil {
		return err
	}
	if m.Tokenizer, err = unigram.Parse(data); err != nil {
		return err
	}
	if data, err = os.ReadFile(filepath.Join(dir, tablesFile)); err != nil {
		return err
	}
	var t tables
	if err := json.Unmarshal(data, &t); err != nil {
		return err
	}
	m.shortlist, m.positions = t.Shortlist, newPositions(t, m.heads, m.attending[self])
	if m.embeddings.File, err = os.Open(filepath.Join(dir, embeddingsFile)); err != nil {
		return err
	}
	m.head.File, err = os.Open(filepath.Join(dir, headFile))
	if err == nil && precision == onnx.Quantized {
		m.exactHead, err = m.headOf(m.shortlist)
	}
	return err
}

// Close frees the model. No lane or runner may be in use.
func (m *Model) Close() error {
	var errs []error
	for _, session := range append(slices.Clone(m.stages), m.encoder) {
		if session != nil {
			errs = append(errs, session.Close())
		}
	}
	for _, t := range []onnx.Table{m.embeddings, m.head} {
		if t.File != nil {
			errs = append(errs, t.Close())
		}
	}
	return errors.Join(errs...)
}
