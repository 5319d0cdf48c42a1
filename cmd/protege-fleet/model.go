package main

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/protege-qg/protege/cmd/protege-fleet/internal/queue"
	"github.com/protege-qg/protege/internal/weights/answerability"
	"github.com/protege-qg/protege/internal/weights/t5"
)

type modelFlag struct {
	Model string `default:"base" placeholder:"base|small|PATH" help:"The question model: base (the default), small, or an adapter of your own."`
}

// identify goes by the weights, not the name: one adapter may lie at different
// paths on different machines, and "base" changes between releases.
func (f modelFlag) identify() (queue.Model, error) {
	h := sha256.New()
	h.Write(answerability.Adapter)
	if adapter, ok := t5.Adapter(f.Model); ok {
		h.Write(adapter)
	} else if err := copyFile(h, f.Model); err != nil {
		return queue.Model{}, fmt.Errorf("--model must be base, small or the path of an adapter: %w", err)
	}
	digest := hex.EncodeToString(h.Sum(nil)[:12])
	return queue.Model{Name: fmt.Sprintf("%s (%s)", f.Model, digest[:6]), Digest: digest}, nil
}

func copyFile(w io.Writer, path string) error {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return errors.New(path + " is not a file")
	}
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	_, err = io.Copy(w, file)
	return err
}
