//go:build cgo

package backend

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"strings"
	"testing"

	"github.com/protege-qg/protege/internal/onnx"
	"github.com/protege-qg/protege/internal/store"
	"github.com/protege-qg/protege/internal/tensors"
)

// status reads a number from the kernel's account of this process.
func status(t *testing.T, field string) (n int) {
	data, err := os.ReadFile("/proc/self/status")
	must(t, err)
	_, rest, _ := strings.Cut(string(data), "\n"+field+":")
	_, err = fmt.Sscan(rest, &n)
	must(t, err)
	return n
}

func TestMemoryLevelsOff(t *testing.T) {
	const side = 1024 // 4 MB of weights
	path, err := writeGraph(t.TempDir(), 2, func(g *onnx.Graph, x onnx.Value) onnx.Value {
		return double(g, g.Linear(x, tensors.Matrix{Rows: side, Cols: side, Data: make([]float32, side*side)}))
	})
	must(t, err)
	x := make([]float32, 16*side)
	cycle := func(times int) (residentKB int) {
		for range times {
			rt := open(t, Config{})
			s, err := Load(rt, path, Large, []string{"x"}, []string{"y"})
			must(t, err)
			_, err = apply(t.Context(), s, x, 16, side)
			must(t, err)
			must(t, rt.Close())
		}
		debug.FreeOSMemory()
		return status(t, "VmRSS")
	}
	early, late := cycle(10), cycle(40)
	t.Logf("%d kB after 10 opens, %d kB after 50", early, late)
	if late-early > 16<<10 { // a leak of the weights alone would be 160 MB
		t.Error("resident memory grows")
	}
}

func TestSessionsStartNoThreads(t *testing.T) {
	const sessions = 20
	rt := open(t, Config{Threads: 64})
	before := status(t, "Threads")
	for range sessions {
		checkDoubles(t, load(t, rt, 1, double))
	}
	if added := status(t, "Threads") - before; added >= sessions/2 { // Go may add a few of its own
		t.Errorf("%d sessions added %d threads", sessions, added)
	}
}

// ONNX Runtime prints to the real standard error and keeps its telemetry in the
// home folder, so this needs a process of its own.
func TestLeavesNoTrace(t *testing.T) {
	rt := open(t, Config{})
	home := t.TempDir()
	cmd := exec.Command(os.Args[0], "-test.run=^(TestBadTensorsAreErrors|TestFailedLoadFindsHiddenDamage)$")
	library, err := findLibrary(t.Context(), Config{Store: store.Store{Dir: rt.store.Dir}})
	must(t, err)
	cmd.Env = []string{"HOME=" + home, "PROTEGE_ONNXRUNTIME=" + library, "GOCOVERDIR=" + t.TempDir()}
	var stderr strings.Builder
	cmd.Stderr = &stderr
	if out, err := cmd.Output(); err != nil || stderr.Len() > 0 {
		t.Errorf("%v\n%s\nstandard error: %s", err, out, &stderr)
	}
	if left, _ := filepath.Glob(filepath.Join(home, "*")); len(left) > 0 {
		t.Errorf("left %v", left)
	}
}
