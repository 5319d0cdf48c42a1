//go:build cgo && ORT

package models

import (
	"context"

	"github.com/knights-analytics/hugot/options"

	"github.com/protege-qg/protege/internal/backend"
)

// ShareHugot is for a program that uses hugot itself, which allows one session
// in a process. Pass the result to hugot.NewORTSession as its last option; a
// Runtime then opened with opts runs in that session.
//
// The session gets the library that opts finds, unless an earlier option named
// one, and CUDA if opts asks for it. Closing the Runtime leaves the session
// open. Destroying the session closes the Runtime.
func ShareHugot(ctx context.Context, opts *Options) options.WithOption {
	host, option := backend.Share(ctx, opts.config())
	opts.host = host
	return option
}
