// Package diversity shows how a test suite keeps a set of questions from growing
// repetitive. It needs no model and no cgo:
//
//	go test ./examples/diversity
//
// Add a few rewordings of one question to the list to see it fail.
package diversity

// Questions stands for your FAQ, or for what your own generator returns.
var Questions = []string{
	"How long does the Kelo K2 take to charge?",
	"Can I wear it in the rain?",
	"Which phones does it pair with?",
	"What does the warranty cover?",
	"Where do I find the serial number?",
	"Why is the light blinking red?",
}
