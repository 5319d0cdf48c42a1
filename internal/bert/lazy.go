package bert

import (
	"context"
	"sync"

	"github.com/protege-qg/protege/internal/backend"
)

// A Lazy is a model that few calls need, and that is loaded by the first. It is safe for concurrent use.
type Lazy struct {
	load func(context.Context) (*MiniLM, error)

	mu     sync.Mutex
	model  *MiniLM
	closed bool
}

// NewLazy returns a Lazy that calls load until it succeeds.
func NewLazy(load func(context.Context) (*MiniLM, error)) *Lazy { return &Lazy{load: load} }

// Open returns the model.
func (l *Lazy) Open(ctx context.Context) (_ *MiniLM, err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.closed {
		return nil, backend.ErrClosed
	}
	if l.model == nil {
		l.model, err = l.load(ctx)
	}
	return l.model, err
}

// Close frees the model, if it was loaded.
func (l *Lazy) Close() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.closed = true; l.model == nil {
		return nil
	}
	return l.model.Close()
}
