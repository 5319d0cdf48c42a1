package onnx

import (
	"fmt"
	"os"

	"golang.org/x/exp/constraints"
)

// A Table is a file with a row of float32 for each token. It stays outside the graph, and on disk:
// a page needs few of the rows, and mapping them would bring most of the file into memory.
type Table struct{ *os.File }

// WriteTable writes the rows, which lie one after another.
func WriteTable(path string, rows []float32) error { return os.WriteFile(path, Bytes(rows), 0o666) }

// Lookup fills rows with those of tokens.
func Lookup[T constraints.Integer](t Table, rows []float32, tokens []T) error {
	for i, token := range tokens {
		width := len(rows) / len(tokens)
		row := Bytes(rows[i*width : (i+1)*width])
		if _, err := t.ReadAt(row, int64(token)*int64(len(row))); err != nil {
			return fmt.Errorf("reading token %d of %s: %w", token, t.Name(), err)
		}
	}
	return nil
}
