// Package quiz embeds the weights of the check and the reviewer of quiz items; docs/quiz.md says how they were made.
package quiz

import _ "embed" // for the weights

// Check holds the weights of a logistic regression, one signed byte for each hash of a cue.
//
//go:embed check.bin
var Check []byte

// Reviewer is a LoRA adapter that adds to the answerability model's, as a safetensors file.
//
//go:embed reviewer.safetensors
var Reviewer []byte
