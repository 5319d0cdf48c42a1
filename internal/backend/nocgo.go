//go:build !cgo

package backend

import (
	"context"
	"errors"
)

var errNoCgo = errors.New("running a model needs cgo; install a C compiler and build with CGO_ENABLED=1")

type (
	engine struct{}
	graph  struct{}
)

func openEngine(context.Context, Config) (*engine, error)              { return nil, errNoCgo }
func (*engine) load(string, Scale, []string, []string) (*graph, error) { return nil, errNoCgo }
func (*engine) close() error                                           { return nil }
func (*graph) run(context.Context, []Tensor, []Tensor) error           { return errNoCgo }
func (*graph) close() error                                            { return nil }
