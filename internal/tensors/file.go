// Package tensors reads safetensors files, and does the arithmetic that prepares weights for a graph.
package tensors

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"slices"

	"github.com/tphakala/simd/f16"
)

const (
	maxHeader = 16 << 20
	chunk     = 16 << 10 // numbers read at a time
)

// A File reads one tensor at a time, so that a model never has to fit in memory whole.
//
// Its first failure is kept for [File.Err] and later reads return zeros of the shape that
// was asked for. Code that builds a model can therefore check once, at the end.
type File struct {
	Metadata map[string]string

	data    *io.SectionReader
	entries map[string]entry
	close   func() error
	err     error
}

type entry struct {
	Type    string   `json:"dtype"`
	Shape   []int64  `json:"shape"`
	Offsets [2]int64 `json:"data_offsets"`
}

// Open opens the safetensors file at path.
func Open(path string) (*File, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	info, err := file.Stat()
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	f, err := read(file, info.Size())
	if err != nil {
		return nil, errors.Join(fmt.Errorf("%s: %w", path, err), file.Close())
	}
	f.close = file.Close
	return f, nil
}

// Parse reads a safetensors file that is already in memory.
func Parse(data []byte) (*File, error) { return read(bytes.NewReader(data), int64(len(data))) }

func read(r io.ReaderAt, size int64) (*File, error) {
	var length int64
	if err := binary.Read(io.NewSectionReader(r, 0, 8), binary.LittleEndian, &length); err != nil || length < 0 || length > min(size-8, maxHeader) {
		return nil, errors.New("not a safetensors file")
	}
	var header map[string]json.RawMessage
	if err := json.NewDecoder(io.NewSectionReader(r, 8, length)).Decode(&header); err != nil {
		return nil, fmt.Errorf("not a safetensors file: %w", err)
	}
	f := &File{data: io.NewSectionReader(r, 8+length, size-8-length), entries: map[string]entry{}, close: func() error { return nil }}
	for name, raw := range header {
		if err := f.add(name, raw); err != nil {
			return nil, fmt.Errorf("damaged safetensors file: %s: %w", name, err)
		}
	}
	return f, nil
}

func (f *File) add(name string, raw json.RawMessage) error {
	if name == "__metadata__" {
		return json.Unmarshal(raw, &f.Metadata)
	}
	var e entry
	if err := json.Unmarshal(raw, &e); err != nil {
		return err
	}
	if e.Offsets[0] < 0 || e.Offsets[0] > e.Offsets[1] || e.Offsets[1] > f.data.Size() {
		return errors.New("its data lie outside the file")
	}
	count := int64(1)
	for _, n := range e.Shape {
		if n < 0 || n > 0 && count > (e.Offsets[1]-e.Offsets[0])/n {
			return errors.New("its shape is larger than its data")
		}
		count *= n
	}
	f.entries[name] = e
	return nil
}

// Close releases the file.
func (f *File) Close() error { return f.close() }

// Err returns the first failure of any read.
func (f *File) Err() error { return f.err }

// Has reports whether the file holds the named tensor.
func (f *File) Has(name string) bool {
	_, ok := f.entries[name]
	return ok
}

// Len returns the named tensor's first dimension, or 0 if it has none.
func (f *File) Len(name string) int {
	if shape := f.entries[name].Shape; len(shape) > 0 {
		return int(min(shape[0], f.data.Size()))
	}
	return 0
}

// Matrix reads a tensor of rows × cols finite numbers.
func (f *File) Matrix(name string, rows, cols int) Matrix {
	return Matrix{rows, cols, f.Vector(name, rows*cols)}
}

// Vector reads a tensor of n finite numbers, whatever its shape.
func (f *File) Vector(name string, n int) []float32 {
	values := make([]float32, n)
	if f.err == nil {
		if err := f.decode(name, values); err != nil {
			f.err = fmt.Errorf("tensor %s: %w", name, err)
			clear(values)
		}
	}
	return values
}

var types = map[string]struct {
	size   int
	decode func([]byte) float32
}{
	"F32":  {4, func(b []byte) float32 { return math.Float32frombits(binary.LittleEndian.Uint32(b)) }},
	"F16":  {2, func(b []byte) float32 { return f16.ToFloat32(binary.LittleEndian.Uint16(b)) }},
	"BF16": {2, func(b []byte) float32 { return math.Float32frombits(uint32(binary.LittleEndian.Uint16(b)) << 16) }},
	"I32":  {4, func(b []byte) float32 { return float32(int32(binary.LittleEndian.Uint32(b))) }},
}

func (f *File) decode(name string, values []float32) error {
	e, ok := f.entries[name]
	if !ok {
		return errors.New("is missing")
	}
	kind, ok := types[e.Type]
	if !ok {
		return fmt.Errorf("has the unsupported type %q", e.Type)
	}
	if e.Offsets[1]-e.Offsets[0] != int64(len(values)*kind.size) {
		return fmt.Errorf("has shape %v, want %d numbers", e.Shape, len(values))
	}
	data := io.NewSectionReader(f.data, e.Offsets[0], e.Offsets[1]-e.Offsets[0])
	raw := make([]byte, min(len(values), chunk)*kind.size)
	for part := range slices.Chunk(values, chunk) {
		if _, err := io.ReadFull(data, raw[:len(part)*kind.size]); err != nil {
			return err
		}
		for i := range part {
			part[i] = kind.decode(raw[i*kind.size:])
			if v := float64(part[i]); math.IsNaN(v) || math.IsInf(v, 0) {
				return errors.New("holds a number that is not finite")
			}
		}
	}
	return nil
}
