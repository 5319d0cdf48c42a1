//go:build cgo

package backend

import (
	"context"
	"errors"
	"fmt"
	"os"
	"sync"

	ort "github.com/yalue/onnxruntime_go"

	"github.com/protege-qg/protege/internal/store"
)

var errNoCUDA = errors.New("CUDA needs a program built with -tags ORT")

// ONNX Runtime has one environment in a process. The first runtime starts it,
// unless the host program has, and the last one stops it.
var process struct {
	sync.Mutex
	users int
	env   *environment // nil if it is stopped, or the host's
}

// An engine is one runtime's hold on the environment.
type engine struct {
	processor [2]*ort.SessionOptions // by [Scale]
	gpu       *ort.SessionOptions    // hugot's; nil without CUDA
}

func openEngine(ctx context.Context, c Config) (*engine, error) {
	if c.CUDA && !hasCUDA {
		return nil, errNoCUDA
	}
	// The search may download, so it is done outside the lock.
	library, searchErr := findLibrary(ctx, c)

	process.Lock()
	defer process.Unlock()
	if searchErr != nil && (!ort.IsInitialized() || c.Library != "" || c.Store.Verify) {
		return nil, searchErr
	}
	if !ort.IsInitialized() {
		if err := start(ctx, library, c.CUDA); err != nil {
			return nil, err
		}
	}
	process.users++
	shareArena()
	e, err := newEngine(c)
	if err != nil {
		return nil, errors.Join(err, leave())
	}
	return e, nil
}

// findLibrary downloads nothing for a process that has a library loaded, except in setup.
func findLibrary(ctx context.Context, c Config) (string, error) {
	if c.CUDA {
		return store.CUDALibrary(c.Library)
	}
	process.Lock()
	if ort.IsInitialized() && !c.Store.Verify {
		c.Store.Download = false
	}
	process.Unlock()
	return c.Store.Library(ctx, c.Library)
}

func start(ctx context.Context, library string, cuda bool) (err error) {
	defer muteTelemetry()()
	process.env, err = startEnvironment(ctx, library, cuda)
	switch {
	case err == nil:
		// Errors are returned; they need not be printed too.
		return ort.SetEnvironmentLogLevel(ort.LoggingLevelFatal)
	case cuda:
		return fmt.Errorf("CUDA is not available with %s; it needs an NVIDIA GPU, cuDNN and a GPU build of ONNX Runtime: %w", library, err)
	}
	return errors.Join(store.Diagnose(library), fmt.Errorf("cannot start ONNX Runtime from %s; set PROTEGE_ONNXRUNTIME to a build for this system: %w", library, err))
}

// muteTelemetry keeps the library from starting its uploader as it loads,
// which is before its API can be told to.
func muteTelemetry() (restore func()) {
	const variable = "ORT_DISABLE_TELEMETRY"
	if _, set := os.LookupEnv(variable); set {
		return func() {}
	}
	_ = os.Setenv(variable, "1") // fails only on a malformed name
	return func() { _ = os.Unsetenv(variable) }
}

// shareArena gives all our large graphs one arena, where each would keep a peak of its own. The only
// likely failure is that there is one already, from another runtime or from the host program.
func shareArena() {
	if memory, err := ort.GetMemoryInfo(); err == nil {
		_ = ort.CreateAndRegisterAllocator(memory, nil)
	}
}

func newEngine(c Config) (*engine, error) {
	e := &engine{}
	var err error
	if c.CUDA {
		if e.gpu, err = cudaOptions(process.env, c.Host); err != nil {
			return nil, err
		}
	}
	for scale := range e.processor {
		if e.processor[scale], err = ort.NewSessionOptions(); err == nil {
			err = tune(e.processor[scale], Scale(scale))
		}
		if err != nil {
			return nil, errors.Join(err, e.destroyOptions())
		}
	}
	return e, nil
}

func (e *engine) destroyOptions() (err error) {
	for _, options := range e.processor {
		if options != nil {
			err = errors.Join(err, options.Destroy())
		}
	}
	return err
}

func tune(o *ort.SessionOptions, scale Scale) error {
	shared := "0"
	if scale == Large {
		shared = "1"
	}
	return errors.Join(
		// With one thread a graph runs on its caller's, and no pool is sized by the host's cores.
		o.SetIntraOpNumThreads(1),
		o.SetInterOpNumThreads(1),
		// Our graphs are written fused.
		o.SetGraphOptimizationLevel(ort.GraphOptimizationLevelEnableBasic),
		// A pattern is kept for every set of input shapes, and ours seldom repeat.
		o.SetMemPattern(false),
		o.SetCpuMemArena(scale == Large),
		o.AddSessionConfigEntry("session.use_env_allocators", shared),
		// Weights stay out of the arena, since it grows by doubling.
		o.AddSessionConfigEntry("session.use_device_allocator_for_initializers", "1"),
		o.SetLogSeverityLevel(ort.LoggingLevelFatal),
	)
}

func (e *engine) close() error {
	process.Lock()
	defer process.Unlock()
	var err error
	if ort.IsInitialized() {
		err = e.destroyOptions()
	}
	return errors.Join(err, leave())
}

func leave() error {
	if process.users--; process.users > 0 || process.env == nil {
		return nil
	}
	env := process.env
	process.env = nil
	return env.stop()
}
