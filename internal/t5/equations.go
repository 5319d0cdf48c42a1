package t5

import "github.com/protege-qg/protege/internal/onnx"

// This file is section 2.1 of PROTEGE (Puranik et al., 2023). The paper normalises after each
// residual sum; T5, whose weights these are, normalises before each branch, and so does this.

// encoder builds the graph that reads one passage and its prompts:
//
//	h_c = TRANSFORMER(ENCODER(x_c, Θe), Θc)
//	h_p = TRANSFORMER(ENCODER(x_p, Θe), Θp)
//
// The context and any free-text prompts are packed into one sequence, and the bias keeps them
// apart. A prompt that is a span of the passage takes ENCODER(x_p) from the passage's own
// states. The results are every decoder layer's keys and values for h_c and h_p.
func (b builder) encoder() {
	x, bias := b.Input("tokens", onnx.Float32, 3), b.Input("bias", onnx.Float32, 4) // [1, tokens, width]
	for i := range b.layers() {
		x = b.transformer(x, bias, sharedBlock(i))
	}
	for _, s := range sides {
		own := b.Op("Gather", x, b.Input(s.String()+".rows", onnx.Int64, 1), onnx.Attr{Name: "axis", Value: 1})
		own = b.transformer(own, b.Input(s.String()+".bias", onnx.Float32, 4), topBlock(s, b.depth))
		h := b.norm(own, topNorm(s), decoderBlock(0).cross[s].k)
		for i := range b.layers() {
			w := decoderBlock(i).cross[s]
			keys, values := b.keys(h, w), b.values(h, w)
			if s == contextSide { // see [memory]
				keys, values = b.splitHeads(keys, w, 1, 0, 2), b.splitHeads(values, w, 1, 2, 0)
			}
			b.HalfOutput(cacheName(s, i, "keys"), keys)
			b.HalfOutput(cacheName(s, i, "values"), values)
		}
	}
}

// transformer is one encoder block.
func (b builder) transformer(x, bias onnx.Value, w block) onnx.Value {
	attentionGate, feedForwardGate := b.gates(w)
	n := b.norm(x, w.norm, w.self.q)
	heads := b.attend(b.queries(n, w.self), b.keys(n, w.self), b.values(n, w.self), b.ownBias(bias, w.self), len(b.kept[w.self.name]))
	x = b.add(x, b.joinHeads(heads, w.self, attentionGate))
	return b.add(x, b.feedForward(x, w.feedForward, feedForwardGate))
}

// decoder builds the stages that make the next token of every question in a batch:
//
//	d_in  = y + SA(y)                (1)
//	d_c   = d_in + CA(h_c, d_in)     (2)
//	d_p   = d_in + CA(h_p, d_in)     (3)
//	d_out = MIXUP(d_c, d_p)          (4)
//	y     = d_out + FF(d_out)        (5)
func (b builder) decoder(shortlist []int32) {
	y := b.Op("Identity", b.rows("stream")) // [rows, width]
	for i := range b.layers() {
		w := decoderBlock(i)
		dIn, a := b.selfAttend(y, b.norm(y, w.norm, w.self.q), i)
		dIn = b.add(dIn, b.joinHeads(a, w.self, nil))

		dIn, aC, aP := b.crossAttend(dIn, b.norm(dIn, w.crossNorm, w.cross[contextSide].q), i)
		dC := b.add(dIn, b.joinHeads(aC, w.cross[contextSide], nil))
		dP := b.add(dIn, b.joinHeads(aP, w.cross[promptSide], nil))

		prompted := b.rows("prompted") // [rows, 1]; with no prompt, the standard decoder
		lambda := b.Op("Mul", prompted, b.share(aC, aP, w))
		dOut := b.add(dC, b.Op("Mul", lambda, b.Op("Sub", dP, dC)))

		y = b.add(dOut, b.feedForward(dOut, w.feedForward, nil))
	}
	states := b.norm(y, finalNorm, layer{}).Value
	b.Output("states", states)
	b.Output("logits", b.Linear(states, b.head(shortlist))) // see [Model.refine]
}

// share returns the prompt's part of MIXUP's λ = [1 - share, share]. Whether fixed or learned,
// it is σ(4·mix). In the attention form it also weighs what each cross-attention has found:
//
//	σ(4·mix + u_p·a_p - u_c·a_c)
func (b builder) share(aC, aP onnx.Value, w block) onnx.Value {
	logit := b.Scalar(4 * b.adapter.Vector(w.name+".mix", 1)[0])
	if b.adapter.Has(w.name + ".mix_query") {
		weigh := func(a onnx.Value, s side) onnx.Value {
			return b.Op("ReduceSum", b.Op("Mul", a, b.Vector(b.mixQuery(w, s))), b.Ints(-1))
		}
		logit = b.add(logit, b.Op("Sub", weigh(aP, promptSide), weigh(aC, contextSide)))
	}
	return b.Op("Sigmoid", logit)
}
