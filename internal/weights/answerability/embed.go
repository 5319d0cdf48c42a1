// Package answerability embeds the answerability model's weights; docs/selection.md says how they were made.
package answerability

import _ "embed" // for the weights

// Adapter is a LoRA adapter for cross-encoder/ms-marco-MiniLM-L6-v2, as a safetensors file.
//
//go:embed adapter.safetensors
var Adapter []byte

// Combiner is a JSON object of the weights of a logistic regression, by the names of their features.
//
//go:embed combiner.json
var Combiner []byte
