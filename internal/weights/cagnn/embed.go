// Package cagnn holds the shipped weights of the graph model. docs/cagnn.md describes them.
package cagnn

import _ "embed"

// Weights is a safetensors file. Callers must not change it.
//
//go:embed cagnn.safetensors
var Weights []byte
