package attention

/*
#cgo CFLAGS: -O3 -Wno-psabi
#cgo noescape protege_attend
#cgo nocallback protege_attend
#include <stdint.h>
void protege_attend(float *queries, int rows, int heads, const void *keys, const void *values,
                    const int32_t *slots, int tokens, const float *bias, float *scores);
*/
import "C"

import "unsafe"

func attend(queries []float32, rows int, c Cache, slots []int32, bias, scores []float32) {
	C.protege_attend((*C.float)(&queries[0]), C.int(rows), C.int(c.Heads), unsafe.Pointer(&c.Keys[0]), unsafe.Pointer(&c.Values[0]),
		(*C.int32_t)(&slots[0]), C.int(len(slots)), (*C.float)(unsafe.SliceData(bias)), (*C.float)(&scores[0]))
}
