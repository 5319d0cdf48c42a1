package t5

import "fmt"

// A side is one of the two things that the decoder attends to.
type side int

const (
	contextSide side = iota
	promptSide
)

var sides = [...]side{contextSide, promptSide}

func (s side) String() string { return [...]string{"context", "prompt"}[s] }

// A layer has a name in the adapter, and starts from the frozen tensor of another name.
type layer struct{ name, frozen string }

func (l layer) part(name, frozen string) layer {
	return layer{l.name + "." + name, l.frozen + "." + frozen}
}

// projections are the four layers of an attention.
type projections struct {
	name       string
	q, k, v, o layer
}

type feedForward struct {
	name                 string
	norm, gate, up, down layer
}

type block struct {
	name        string
	gated       bool
	norm        layer
	self        projections
	crossNorm   layer          // decoder only
	cross       [2]projections // decoder only, by side
	feedForward feedForward
}

// attentions lists a block's: those to the sides, if it has them, and then its own.
func (w block) attentions() []projections {
	if w.crossNorm == (layer{}) {
		return []projections{w.self}
	}
	return append(w.cross[:], w.self)
}

var finalNorm = layer{"final", "decoder.final_layer_norm"}

func topNorm(s side) layer {
	return layer{fmt.Sprint("top_norm.", int(s)), "encoder.final_layer_norm"}
}

func sharedBlock(i int) block {
	return newBlock(layer{fmt.Sprint("shared.", i), fmt.Sprintf("encoder.block.%d.layer", i)}, "1")
}

// topBlock starts as a gated copy of the last shared block.
func topBlock(s side, depth int) block {
	w := newBlock(layer{fmt.Sprint("top.", int(s)), fmt.Sprintf("encoder.block.%d.layer", depth-1)}, "1")
	w.gated = true
	return w
}

// decoderBlock's two cross-attentions both start from T5's one.
func decoderBlock(i int) block {
	l := layer{fmt.Sprint("decoder.", i), fmt.Sprintf("decoder.block.%d.layer", i)}
	w := newBlock(l, "2")
	w.crossNorm = l.part("cross_norm", "1.layer_norm")
	for _, s := range sides {
		w.cross[s] = newProjections(l.part(s.String(), "1.EncDecAttention"))
	}
	return w
}

func newBlock(l layer, feedForwardIndex string) block {
	ff := l.part("ff", feedForwardIndex)
	dense := func(name string) layer { return ff.part(name, "DenseReluDense."+name) }
	return block{
		name:        l.name,
		norm:        l.part("norm", "0.layer_norm"),
		self:        newProjections(l.part("attn", "0.SelfAttention")),
		feedForward: feedForward{ff.name, ff.part("norm", "layer_norm"), dense("wi_0"), dense("wi_1"), dense("wo")},
	}
}

func newProjections(l layer) projections {
	return projections{l.name, l.part("q", "q"), l.part("k", "k"), l.part("v", "v"), l.part("o", "o")}
}
