// Package onnx writes ONNX graphs, with their weights in a file alongside that the runtime
// maps from disk.
package onnx

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unsafe"

	"golang.org/x/exp/constraints"
)

// A Value names a tensor in a graph. The empty Value stands for an optional input left out.
type Value string

// An Attr is an operator's attribute. Its value is an int, a float32, a string or an []int.
type Attr struct {
	Name  string
	Value any
}

// A Type is a tensor's element type, numbered as in onnx.proto.
type Type int

// The element types that graphs here use.
const (
	Float32 Type = 1
	Uint8   Type = 2
	Int8    Type = 3
	Int32   Type = 6
	Int64   Type = 7
	Float16 Type = 10
)

// A Precision is the arithmetic of a graph's linear layers.
type Precision string

const (
	// Float keeps float32 weights, and uses only operators that CUDA has too.
	Float Precision = "float32"
	// Quantized multiplies in 8 bits, for processors. See [Graph.Linear].
	Quantized Precision = "int8"
)

// Microsoft is the prefix of ONNX Runtime's own operators.
const Microsoft = microsoftDomain + "."

// onCUDA lists the operators that a [Float] graph may use. Before adding one, find it under CUDA
// in ONNX Runtime's docs/OperatorKernels.md, and run scripts/test cuda.
var onCUDA = []string{
	"Add", "Cast", "Gather", "Identity", "LayerNormalization", "MatMul", "Mul", "ReduceSum", "Reshape",
	"Sigmoid", "SimplifiedLayerNormalization", "Slice", "Sub", "Tanh", "Transpose",
	Microsoft + "FastGelu", Microsoft + "Gelu", Microsoft + "MultiHeadAttention",
}

const (
	microsoftDomain = "com.microsoft"
	// A smaller constant stays in the graph, where shape inference can read it.
	minExternal = 1024
	// Weights start on page boundaries, so that each can be mapped and released alone.
	pageSize = 4096
)

// A Graph is built an operator at a time. Weights go to disk as they are added; a failure to
// write them is reported by [Graph.Close].
type Graph struct {
	part
	precision Precision
	file      *os.File
	weights   *bufio.Writer
	written   int
	names     int
	err       error
}

// A part is what goes in one ONNX file.
type part struct {
	path            string
	nodes           []node
	constants       []constant
	inputs, outputs []port
	renamed         map[Value]Value
	small           map[string]Value  // small constants, by content
	rounded         map[Value]rounded // what [Graph.round] has made
}

func newPart(path string) part {
	return part{path: path, renamed: map[Value]Value{}, small: map[string]Value{}, rounded: map[Value]rounded{}}
}

type node struct {
	kind, domain    string
	inputs, outputs []Value
	attrs           []Attr
}

type constant struct {
	name           Value
	kind           Type
	shape          []int
	data           []byte // nil if it is in the weights file
	offset, length int
}

type port struct {
	name Value
	kind Type
	rank int // negative if left to the runtime
}

// Create starts a graph that is written to path, and its weights to path + ".data".
func Create(path string, precision Precision) (*Graph, error) {
	file, err := os.Create(path + ".data")
	if err != nil {
		return nil, err
	}
	return &Graph{part: newPart(path), precision: precision, file: file, weights: bufio.NewWriterSize(file, 1<<20)}, nil
}

// Cut ends the graph and starts another, of the given name, in the same folder. The two share
// the weights file, and no [Value].
func (g *Graph) Cut(name string) {
	g.save()
	g.part = newPart(filepath.Join(filepath.Dir(g.path), name))
}

// Close finishes all files.
func (g *Graph) Close() error {
	g.save()
	return errors.Join(g.err, g.weights.Flush(), g.file.Close())
}

func (g *Graph) save() {
	if g.err == nil {
		g.err = os.WriteFile(g.path, g.marshal(filepath.Base(g.file.Name())), 0o666)
	}
}

// Input declares an input whose dimensions are all given at run time.
func (g *Graph) Input(name string, kind Type, rank int) Value {
	g.inputs = append(g.inputs, port{Value(name), kind, rank})
	return Value(name)
}

// Output makes an operator's float32 result an output of the graph.
func (g *Graph) Output(name string, v Value) { g.output(name, v, Float32) }

// HalfOutput is [Graph.Output], rounded to float16.
func (g *Graph) HalfOutput(name string, v Value) {
	g.output(name, g.Op("Cast", v, Attr{"to", int(Float16)}), Float16)
}

func (g *Graph) output(name string, v Value, kind Type) {
	g.renamed[v] = Value(name)
	g.outputs = append(g.outputs, port{Value(name), kind, -1})
}

// Op adds an operator of opset 18, or a [Microsoft] one. Each argument is a [Value], a
// slice of them or an [Attr].
func (g *Graph) Op(kind string, args ...any) Value { return g.Ops(1, kind, args...)[0] }

// Ops is [Graph.Op] for an operator with n results.
func (g *Graph) Ops(n int, kind string, args ...any) []Value {
	if g.precision == Float && !slices.Contains(onCUDA, kind) {
		g.err = fmt.Errorf("onnx: %s is not known to run on CUDA", kind)
	}
	op := node{kind: kind}
	if name, ok := strings.CutPrefix(kind, Microsoft); ok {
		op.kind, op.domain = name, microsoftDomain
	}
	for _, arg := range args {
		switch arg := arg.(type) {
		case Attr:
			op.attrs = append(op.attrs, arg)
		case []Value:
			op.inputs = append(op.inputs, arg...)
		default:
			op.inputs = append(op.inputs, arg.(Value))
		}
	}
	for range n {
		op.outputs = append(op.outputs, g.name())
	}
	g.nodes = append(g.nodes, op)
	return op.outputs
}

func (g *Graph) name() Value {
	g.names++
	return Value(fmt.Sprint("v", g.names))
}

// Const adds a constant tensor. With no shape it is a scalar.
func Const[T float32 | uint8 | int8 | int32 | int64](g *Graph, data []T, shape ...int) Value {
	c := constant{kind: typeOf(data), shape: shape}
	raw := Bytes(data)
	if len(raw) < minExternal {
		key := fmt.Sprint(c.kind, shape, string(raw))
		if name, ok := g.small[key]; ok {
			return name
		}
		c.name, c.data = g.name(), append([]byte{}, raw...)
		g.small[key] = c.name
	} else {
		padding := -g.written & (pageSize - 1)
		c.name, c.offset, c.length = g.name(), g.written+padding, len(raw)
		_, _ = g.weights.Write(make([]byte, padding)) // a bufio.Writer keeps its error for Flush
		_, _ = g.weights.Write(raw)
		g.written = c.offset + c.length
	}
	g.constants = append(g.constants, c)
	return c.name
}

// Bytes returns the memory of data, which is how ONNX stores it on the little-endian
// processors that ONNX Runtime is released for.
func Bytes[T constraints.Integer | constraints.Float](data []T) []byte {
	var element T
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(data))), len(data)*int(unsafe.Sizeof(element)))
}

func typeOf(data any) Type {
	switch data.(type) {
	case []uint8:
		return Uint8
	case []int8:
		return Int8
	case []int32:
		return Int32
	case []int64:
		return Int64
	}
	return Float32
}
