package t5

import (
	"fmt"

	"github.com/protege-qg/protege/internal/onnx"
)

// laneCount is the most passages that one step serves.
const laneCount = 8

// lanes is the part of the decoder's graph that keeps passages apart.
//
// The linear layers see all rows at once, which is what makes a batch fast. Attention is done
// for each passage alone, in a lane with inputs of its own. So no cache is padded or copied
// into a batch, a passage can join or leave at any step, and its arithmetic, down to the
// rounding, does not depend on its neighbours. An idle lane has no rows.
type lanes struct {
	builder
	rows       onnx.Value // how many each lane has
	selfBias   [laneCount]onnx.Value
	promptMask [laneCount]onnx.Value
}

func laneName(lane int, name string) string { return fmt.Sprint("lane", lane, ".", name) }

func (b builder) lanes() lanes {
	l := lanes{builder: b, rows: b.Input("rows", onnx.Int64, 1)}
	for i := range laneCount {
		l.selfBias[i] = b.Input(laneName(i, "bias"), onnx.Float32, 4)   // [1, heads, 1, tokens so far]
		l.promptMask[i] = b.Input(laneName(i, "mask"), onnx.Float32, 4) // [1, 1, rows, prompt tokens]
	}
	return l
}

// selfAttend lets each row attend to its own earlier tokens.
func (l lanes) selfAttend(x smoothed, w attention, depth int) onnx.Value {
	const axis = 0 // a row is a sequence of one token
	q, k, v := l.split(l.queries(x, w), axis), l.split(l.keys(x, w), axis), l.split(l.values(x, w), axis)
	var heads []onnx.Value
	for i := range laneCount {
		out := l.attend(3, q[i], k[i], v[i], l.selfBias[i], l.cache(i, "past", depth, key), l.cache(i, "past", depth, value))
		heads = append(heads, out[0])
		l.Output(cacheName(laneName(i, "present"), depth, key), out[1])
		l.Output(cacheName(laneName(i, "present"), depth, value), out[2])
	}
	return l.join(heads, axis)
}

// crossAttend lets the rows of a lane share its passage's keys and values.
func (l lanes) crossAttend(queries onnx.Value, s side, depth int) onnx.Value {
	const axis = 1 // a lane is one sequence of rows
	var heads []onnx.Value
	for i, q := range l.split(queries, axis) {
		var mask onnx.Value
		if s == promptSide {
			mask = l.promptMask[i]
		}
		heads = append(heads, l.attend(1, q, l.cache(i, s.String(), depth, key), l.cache(i, s.String(), depth, value), mask)[0])
	}
	return l.join(heads, axis)
}

func (l lanes) cache(lane int, owner string, depth, part int) onnx.Value {
	return l.Input(cacheName(laneName(lane, owner), depth, part), onnx.Float32, 4)
}

// split deals [rows, inner] out to the lanes, in three dimensions with the rows on the given axis.
func (l lanes) split(x onnx.Value, axis int) []onnx.Value {
	return l.Ops(laneCount, "Split", l.Op("Unsqueeze", x, l.Ints(int64(1-axis))), l.rows, onnx.Attr{Name: "axis", Value: axis})
}

func (l lanes) join(parts []onnx.Value, axis int) onnx.Value {
	return l.Reshape(l.Op("Concat", parts, onnx.Attr{Name: "axis", Value: axis}), -1, int64(l.inner()))
}
