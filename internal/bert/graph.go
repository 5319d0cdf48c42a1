package bert

import (
	"fmt"

	"github.com/protege-qg/protege/internal/onnx"
)

// build writes the encoder (Devlin et al., 2019) and returns the width of its output.
func (m *model) build(head Head) (width int) {
	x := m.embed() // [1, tokens, hidden]
	for i := range m.Layers {
		queries := x
		if head == Classify && i == m.Layers-1 { // nothing reads the other tokens' last states
			queries = m.g.Op("Slice", x, m.g.Ints(0), m.g.Ints(1), m.g.Ints(1))
		}
		x = m.layer(fmt.Sprintf("encoder.layer.%d.", i), queries, x)
	}
	switch width = m.Hidden; head {
	case Classify:
		x = m.exact("classifier", m.g.Op("Tanh", m.exact("pooler.dense", x)))
		width = m.rows("classifier.weight")
	case Spans:
		x, width = m.exact("qa_outputs", x), m.rows("qa_outputs.weight")
	case States:
	}
	m.g.Output("output", x)
	return width
}

// embed adds each token's type and position to its row of the word table.
func (m *model) embed() onnx.Value {
	lookUp := func(table, input string, first int) onnx.Value {
		w := m.matrix("embeddings."+table+"_embeddings.weight", m.Hidden)
		first = min(first, w.Rows)
		return m.g.Op("Gather", onnx.Const(m.g, w.Data[first*w.Cols:], w.Rows-first, w.Cols), m.g.Input(input, onnx.Int64, 2))
	}
	tokens := m.g.Op("Add", m.g.Input("words", onnx.Float32, 3), lookUp("token_type", "types", 0))
	return m.addNorm("embeddings.LayerNorm", tokens, lookUp("position", "positions", m.firstPosition()))
}

// layer returns the next states of queries, which attend to x.
func (m *model) layer(name string, queries, x onnx.Value) onnx.Value {
	attended := m.g.Op(onnx.Microsoft+"MultiHeadAttention",
		m.linear(name+"attention.self.query", queries, m.Hidden),
		m.linear(name+"attention.self.key", x, m.Hidden),
		m.linear(name+"attention.self.value", x, m.Hidden),
		onnx.Attr{Name: "num_heads", Value: m.Heads})
	x = m.addNorm(name+"attention.output.LayerNorm", m.linear(name+"attention.output.dense", attended, m.Hidden), queries)
	return m.addNorm(name+"output.LayerNorm", m.linear(name+"output.dense", m.activation(name+"intermediate.dense", x), m.Inner), x)
}

// activation is GELU of a linear layer. The form with tanh is faster, and errs far less than 8 bits do.
func (m *model) activation(name string, x onnx.Value) onnx.Value {
	if m.precision == onnx.Float {
		return m.g.Op(onnx.Microsoft+"Gelu", m.linear(name, x, m.Hidden))
	}
	return m.g.Op(onnx.Microsoft+"FastGelu", m.g.Linear(x, m.weight(name, m.Hidden)), m.vector(name+".bias"))
}

func (m *model) linear(name string, x onnx.Value, inputs int) onnx.Value {
	return m.g.Op("Add", m.g.Linear(x, m.weight(name, inputs)), m.vector(name+".bias"))
}

// exact is a linear layer in float32 at any precision: a head is small, and its errors are not averaged away.
func (m *model) exact(name string, x onnx.Value) onnx.Value {
	w := m.weight(name, m.Hidden)
	transposed := m.g.Op("Transpose", onnx.Const(m.g, w.Data, w.Rows, w.Cols))
	return m.g.Op("Add", m.g.Op("MatMul", x, transposed), m.vector(name+".bias"))
}

// addNorm is two operators, since the fused SkipLayerNormalization takes four times as long.
func (m *model) addNorm(name string, x, residual onnx.Value) onnx.Value {
	return m.g.Op("LayerNormalization", m.g.Op("Add", x, residual), m.vector(name+".weight"), m.vector(name+".bias"),
		onnx.Attr{Name: "epsilon", Value: m.Epsilon})
}
