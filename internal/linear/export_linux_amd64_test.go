//go:build cgo

package linear

// Suits lets tests choose the kernel, or the standard operators, on any processor with AVX2.
var Suits = &suits
