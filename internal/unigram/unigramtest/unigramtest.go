// Package unigramtest gives tests Flan-T5's real tokenizer.
package unigramtest

import (
	"os"
	"testing"

	"github.com/protege-qg/protege/internal/backend"
	"github.com/protege-qg/protege/internal/store"
	"github.com/protege-qg/protege/internal/testmodels"
	"github.com/protege-qg/protege/internal/unigram"
)

// Path returns the path of tokenizer.json, which it downloads if need be.
func Path(t testing.TB) string {
	t.Helper()
	path, err := backend.Fetch(t.Context(), testmodels.Runtime(t), store.File{
		Repo: "google/flan-t5-small", Revision: "0fc9ddf78a1e988dac52e2dac162b0ede4fd74ab", Name: "tokenizer.json",
		SHA256: "fe2ebbbbde2985be723e0ce18217853e4020c5e9d35bd07be2c27ab9d3ead57a", Size: 2424064,
	})
	if err != nil {
		t.Fatal(err)
	}
	return path
}

// Tokenizer returns the tokenizer at [Path].
func Tokenizer(t testing.TB) *unigram.Tokenizer {
	t.Helper()
	data, err := os.ReadFile(Path(t))
	if err != nil {
		t.Fatal(err)
	}
	tokenizer, err := unigram.Parse(data)
	if err != nil {
		t.Fatal(err)
	}
	return tokenizer
}
