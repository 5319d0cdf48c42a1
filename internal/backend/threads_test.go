package backend

import (
	"runtime"
	"testing"
)

func TestAGPUGetsFewThreadsByDefault(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(16))
	for _, c := range []struct {
		Config
		want int
	}{{Config{}, 16}, {Config{CUDA: true}, gpuThreads}, {Config{CUDA: true, Threads: 8}, 8}} {
		if got := c.threads(); got != c.want {
			t.Errorf("%+v: got %d threads, want %d", c.Config, got, c.want)
		}
	}
}

func TestNoModelUsesASpare(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(4))
	defer spares.Store(0)
	AddSpare()
	if all, used := runtime.GOMAXPROCS(0), (Config{}).threads(); all != 5 || used != 4 {
		t.Errorf("GOMAXPROCS is %d and the models use %d, want 5 and 4", all, used)
	}
}
