package main

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"sync"

	"github.com/protege-qg/protege/generate"
	"github.com/protege-qg/protege/selectkb"
)

// A cache keeps results in a file that only grows, one a line.
type cache struct {
	mu     sync.Mutex
	file   *os.File
	values map[string]json.RawMessage
}

type entry struct {
	Key   string          `json:"key"`
	Value json.RawMessage `json:"value"`
}

func openCache(path string) (*cache, error) {
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_APPEND, 0o666)
	if err != nil {
		return nil, err
	}
	data, err := io.ReadAll(file)
	if err == nil && len(data) > 0 && !bytes.HasSuffix(data, []byte("\n")) {
		_, err = file.WriteString("\n")
	}
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	c := &cache{file: file, values: map[string]json.RawMessage{}}
	for line := range bytes.Lines(data) {
		var e entry
		if json.Unmarshal(line, &e) == nil { // a line that was cut short is computed again
			c.values[e.Key] = e.Value
		}
	}
	return c, nil
}

// keyOf names a result by all that it depends on.
func keyOf(parts ...any) string {
	sum := sha256.New()
	for _, part := range parts {
		_, _ = fmt.Fprintf(sum, "%#v\n", part)
	}
	return fmt.Sprintf("%.12x", sum.Sum(nil))
}

func (c *cache) get(key string) json.RawMessage {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.values[key]
}

func (c *cache) put(key string, value any) error {
	data, err := json.Marshal(value)
	if err != nil {
		return err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.values[key] = data
	return json.NewEncoder(c.file).Encode(entry{key, data})
}

// remember returns the value of key, and computes it only if c lacks it.
func remember[T any](c *cache, key string, compute func() (T, error)) (value T, err error) {
	if data := c.get(key); data != nil {
		err = json.Unmarshal(data, &value)
		return value, err
	}
	if value, err = compute(); err != nil {
		return value, err
	}
	return value, c.put(key, value)
}

// generator remembers what g writes. The name must tell g from any other.
func (c *cache) generator(name string, g generate.Generator) generate.Generator {
	return generate.Func(func(ctx context.Context, inputs []generate.Input) ([][]generate.Question, error) {
		parts := []any{name}
		for _, in := range inputs {
			parts = append(parts, in.Passage.Title, in.Passage.Heading, in.Passage.Text)
			for _, p := range in.Prompts {
				parts = append(parts, p.Text, p.Answer.Start, p.Answer.End)
			}
		}
		return remember(c, keyOf(parts...), func() ([][]generate.Question, error) { return g.Generate(ctx, inputs) })
	})
}

// relevance remembers the scores of r. The name must tell r from any other.
func (c *cache) relevance(name string, r selectkb.Relevance) selectkb.Relevance {
	return func(ctx context.Context, candidates []selectkb.Candidate) (all []float64, _ error) {
		for i, q := range candidates {
			key := keyOf(name, q.Question, q.Answer, q.LogProb, q.Confidence, q.Passage.Title, q.Passage.Heading, q.Passage.Text)
			scores, err := remember(c, key, func() ([]float64, error) { return r(ctx, candidates[i:i+1]) })
			if err != nil {
				return nil, err
			}
			all = append(all, scores...)
		}
		return all, nil
	}
}
