// Package roberta opens the two RoBERTa models (Liu et al., 2019) that metrics are made with.
package roberta

import (
	"context"
	"fmt"

	"golang.org/x/sync/errgroup"

	"github.com/protege-qg/protege/internal/backend"
	"github.com/protege-qg/protege/internal/bert"
	"github.com/protege-qg/protege/internal/store"
)

// The special tokens, <s> and </s>.
const (
	Begin = 0
	End   = 2
)

// A Model is an encoder and its tokenizer.
type Model struct {
	*bert.Encoder
	*Tokenizer
	Name    string // repository@revision, for a score's signature
	threads int
}

// OpenBase opens the first layers of FacebookAI/roberta-base, for token states.
func OpenBase(ctx context.Context, rt *backend.Runtime, layers int) (*Model, error) {
	file := pinned("FacebookAI/roberta-base", "e2da8e2f811d1448a5b465c236feacd80ffbac7b")
	return open(ctx, rt, bert.Spec{
		Name: "bertscore", Head: bert.States, Layers: layers,
		Config:  file("config.json", 481, "ef0185e2aae6e06c5f105a285006952c340e20c7dbf43c86ec82601b13fc45e9"),
		Weights: file("model.safetensors", 498818054, "5bde1d28afb363d0103324efeb5afc8b2b397fe5e04beabb9b1ef355255ade81"),
		Files: []store.File{
			file(vocabFile, 898823, "9e7f63c2d15d666b52e21d250d2e513b87c9b713cfa6987a82ed89e5e6e50655"),
			file(mergesFile, 456318, mergesSHA256),
		},
	})
}

// OpenSQuAD opens deepset/roberta-base-squad2, for the logits of an answer's start and end.
func OpenSQuAD(ctx context.Context, rt *backend.Runtime) (*Model, error) {
	file := pinned("deepset/roberta-base-squad2", "adc3b06f79f797d1c575d5479d6f5efe54a9e3b4")
	return open(ctx, rt, bert.Spec{
		Name: "fidelity", Head: bert.Spans,
		Config:  file("config.json", 571, "64fa58495a722d57609c22f199824bfe98c19be068136a70c268214a08cb8060"),
		Weights: file("model.safetensors", 496254442, "ac5db66fdcfecb400345d09787b71009d60805ef9883451071669cf951b5e2c7"),
		Files: []store.File{
			file(vocabFile, 898822, "06b4d46c8e752d410213d9548eb27a54db70fda0319b6271fb8d59dead5e1cab"),
			file(mergesFile, 456318, mergesSHA256),
		},
	})
}

const (
	vocabFile    = "vocab.json"
	mergesFile   = "merges.txt"
	mergesSHA256 = "1ce1664773c50f3e0cc8842619a93edc4624525b728b188a9e0be33b7726adc5"
)

func pinned(repo, revision string) func(name string, size int64, sha256 string) store.File {
	return func(name string, size int64, sha256 string) store.File {
		return store.File{Repo: repo, Revision: revision, Name: name, SHA256: sha256, Size: size}
	}
}

func open(ctx context.Context, rt *backend.Runtime, spec bert.Spec) (*Model, error) {
	spec.Float = true // a score is to be the same as other people's
	encoder, err := bert.Open(ctx, rt, spec)
	if err != nil {
		return nil, err
	}
	tokenizer, err := loadTokenizer(encoder.Path(vocabFile), encoder.Path(mergesFile))
	if err != nil {
		return nil, err
	}
	name := fmt.Sprintf("%s@%.7s", spec.Weights.Repo, spec.Weights.Revision)
	return &Model{encoder, tokenizer, name, backend.Threads(rt)}, nil
}

// Each calls f for 0 to n-1 on all of the runtime's threads, and stops at the first error.
func (m *Model) Each(ctx context.Context, n int, f func(ctx context.Context, i int) error) error {
	group, running := errgroup.WithContext(ctx)
	group.SetLimit(m.threads)
	for i := 0; i < n && running.Err() == nil; i++ {
		group.Go(func() error {
			if err := f(running, i); err != nil {
				return fmt.Errorf("question %d: %w", i+1, err)
			}
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	return ctx.Err()
}
