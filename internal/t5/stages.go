package t5

import (
	"fmt"

	"github.com/protege-qg/protege/internal/onnx"
)

// The decoder is cut into stages, a graph each, wherever it attends. A stage has the linear layers
// of all rows at once, which is what makes a batch fast. Between stages, [Runner.Step] lets each
// lane attend to its own caches, which no stage ever sees.

func stageFile(i int) string { return fmt.Sprintf("decoder.%02d.onnx", i) }

// stagePorts names a stage's inputs and outputs. Stage 2i leads to layer i's self-attention, and
// stage 2i+1 to its cross-attentions.
func (s size) stagePorts(i int) (inputs, outputs []string) {
	if i%2 == 1 {
		return []string{"stream", "self"}, []string{"residual", "context.queries", "prompt.queries"}
	}
	inputs, outputs = []string{"stream", "context", "prompt", "prompted"}, []string{"residual", "queries", "keys", "values"}
	switch i {
	case 0:
		inputs = inputs[:1]
	case 2 * s.depth:
		outputs = []string{"states", "logits"}
	}
	return inputs, outputs
}

// selfAttend ends a stage. In the next, it returns y and the heads of x's self-attention.
func (b builder) selfAttend(y onnx.Value, x smoothed, layer int) (stream, heads onnx.Value) {
	w := decoderBlock(layer).self
	b.Output("residual", y)
	b.Output("queries", b.queries(x, w))
	b.Output("keys", b.keys(x, w))
	b.Output("values", b.values(x, w))
	b.Cut(stageFile(2*layer + 1))
	return b.rows("stream"), b.rows("self")
}

// crossAttend ends a stage. In the next, it returns y and the heads of x's attention to each side.
func (b builder) crossAttend(y onnx.Value, x smoothed, layer int) (stream, context, prompt onnx.Value) {
	b.Output("residual", y)
	for _, s := range sides {
		b.Output(s.String()+".queries", b.queries(x, decoderBlock(layer).cross[s]))
	}
	b.Cut(stageFile(2*layer + 2))
	return b.rows("stream"), b.rows("context"), b.rows("prompt")
}

// rows declares an input with a row for each question.
func (b builder) rows(name string) onnx.Value { return b.Input(name, onnx.Float32, 2) }
