// Package t5 holds the shipped adapters of the dual encoder. docs/model-card.md describes them.
package t5

import _ "embed"

var (
	//go:embed base.safetensors
	base []byte
	//go:embed small.safetensors
	small []byte
)

// Adapter returns the safetensors file of the adapter "base" or "small", and whether
// there is one of that name. The bytes are shared: callers must not change them.
func Adapter(name string) ([]byte, bool) {
	adapter, ok := map[string][]byte{"base": base, "small": small}[name]
	return adapter, ok
}
