package backend

import (
	"cmp"
	"runtime"
	"sync/atomic"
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
