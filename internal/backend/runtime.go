// Package backend runs ONNX graphs. It is the only package that touches ONNX
// Runtime, which it starts through hugot under the ORT build tag and directly
// otherwise.
//
// Runtime is public as models.Runtime, so what only the stages need is offered
// as functions, not methods.
package backend

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"sync"

	"golang.org/x/sync/semaphore"

	"github.com/protege-qg/protege/internal/store"
)

// ErrClosed reports the use of a runtime or a session after its Close.
var ErrClosed = errors.New("closed")

// Config says how to open a Runtime; models.Options documents it.
type Config struct {
	Store   store.Store
	Library string
	CUDA    bool
	Threads int
	Host    *Host
}

// Runtime holds the model cache, the loaded graphs and the threads that run them.
type Runtime struct {
	store   store.Store
	cuda    bool
	threads int
	slots   *semaphore.Weighted // one for each thread, handed out first come, first served
	engine  *engine

	life context.Context // ends as Close begins
	end  context.CancelFunc

	loading  sync.RWMutex // read-locked by Load, so that Close waits for it
	sessions sync.Map     // the set of open *Session
	close    func() error
}

// Open finds and starts ONNX Runtime.
func Open(ctx context.Context, c Config) (*Runtime, error) {
	if c.Threads < 0 {
		return nil, fmt.Errorf("%d threads; use 1 or more, or 0 for one on each processor", c.Threads)
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	var err error
	if c.Store.Dir, err = store.Dir(c.Store.Dir); err != nil {
		return nil, err
	}
	rt := &Runtime{store: c.Store, cuda: c.CUDA, threads: c.threads()}
	rt.slots = semaphore.NewWeighted(int64(rt.threads))
	if rt.engine, err = openEngine(ctx, c); err != nil {
		return nil, err
	}
	rt.life, rt.end = context.WithCancel(context.Background())
	rt.close = sync.OnceValue(rt.release)
	c.Host.adopt(rt)
	return rt, nil
}

// Close stops the calls in progress and frees every model opened on rt. Those
// calls, and later ones, return ErrClosed. It is safe to call more than once.
func (rt *Runtime) Close() error {
	if rt == nil || rt.close == nil {
		return nil
	}
	return rt.close()
}

func (rt *Runtime) release() error {
	rt.end()
	rt.loading.Lock()
	defer rt.loading.Unlock()
	var err error
	for s := range rt.sessions.Range {
		err = errors.Join(err, s.(*Session).Close())
	}
	return errors.Join(err, rt.engine.close())
}

// usable returns an error unless rt came from Open and is still open.
func (rt *Runtime) usable() error {
	if rt == nil || rt.life == nil {
		return errors.New("no runtime; get one from models.Open")
	}
	if rt.life.Err() != nil {
		return ErrClosed
	}
	return nil
}

// Threads returns how many calls rt runs at once.
func Threads(rt *Runtime) int { return rt.threads }

// Compute waits its turn for one of rt's threads, and calls work, which must not run a graph.
// A model written in Go thereby keeps to the same limit as the graphs.
func Compute(ctx context.Context, rt *Runtime, work func() error) error {
	if err := rt.slots.Acquire(ctx, 1); err != nil {
		return err
	}
	defer rt.slots.Release(1)
	return work()
}

// CUDA reports whether rt runs graphs on a GPU.
func CUDA(rt *Runtime) bool { return rt.cuda }

// Fetch returns the path of a checked copy of f. It reads the whole file, and
// the file is no part of the cache, so call it only while building.
func Fetch(ctx context.Context, rt *Runtime, f store.File) (string, error) {
	if err := rt.usable(); err != nil {
		return "", err
	}
	return rt.store.Fetch(ctx, f)
}

// Build returns the cached folder for name and key, calling build to fill it
// if it is absent or damaged. The folder is moved afterwards, so its files
// must refer to each other by relative paths.
func Build(ctx context.Context, rt *Runtime, name string, key []byte, build func(dir string) error) (string, error) {
	if err := rt.usable(); err != nil {
		return "", err
	}
	return rt.store.Build(ctx, name, key, func(dir string) error {
		defer debug.FreeOSMemory() // or the model would be loaded on top of the garbage
		return build(dir)
	})
}
