//go:build cgo && !(linux && amd64)

package linear

import ort "github.com/yalue/onnxruntime_go"

// Register does nothing on this system.
func Register(*ort.SessionOptions) (release func()) { return func() {} }
