//go:build cgo && ORT

package models_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/knights-analytics/hugot"

	"github.com/protege-qg/protege/models"
)

// hostSession starts hugot as a host program would, and returns options that share it.
func hostSession(t *testing.T) (*hugot.Session, models.Options) {
	t.Helper()
	opts := models.Options{Download: true}
	session, err := hugot.NewORTSession(t.Context(), models.ShareHugot(t.Context(), &opts))
	must(t, err)
	opts.Cache = t.TempDir()
	return session, opts
}

func TestSharedSessionOutlivesRuntime(t *testing.T) {
	session, opts := hostSession(t)
	for range 2 {
		rt, err := models.Open(t.Context(), opts)
		must(t, err)
		must(t, useModel(t.Context(), rt))
		must(t, rt.Close())
		if _, err := hugot.NewORTSession(t.Context()); err == nil || !strings.Contains(err.Error(), "another session") {
			t.Fatalf("got %v, want the host's session still active", err)
		}
	}
	must(t, session.Destroy())
}

func TestHostDestroysFirst(t *testing.T) {
	for _, shared := range []bool{true, false} {
		session, opts := hostSession(t)
		if !shared {
			opts = models.Options{Cache: opts.Cache}
		}
		rt, err := models.Open(t.Context(), opts)
		must(t, err)
		must(t, useModel(t.Context(), rt))
		must(t, session.Destroy())
		if err := useModel(t.Context(), rt); err == nil || shared && !errors.Is(err, models.ErrClosed) {
			t.Errorf("shared is %v: got %v, want an error", shared, err)
		}
		must(t, rt.Close())
	}
}

func TestHostStartsAfterClose(t *testing.T) {
	rt, err := models.Open(t.Context(), models.Options{Download: true})
	must(t, err)
	must(t, rt.Close())
	session, _ := hostSession(t)
	must(t, session.Destroy())
}

func TestNoCUDAInACPUSession(t *testing.T) {
	session, opts := hostSession(t)
	defer session.Destroy()
	opts.CUDA = true
	if _, err := models.Open(t.Context(), opts); err == nil || !strings.Contains(err.Error(), "CUDA") {
		t.Errorf("got %v, want an error about CUDA", err)
	}
}
