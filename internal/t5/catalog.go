package t5

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"

	"github.com/protege-qg/protege/internal/store"
	"github.com/protege-qg/protege/internal/tensors"
	shipped "github.com/protege-qg/protege/internal/weights/t5"
)

const (
	headSize       = 64
	vocabularySize = 32128
	// firstSentinel begins T5's <extra_id_N> tokens and the unused rows after them.
	firstSentinel = 32000

	maxAdapterBytes = 1 << 30
)

// adapterFormats are those that can be read. The first has no pruned branches.
var adapterFormats = []string{"protege-adapter-1", "protege-adapter-2"}

// A size is a frozen model.
type size struct {
	depth, heads, width, hidden int
	// room is the bytes of cache that a thread may fill before passages must wait. It buys rows
	// for a step, which must fetch all the decoder's weights however few it has.
	room       int64
	checkpoint store.File
}

var sizes = map[string]size{
	"base": {depth: 12, heads: 12, width: 768, hidden: 2048, room: 96e6, checkpoint: store.File{
		Repo: "google/flan-t5-base", Revision: "7bcac572ce56db69c1ea7c8af255c5d7c9672fc2", Name: "model.safetensors",
		SHA256: "1dfb70afdcedceb9f9fae2f9b68e004ad934361fb35b9b2bd50b45ea90790fc8", Size: 990345061,
	}},
	"small": {depth: 8, heads: 6, width: 512, hidden: 1024, room: 36e6, checkpoint: store.File{
		Repo: "google/flan-t5-small", Revision: "0fc9ddf78a1e988dac52e2dac162b0ede4fd74ab", Name: "model.safetensors",
		SHA256: "495fa51e204676f1a857a9fc13c4c89f3f5ba9f480b898cebca02add25e6d749", Size: 307867048,
	}},
}

func (s size) inner() int { return s.heads * headSize }

// tokenizer is the same file in both repositories.
func (s size) tokenizer() store.File {
	return store.File{
		Repo: s.checkpoint.Repo, Revision: s.checkpoint.Revision, Name: tokenizerFile,
		SHA256: "fe2ebbbbde2985be723e0ce18217853e4020c5e9d35bd07be2c27ab9d3ead57a", Size: 2424064,
	}
}

// An adapter is the trained part of a model.
type adapter struct {
	*tensors.File
	size size
	sum  [sha256.Size]byte
}

// name tells adapters apart, as in "base-1a2b3c4d".
func (a adapter) name() string { return fmt.Sprintf("%s-%x", a.Metadata["size"], a.sum[:4]) }

// openAdapter opens a shipped adapter by name, or else the file at that path.
func openAdapter(model string) (adapter, error) {
	data, ok := shipped.Adapter(model)
	if !ok {
		var err error
		if data, err = readAdapter(model); err != nil {
			return adapter{}, err
		}
	}
	file, err := tensors.Parse(data)
	if err != nil {
		return adapter{}, fmt.Errorf("model %s: %w; give an adapter that Protege's training wrote", model, err)
	}
	if format := file.Metadata["format"]; !slices.Contains(adapterFormats, format) {
		return adapter{}, fmt.Errorf("model %s has format %q, not one of %q; give an adapter that Protege's training wrote", model, format, adapterFormats)
	}
	size, ok := sizes[file.Metadata["size"]]
	if !ok {
		return adapter{}, fmt.Errorf("model %s is for the size %q; the sizes are base and small", model, file.Metadata["size"])
	}
	return adapter{file, size, sha256.Sum256(data)}, nil
}

// fault returns the first failure of any read.
func (a adapter) fault() error {
	if err := a.Err(); err != nil {
		return damaged(err)
	}
	return nil
}

func damaged(err error) error {
	return fmt.Errorf("the adapter is damaged, or not for its size: %w; export it again", err)
}

func readAdapter(path string) ([]byte, error) {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, fmt.Errorf("%w: there is no model %q; use base, small or the path of an adapter", store.ErrMissing, path)
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular() || info.Size() > maxAdapterBytes:
		return nil, fmt.Errorf("model %s is not an adapter, which is one .safetensors file of at most %d MiB", path, maxAdapterBytes>>20)
	}
	return os.ReadFile(path)
}
