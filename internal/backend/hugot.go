//go:build cgo && ORT

package backend

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"sync"

	"github.com/knights-analytics/hugot"
	"github.com/knights-analytics/hugot/options"
	ort "github.com/yalue/onnxruntime_go"

	"github.com/protege-qg/protege/internal/store"
)

const hasCUDA = true

// An environment here is a hugot session. hugot has no encoder-decoder
// pipeline, so graphs are loaded beside its own, with the binding that it uses.
type environment struct {
	session *hugot.Session
	options *options.Options // private to the session, but shown to each option
}

func startEnvironment(ctx context.Context, library string, cuda bool) (*environment, error) {
	env := &environment{}
	var err error
	env.session, err = hugot.NewORTSession(context.WithoutCancel(ctx), func(o *options.Options) error {
		env.options = o
		setLibrary(o, library)
		if cuda {
			o.ORTOptions.CudaOptions = map[string]string{"use_tf32": "0"} // which would round to 11 bits
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	native := env.options.BackendOptions.(*ort.SessionOptions)
	if err = tune(native, Large); err == nil && cuda {
		// A graph then loads only if the GPU has a kernel for every operator in it.
		err = native.AddSessionConfigEntry("session.disable_cpu_ep_fallback", "1")
	}
	if err != nil {
		return nil, errors.Join(err, env.stop())
	}
	return env, nil
}

func (env *environment) stop() error { return env.session.Destroy() }

// setLibrary stands in for options.WithOnnxLibraryPath, which takes only a folder.
func setLibrary(o *options.Options, path string) {
	o.ORTOptions.LibraryPath, o.ORTOptions.LibraryDir = &path, new(filepath.Dir(path))
}

// cudaOptions returns the session options of the process's one hugot session,
// which hold its execution providers.
func cudaOptions(env *environment, host *Host) (*ort.SessionOptions, error) {
	var o *options.Options
	if env != nil {
		o = env.options
	} else if host != nil {
		o = host.options
	}
	if o == nil {
		return nil, errors.New("CUDA was asked for, but the program has started ONNX Runtime itself; pass models.ShareHugot to hugot.NewORTSession")
	}
	native, ok := o.BackendOptions.(*ort.SessionOptions)
	if !ok || o.ORTOptions.CudaOptions == nil {
		return nil, errors.New("CUDA was asked for, but this process's one hugot session was started without it; open the CUDA runtime first")
	}
	return native, nil
}

// Host is a hugot session that the host program owns.
type Host struct {
	mu      sync.Mutex
	options *options.Options
}

// Share returns an option for the host's hugot.NewORTSession, which gives that
// session the library and CUDA setting of c and ties it to the returned Host.
func Share(ctx context.Context, c Config) (*Host, options.WithOption) {
	host := &Host{}
	return host, func(o *options.Options) (err error) {
		if o.Backend != "ORT" {
			return fmt.Errorf("models.ShareHugot needs hugot.NewORTSession, not the %s backend", o.Backend)
		}
		host.options = o
		if c.CUDA && o.ORTOptions.CudaOptions == nil {
			o.ORTOptions.CudaOptions = map[string]string{}
		}
		if o.ORTOptions.Telemetry == nil {
			muteTelemetry() // for good, since hugot loads the library after this returns
		}
		if *o.ORTOptions.LibraryPath != *options.Defaults().ORTOptions.LibraryPath {
			return nil // the host has chosen a library
		}
		if c.Store.Dir, err = store.Dir(c.Store.Dir); err != nil {
			return err
		}
		c.CUDA = o.ORTOptions.CudaOptions != nil
		library, err := findLibrary(ctx, c)
		setLibrary(o, library)
		return err
	}
}

// adopt makes the host's Destroy close rt first, since it unloads the library.
func (h *Host) adopt(rt *Runtime) {
	if h == nil || h.options == nil {
		return
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	destroy := h.options.Destroy
	h.options.Destroy = func() error { return errors.Join(rt.Close(), destroy()) }
}
