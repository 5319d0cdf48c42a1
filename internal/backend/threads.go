package backend

import (
	"cmp"
	"context"
	"runtime"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
)

// gpuThreads bounds the default with CUDA, where each thread costs gigabytes of the GPU's memory.
const gpuThreads = 2

func (c Config) threads() int {
	if c.CUDA {
		return cmp.Or(c.Threads, min(Processors(), gpuThreads))
	}
	return cmp.Or(c.Threads, Processors())
}

var spares atomic.Int32 // what AddSpare has added

// Processors returns GOMAXPROCS, less any spare.
func Processors() int { return runtime.GOMAXPROCS(0) - int(spares.Load()) }

// AddSpare raises GOMAXPROCS by one that no model will use. Without an idle one, Go's scheduler
// wakes a thread at nearly every call into the runtime, which takes time from those that are busy.
// It changes the whole process, so only a main function may call it.
func AddSpare() {
	runtime.GOMAXPROCS(runtime.GOMAXPROCS(0) + 1)
	spares.Add(1)
}

// Map returns what f gives for each item, with as many calls at once as rt has threads.
// It stops at the first error.
func Map[T, R any](ctx context.Context, rt *Runtime, items []T, f func(context.Context, T) (R, error)) ([]R, error) {
	results := make([]R, len(items))
	group, running := errgroup.WithContext(ctx)
	group.SetLimit(rt.threads)
	for i := 0; i < len(items) && running.Err() == nil; i++ {
		group.Go(func() (err error) {
			results[i], err = f(running, items[i])
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	return results, ctx.Err()
}
