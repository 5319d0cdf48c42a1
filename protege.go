// Package protege turns a help page or a buying guide into a diverse set of the questions that a
// customer would ask, each with its answer quoted from the page. It runs locally.
//
// A document passes through four stages, any of which [Options] can replace:
//
//	passages -> Prompter -> Generator -> Selector -> pairs -> Metrics
package protege

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"

	"github.com/protege-qg/protege/document"
	"github.com/protege-qg/protege/generate"
	"github.com/protege-qg/protege/internal/backend"
	"github.com/protege-qg/protege/metrics"
	"github.com/protege-qg/protege/models"
	"github.com/protege-qg/protege/prompts"
	"github.com/protege-qg/protege/selectkb"
)

type (
	// A Prompter decides what in a passage to ask about.
	Prompter = prompts.Prompter
	// A Generator writes questions for prompts.
	Generator = generate.Generator
	// A Selector picks the relevant and diverse pairs among a document's candidates.
	Selector = selectkb.Selector
	// Metrics measures a set of questions.
	Metrics = metrics.Metrics
)

// Errors that a caller may branch on, with [errors.Is].
var (
	ErrNotEnglish   = document.ErrNotEnglish
	ErrTooLarge     = document.ErrTooLarge
	ErrModelMissing = models.ErrMissing
	ErrClosed       = models.ErrClosed
	// ErrBusy refuses a call beyond [Options.MaxCalls].
	ErrBusy = errors.New("too many calls at once")
)

const defaultMaxCalls = 4096

// Options configures [New]. Its zero value uses the default stages, from a cache that is
// already filled.
type Options struct {
	// Download allows fetching any model or library that is missing.
	Download bool
	// Model is the default Generator's: "base" (the default), "small" or the path of an adapter.
	Model string
	// Cache is the folder of converted models. The default is $PROTEGE_CACHE, else "protege" in
	// the user's cache folder.
	Cache string
	// Threads is how many processors the models use, however many calls there are.
	// The default is GOMAXPROCS.
	Threads int
	// CUDA runs the models on the GPU, and is an error where there is none. It needs -tags ORT.
	CUDA bool
	// Runtime, if set, runs the default stages' models, and its own [models.Options] take the
	// place of Download, Cache, Threads and CUDA. Use it for download progress, a library's path, or to
	// share threads with other instances. The caller closes it.
	Runtime *models.Runtime

	// A stage that is set replaces the default one, whose model is then not loaded. The default
	// Prompter is the graph model, or [prompts.Answers] if Generator and Selector are both set
	// and Runtime is not, so that such an instance loads no model at all.
	Prompter  Prompter
	Generator Generator
	Selector  Selector
	Metrics   Metrics
	// ExtraPrompter adds its prompts to those of the Prompter, default or not.
	ExtraPrompter Prompter

	// MaxCalls is how many documents may be in progress or waiting. The default is 4096.
	MaxCalls int
	// Observe, if set, follows each document through the stages. It may be called from several
	// goroutines at once.
	Observe func(Event)
	// Logger, if set, gets the same events at the debug level.
	Logger *slog.Logger
}

func (o Options) check() error {
	switch {
	case o.Threads < 0:
		return fmt.Errorf("protege: Threads is %d; use 1 or more, or 0 for all processors", o.Threads)
	case o.MaxCalls < 0:
		return fmt.Errorf("protege: MaxCalls is %d; use 1 or more, or 0 for %d", o.MaxCalls, defaultMaxCalls)
	case o.Model != "" && o.Generator != nil:
		return errors.New("protege: Model chooses the default Generator's model; set it or Generator, not both")
	case o.Runtime != nil && (o.Download || o.CUDA || o.Cache != ""):
		return errors.New("protege: with a Runtime, set Download, Cache and CUDA in its models.Options instead")
	}
	return nil
}

// A Protege asks questions of documents. It is safe for concurrent use, keeps nothing from one
// call to the next, and gives a document the same pairs whatever else it is doing.
type Protege struct {
	stages
	threads int
	observe func(Event)
	logger  *slog.Logger

	calls     chan struct{} // a token for each document in progress
	prompting chan struct{} // a token for each passage that is with the Prompter
	closed    context.Context
	stop      context.CancelFunc
}

// New loads the models of the default stages. The first use on a machine downloads them, if
// allowed, and converts them. The result must be closed.
func New(ctx context.Context, options Options) (*Protege, error) {
	if err := options.check(); err != nil {
		return nil, err
	}
	stages, err := openStages(ctx, options)
	if err != nil {
		return nil, err
	}
	threads := cmp.Or(options.Threads, backend.Processors())
	if options.Runtime != nil {
		threads = backend.Threads(options.Runtime)
	}
	p := &Protege{
		stages: stages, threads: threads, observe: options.Observe, logger: options.Logger,
		calls: make(chan struct{}, cmp.Or(options.MaxCalls, defaultMaxCalls)), prompting: make(chan struct{}, threads),
	}
	p.closed, p.stop = context.WithCancel(context.Background())
	return p, nil
}

// Close frees the models that New loaded. Calls in progress, and later ones, return [ErrClosed].
// It is safe to repeat.
func (p *Protege) Close() error {
	p.stop()
	return p.close()
}
