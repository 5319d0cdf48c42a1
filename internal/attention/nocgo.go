//go:build !cgo

package attention

// attend is never reached in this build, where opening a model is an error.
func attend([]float32, int, Cache, []int32, []float32, []float32) { panic("attention needs cgo") }
