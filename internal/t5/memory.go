package t5

import (
	"fmt"
	"unsafe"

	"github.com/edsrzf/mmap-go"
	"github.com/tphakala/simd/f16"
)

// A region is memory for tensors, kept outside Go's heap. The system commits only the pages that
// are touched, and the collector does not let garbage grow in step with it.
type region struct {
	mapped mmap.MMap
	used   int
}

func newRegion(bytes int) (*region, error) {
	mapped, err := mmap.MapRegion(nil, bytes, mmap.COPY, mmap.ANON, 0)
	if err != nil {
		return nil, fmt.Errorf("reserving %d MiB: %w; use fewer threads", bytes>>20, err)
	}
	return &region{mapped: mapped}, nil
}

// floats and halves return the next n numbers, which hold whatever they held before.
func (r *region) floats(n int) []float32     { return take[float32](r, n) }
func (r *region) halves(n int) []f16.Float16 { return take[f16.Float16](r, n) }

func take[T any](r *region, n int) []T {
	var element T
	start := r.used
	r.used += n * int(unsafe.Sizeof(element))
	return unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(r.mapped[start:r.used]))), n)
}

func (r *region) reset() { r.used = 0 }

func (r *region) close() error { return r.mapped.Unmap() }
