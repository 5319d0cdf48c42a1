//go:build cgo

package backend

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"

	"github.com/protege-qg/protege/internal/store"
)

func TestTwoRuntimesOneClosed(t *testing.T) {
	first, second := open(t, Config{}), open(t, Config{})
	closed, s := load(t, first, 1, double), load(t, second, 1, double)
	must(t, first.Close())
	if _, err := apply(t.Context(), closed, []float32{1}, 1); !errors.Is(err, ErrClosed) {
		t.Errorf("got %v, want ErrClosed", err)
	}
	checkDoubles(t, s)
}

func TestOpenAndCloseAtOnce(t *testing.T) {
	path, err := writeGraph(t.TempDir(), 1, double)
	must(t, err)
	var wg sync.WaitGroup
	for range 4 {
		wg.Go(func() {
			for range 3 {
				rt, err := Open(t.Context(), Config{Store: store.Store{Download: true}})
				if err != nil {
					t.Error(err)
					return
				}
				if s, err := Load(rt, path, Large, []string{"x"}, []string{"y"}); err != nil {
					t.Error(err)
				} else {
					checkDoubles(t, s)
				}
				rt.Close()
			}
		})
	}
	wg.Wait()
}

func TestThreadsFollowGOMAXPROCS(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(3))
	if got := Threads(open(t, Config{})); got != 3 {
		t.Errorf("got %d threads, want 3", got)
	}
}

func TestRefusals(t *testing.T) {
	cpu, err := findLibrary(t.Context(), Config{Store: open(t, Config{}).store})
	must(t, err)
	for want, c := range map[string]Config{
		"-1 threads":      {Threads: -1},
		"CUDA":            {CUDA: true, Library: cpu},
		"no-such-library": {Library: "no-such-library"},
	} {
		if _, err := Open(t.Context(), c); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error about %s", err, want)
		}
	}
}

func TestFailedStartLeavesNothingBehind(t *testing.T) {
	rt := open(t, Config{})
	cpu, err := findLibrary(t.Context(), Config{Store: rt.store})
	must(t, errors.Join(err, rt.Close()))
	junk := filepath.Join(t.TempDir(), "junk.so")
	must(t, os.WriteFile(junk, []byte("not a library"), 0o644))

	for want, c := range map[string]Config{junk: {Library: junk}, "CUDA": {CUDA: true, Library: cpu}} {
		if _, err := Open(t.Context(), c); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error about %s", err, want)
		}
	}
	checkDoubles(t, load(t, open(t, Config{}), 1, double))
}

func TestRuntimeNotFromOpen(t *testing.T) {
	for _, rt := range []*Runtime{nil, {}} {
		if _, err := Build(t.Context(), rt, "name", nil, nil); err == nil || !strings.Contains(err.Error(), "models.Open") {
			t.Errorf("got %v, want a pointer to models.Open", err)
		}
		must(t, rt.Close())
	}
}
