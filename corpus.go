package protege

import (
	"cmp"
	"context"
	"iter"

	"github.com/protege-qg/protege/document"
)

// How far Corpus reads ahead, for each thread: enough short documents to fill the batches,
// but few long ones, which would only delay the first result.
const (
	documentsAhead = 8
	bytesAhead     = 8 << 10
)

// Corpus asks of each document, working on several at once, and yields their results in order.
// The request applies to each by itself. An error, from docs or for one document, is yielded in
// that document's place and the rest go on. It ends early, with the cause, if ctx does or p is closed.
//
// It reads docs ahead, on the caller's goroutine, so docs must not wait for a result before it
// gives the next document. Use [Protege.Ask] for requests and replies.
func (p *Protege) Corpus(ctx context.Context, docs iter.Seq2[document.Document, error], request Request) iter.Seq2[Result, error] {
	return func(yield func(Result, error) bool) {
		ctx, cancel := context.WithCancel(ctx)
		var ahead []*pending
		defer func() {
			cancel()
			for _, next := range ahead {
				<-next.done
			}
		}()
		deliver := func() bool {
			next := ahead[0]
			<-next.done
			ahead = ahead[1:]
			ended := next.err != nil && cmp.Or(ctx.Err(), p.closed.Err()) != nil
			return yield(next.result, next.err) && !ended
		}
		for doc, err := range docs {
			ahead = append(ahead, p.start(ctx, doc, err, request))
			for len(ahead) > 0 && (p.isEnough(ahead) || ahead[0].isDone()) {
				if !deliver() {
					return
				}
			}
		}
		for len(ahead) > 0 {
			if !deliver() {
				return
			}
		}
	}
}

// pending is a document in progress.
type pending struct {
	size   int
	done   chan struct{}
	result Result
	err    error
}

// start begins work on a document, unless reading it failed with readErr.
func (p *Protege) start(ctx context.Context, doc document.Document, readErr error, request Request) *pending {
	next := &pending{size: len(doc.Text), done: make(chan struct{}), result: Result{Document: doc}, err: readErr}
	go func() {
		defer close(next.done)
		defer catch(&next.err)
		if readErr == nil {
			next.result, next.err = p.Ask(ctx, doc, request)
		}
	}()
	return next
}

func (p *pending) isDone() bool {
	select {
	case <-p.done:
		return true
	default:
		return false
	}
}

// isEnough reports whether the documents after the first would keep the threads busy.
func (p *Protege) isEnough(ahead []*pending) bool {
	bytes := 0
	for _, next := range ahead[1:] {
		bytes += next.size
	}
	return len(ahead) >= min(documentsAhead*p.threads, cap(p.calls)) || bytes >= bytesAhead*p.threads
}
