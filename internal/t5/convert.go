package t5

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"

	"github.com/protege-qg/protege/internal/backend"
	"github.com/protege-qg/protege/internal/onnx"
	"github.com/protege-qg/protege/internal/tensors"
	"github.com/protege-qg/protege/internal/unigram"
)

// layout is part of the cache's key. Raise it with any change to what convert writes.
const layout = 7

// The files of a converted model.
const (
	encoderFile    = "encoder.onnx"
	tokenizerFile  = "tokenizer.json"
	tablesFile     = "tables.json"
	embeddingsFile = "embeddings.f32"
	headFile       = "head.f32"
)

const (
	embeddingsTensor = "shared.weight"
	headTensor       = "lm_head.weight"
)

// tables are the small parts of a model that are applied outside its graphs.
type tables struct {
	Shortlist        []int32   // the tokens that the decoder's graph scores, in ascending order
	Encoder, Decoder []float32 // position biases, [buckets, heads]
}

// convert merges an adapter with its frozen weights, and writes all that running it needs to dir.
func convert(ctx context.Context, rt *backend.Runtime, a adapter, s shape, precision onnx.Precision, dir string) error {
	shortlist, err := a.shortlist(precision)
	if err != nil {
		return err
	}
	if err := copyTokenizer(ctx, rt, a.size, dir); err != nil {
		return err
	}
	path, err := backend.Fetch(ctx, rt, a.size.checkpoint)
	if err != nil {
		return err
	}
	frozen, err := tensors.Open(path)
	if err != nil {
		return err
	}
	defer frozen.Close()

	w := weights{shape: s, frozen: frozen, adapter: a.File, smooth: precision == onnx.Quantized}
	graphs := map[string]func(builder){
		encoderFile:  builder.encoder,
		stageFile(0): func(b builder) { b.decoder(shortlist) },
	}
	for name, build := range graphs {
		g, err := onnx.Create(filepath.Join(dir, name), precision)
		if err != nil {
			return err
		}
		build(builder{g, w, ctx})
		if err := errors.Join(g.Close(), ctx.Err(), a.fault()); err != nil {
			return err
		}
	}
	return errors.Join(w.writeTables(shortlist, dir), frozen.Err())
}

// shortlist returns the tokens that are always scored. Float32 is the reference, and scores all.
func (a adapter) shortlist(precision onnx.Precision) ([]int32, error) {
	tokens := []int32{unigram.EOS}
	if precision == onnx.Float {
		for token := range int32(firstSentinel) {
			tokens = append(tokens, token)
		}
	}
	for _, token := range a.Vector("shortlist", min(a.Len("shortlist"), vocabularySize)) {
		tokens = append(tokens, int32(token))
	}
	slices.Sort(tokens)
	isControl := func(token int32) bool { return token <= unigram.Pad || token >= firstSentinel }
	return slices.DeleteFunc(slices.Compact(tokens), isControl), a.fault()
}

func copyTokenizer(ctx context.Context, rt *backend.Runtime, s size, dir string) error {
	path, err := backend.Fetch(ctx, rt, s.tokenizer())
	if err != nil {
		return err
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, tokenizerFile), data, 0o666)
}

func (w weights) writeTables(shortlist []int32, dir string) error {
	for name, tensor := range map[string]string{embeddingsFile: embeddingsTensor, headFile: headTensor} {
		if err := onnx.WriteTable(filepath.Join(dir, name), w.frozen.Vector(tensor, vocabularySize*w.width)); err != nil {
			return err
		}
	}
	bias := func(stack string) []float32 {
		return w.frozen.Vector(stack+".block.0.layer.0.SelfAttention.relative_attention_bias.weight", buckets*w.heads)
	}
	data, err := json.Marshal(tables{shortlist, bias("encoder"), bias("decoder")})
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, tablesFile), data, 0o666)
}
