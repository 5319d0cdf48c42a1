package linear

/*
#cgo CFLAGS: -O3
#cgo LDFLAGS: -ldl
#include "linear.h"
*/
import "C"

import (
	"reflect"

	ort "github.com/yalue/onnxruntime_go"
	"golang.org/x/sys/cpu"
)

// suits is whether the kernel can run here, and is faster than ONNX Runtime's.
var suits = cpu.X86.HasAVX2 && !cpu.X86.HasAVXVNNI && !cpu.X86.HasAVX512

// Register offers the kernel to the sessions that are made with options, if it suits the processor.
// Call release when they are closed, and before ONNX Runtime is unloaded.
func Register(options *ort.SessionOptions) (release func()) {
	// The binding can add operators only from a library on disk, and keeps its handle private.
	handle := reflect.ValueOf(options).Elem().FieldByName("o")
	if !suits || handle.Kind() != reflect.Pointer {
		return func() {}
	}
	registration := C.protege_register(handle.UnsafePointer())
	return func() { C.protege_release(registration) }
}
