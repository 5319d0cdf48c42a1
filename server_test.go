package protege_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/google/go-cmp/cmp"
	"go.uber.org/goleak"

	"github.com/protege-qg/protege"
	"github.com/protege-qg/protege/document"
	"github.com/protege-qg/protege/prompts"
)

var (
	speaker  = document.FromText("k2", "# Kelo K2\nThe K2 charges in 2 hours. It comes with a two-year warranty.")
	longPage = document.FromText("stock", "# Stock room\n"+filler(3000))
)

func small(t testing.TB, options protege.Options) *protege.Protege {
	t.Helper()
	options.Download, options.Model = true, "small"
	return start(t, options)
}

func TestEightGoroutinesGetEqualResults(t *testing.T) {
	defer goleak.VerifyNone(t, goleak.IgnoreCurrent(), goleak.IgnoreAnyFunction("net/http.(*http2ClientConn).readLoop"),
		goleak.IgnoreAnyFunction("net/http.(*persistConn).readLoop"), goleak.IgnoreAnyFunction("net/http.(*persistConn).writeLoop"))
	p := small(t, protege.Options{})
	want := ask(t, p, speaker, protege.Request{})
	var callers sync.WaitGroup
	for range 8 {
		callers.Go(func() {
			got, err := p.Ask(t.Context(), speaker, protege.Request{})
			if diff := cmp.Diff(want, got); err != nil || diff != "" || len(got.Pairs) == 0 {
				t.Errorf("error %v and %d pairs:\n%s", err, len(got.Pairs), diff)
			}
		})
	}
	callers.Wait()
}

func TestAThousandCallsAtOnceShareTheThreads(t *testing.T) {
	var running atomic.Int32
	p := modelFree(t, protege.Options{Threads: 2, Prompter: prompts.Func(func(ctx context.Context, passage document.Passage) ([]prompts.Prompt, error) {
		defer running.Add(-1)
		if n := running.Add(1); n > 2 {
			return nil, fmt.Errorf("%d passages are being prompted", n)
		}
		return prompts.Windows(1).Prompts(ctx, passage)
	})})
	var callers sync.WaitGroup
	for range 1000 {
		callers.Go(func() {
			if _, err := p.Ask(t.Context(), returns, protege.Request{}); err != nil {
				t.Error(err)
			}
		})
	}
	callers.Wait()
}

// A short call ends while a long one runs. The long one is then stopped, and another instance goes on.
func TestCancelAndCloseEndALongCall(t *testing.T) {
	other := small(t, protege.Options{})
	for _, want := range []error{context.Canceled, protege.ErrClosed} {
		generating, ended := make(chan struct{}), make(chan error)
		began := sync.OnceFunc(func() { close(generating) })
		p := small(t, protege.Options{Prompter: prompts.Windows(1), Observe: func(protege.Event) { began() }})
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		go func() {
			_, err := p.Ask(ctx, longPage, protege.Request{})
			ended <- err
		}()
		<-generating
		ask(t, p, speaker, protege.Request{})
		if errors.Is(want, context.Canceled) {
			cancel()
		} else if err := p.Close(); err != nil {
			t.Error(err)
		}
		if err := <-ended; !errors.Is(err, want) {
			t.Errorf("the long call ended with %v, want %v", err, want)
		}
	}
	if result := ask(t, other, speaker, protege.Request{}); len(result.Pairs) == 0 {
		t.Error(result.Summary())
	}
}

// BenchmarkServer times short calls from 64 goroutines, and the same text as one corpus.
func BenchmarkServer(b *testing.B) {
	p := small(b, protege.Options{})
	b.Run("calls", func(b *testing.B) {
		var made atomic.Int64
		var callers sync.WaitGroup
		for range 64 {
			callers.Go(func() {
				for made.Add(1) <= int64(b.N) {
					if _, err := p.Ask(b.Context(), speaker, protege.Request{}); err != nil {
						b.Error(err)
					}
				}
			})
		}
		callers.Wait()
	})
	b.Run("corpus", func(b *testing.B) {
		docs := corpus(slices.Repeat([]document.Document{speaker}, b.N))
		for _, err := range p.Corpus(b.Context(), docs, protege.Request{}) {
			if err != nil {
				b.Error(err)
			}
		}
	})
}
