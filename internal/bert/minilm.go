package bert

import (
	"context"
	"errors"
	"math"

	"github.com/protege-qg/protege/internal/backend"
	"github.com/protege-qg/protege/internal/store"
	"github.com/protege-qg/protege/internal/tensors"
)

// sentenceTokens is the most that all-MiniLM-L6-v2 was made to read.
const sentenceTokens = 256

// MiniLM is an encoder of the MiniLM family (Wang et al., 2020) and its tokenizer.
type MiniLM struct {
	Encoder   *Encoder
	Tokenizer *Tokenizer
}

// OpenMiniLM opens sentence-transformers/all-MiniLM-L6-v2, for token states and [MiniLM.Embed].
func OpenMiniLM(ctx context.Context, rt *backend.Runtime) (*MiniLM, error) {
	return openMiniLM(ctx, rt, sentenceSpec())
}

// OpenTunedMiniLM opens all-MiniLM-L6-v2 with an adapter, for token states. It is cached under name.
func OpenTunedMiniLM(ctx context.Context, rt *backend.Runtime, name string, adapter []byte) (*MiniLM, error) {
	spec := sentenceSpec()
	spec.Name, spec.Adapters = name, [][]byte{adapter}
	return openMiniLM(ctx, rt, spec)
}

// OpenCrossEncoder opens cross-encoder/ms-marco-MiniLM-L6-v2 with adapters, for its logits. It is cached under name.
func OpenCrossEncoder(ctx context.Context, rt *backend.Runtime, name string, adapters ...[]byte) (*MiniLM, error) {
	return openMiniLM(ctx, rt, crossSpec(name, adapters))
}

func sentenceSpec() Spec {
	return miniSpec("sentences", "sentence-transformers/all-MiniLM-L6-v2", "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
		store.File{SHA256: "953f9c0d463486b10a6871cc2fd59f223b2c70184f49815e7efbcab5d8908b41", Size: 612},
		store.File{SHA256: "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db", Size: 90868376})
}

func crossSpec(name string, adapters [][]byte) Spec {
	spec := miniSpec(name, "cross-encoder/ms-marco-MiniLM-L6-v2", "233902d25c440f23af6f7d6e94d2946bac0bee0a",
		store.File{SHA256: "380e02c93f431831be65d99a4e7e5f67c133985bf2e77d9d4eba46847190bacc", Size: 794},
		store.File{SHA256: "821d1aa69520101d6e0737f78a042ae25b19e5cb9160701909d10434f4aeb0ae", Size: 90870598})
	spec.Adapters, spec.Head = adapters, Classify
	return spec
}

func miniSpec(name, repo, revision string, config, weights store.File) Spec {
	pin := func(name string, f store.File) store.File {
		f.Repo, f.Revision, f.Name = repo, revision, name
		return f
	}
	vocab := store.File{SHA256: "07eced375cec144d27c900241f3e339478dec958f92fddbc551f295c992038a3", Size: 231508}
	return Spec{
		Name: name, Config: pin("config.json", config), Weights: pin("model.safetensors", weights),
		Files: []store.File{pin("vocab.txt", vocab)},
	}
}

func openMiniLM(ctx context.Context, rt *backend.Runtime, spec Spec) (*MiniLM, error) {
	encoder, err := Open(ctx, rt, spec)
	if err != nil {
		return nil, err
	}
	tokenizer, err := LoadTokenizer(encoder.Path("vocab.txt"))
	if err != nil {
		return nil, errors.Join(err, encoder.Close())
	}
	return &MiniLM{encoder, tokenizer}, nil
}

// Close closes the encoder.
func (m *MiniLM) Close() error { return m.Encoder.Close() }

// Embed returns the mean of the states of text's first 256 tokens, scaled to length 1.
func (m *MiniLM) Embed(ctx context.Context, text string) ([]float32, error) {
	ids, types := m.Tokenizer.Join(sentenceTokens, m.Tokenizer.Split(text), nil)
	states, err := m.Encoder.Run(ctx, ids, types)
	if err != nil {
		return nil, err
	}
	sum := make([]float32, m.Encoder.Width)
	for i, x := range states {
		sum[i%len(sum)] += x
	}
	length := float32(math.Sqrt(float64(tensors.Dot(sum, sum))))
	for i := range sum {
		sum[i] /= length
	}
	return sum, nil
}
