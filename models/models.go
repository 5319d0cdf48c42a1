// Package models opens the runtime that every model-backed stage runs on.
//
// A Runtime owns the model cache, ONNX Runtime and a fixed number of threads.
// Stages opened on one Runtime share those threads; several Runtimes may be
// open in a process. See docs/setup.md for the cache and its variables.
package models

import (
	"context"
	"fmt"

	"github.com/protege-qg/protege/internal/backend"
	"github.com/protege-qg/protege/internal/store"
)

var (
	// ErrMissing reports that a model or the ONNX Runtime library is not on
	// this machine and could not be put there. The message gives the cure.
	ErrMissing = store.ErrMissing
	// ErrClosed reports a call that was made after Close, or stopped by it.
	ErrClosed = backend.ErrClosed
)

// Runtime runs models. It is safe for concurrent use. Its one method, Close,
// stops the calls in progress, frees every model opened on it, and may be repeated.
type Runtime = backend.Runtime

// Progress reports on a slow step of first use. Its Task says what is being
// done. Done and Total count bytes; both are 0 for a task of unknown length,
// which is reported once, as it starts.
type Progress = store.Progress

// Options configures a Runtime. The zero value runs on the CPU and never uses the network.
type Options struct {
	// Cache is the folder of converted models. The default is $PROTEGE_CACHE,
	// else "protege" in the user's cache folder.
	Cache string
	// Download allows fetching what is missing, unless HF_HUB_OFFLINE is set.
	Download bool
	// Verify reads every cached byte as a model is opened and rebuilds what is
	// damaged. Without it, a large file with its original size and time is trusted.
	Verify bool
	// Library is the ONNX Runtime library, or its folder. The default is
	// $PROTEGE_ONNXRUNTIME, else the cache's, else the system's. A process loads
	// one library, so a Runtime opened beside another uses that one's.
	Library string
	// CUDA runs models on the GPU, and is an error where there is none. It
	// needs -tags ORT and a Library built for CUDA.
	CUDA bool
	// Threads is how many processors the models may use together. The default is GOMAXPROCS,
	// or at most 2 with CUDA.
	Threads int
	// Progress, if set, is called often during downloads and conversions, on
	// the goroutine that is opening the model.
	Progress func(Progress)

	host *backend.Host // set by ShareHugot
}

// Open finds and starts ONNX Runtime. It loads no model.
func Open(ctx context.Context, opts Options) (*Runtime, error) {
	rt, err := backend.Open(ctx, opts.config())
	if err != nil {
		return nil, fmt.Errorf("models: %w", err)
	}
	return rt, nil
}

func (o Options) config() backend.Config {
	return backend.Config{
		Store:   store.Store{Dir: o.Cache, Download: o.Download, Verify: o.Verify, Progress: o.Progress},
		Library: o.Library,
		CUDA:    o.CUDA,
		Threads: o.Threads,
		Host:    o.host,
	}
}
