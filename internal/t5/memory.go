package t5

import (
	"fmt"
	"unsafe"

	"github.com/edsrzf/mmap-go"
)

// A region is memory for tensors, kept outside Go's heap. The system commits only the pages that
// are touched, and the collector does not let garbage grow in step with it.
type region struct {
	mapped mmap.MMap
	floats []float32
	used   int
}

func newRegion(floats int) (*region, error) {
	mapped, err := mmap.MapRegion(nil, 4*floats, mmap.COPY, mmap.ANON, 0)
	if err != nil {
		return nil, fmt.Errorf("reserving %d MiB for a batch: %w; use fewer threads", floats>>18, err)
	}
	return &region{mapped: mapped, floats: unsafe.Slice((*float32)(unsafe.Pointer(&mapped[0])), floats)}, nil
}

// take returns the next n numbers, which hold whatever they held before.
func (r *region) take(n int) []float32 {
	r.used += n
	return r.floats[r.used-n : r.used : r.used]
}

func (r *region) reset() { r.used = 0 }
