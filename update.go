package protege

import (
	"context"
	"errors"
	"slices"

	"golang.org/x/sync/semaphore"

	"github.com/protege-qg/protege/document"
	"github.com/protege-qg/protege/kb"
	"github.com/protege-qg/protege/selectkb"
)

// Update brings a knowledge base up to date, asking only about the passages that have changed.
// [kb.Update] gives the rules; as there, the result should be stored even if there is an error.
// A document that Ask would refuse is an error, and its pairs are left as they are.
// A request's K counts the pairs that a page already has published.
func (p *Protege) Update(ctx context.Context, base kb.Base, revision kb.Revision, request Request) (kb.Base, kb.Report, error) {
	if err := request.Validate(); err != nil {
		return base, kb.Report{}, err
	}
	var refusals []error
	revision.Documents = slices.DeleteFunc(slices.Clone(revision.Documents), func(doc document.Document) bool {
		err := doc.Check()
		if err != nil {
			refusals = append(refusals, about(doc, err))
		}
		return err != nil
	})
	base, report, err := kb.Update(ctx, base, revision, p.asker(request))
	return base, report, errors.Join(append(refusals, err)...)
}

func (p *Protege) asker(request Request) kb.AskFunc {
	// As in Corpus, many short pages run at once but few long ones, which would delay the checkpoints.
	room := 2 * bytesAhead * p.threads
	least := room/(1+min(documentsAhead*p.threads, cap(p.calls))) + 1
	running := semaphore.NewWeighted(int64(room))
	return func(ctx context.Context, doc document.Document, passages []document.Passage, existing []kb.Pair) (_, _ []kb.Pair, _ error) {
		bytes := 0
		for _, passage := range passages {
			bytes += len(passage.Text)
		}
		weight := int64(max(least, min(bytes, room/2)))
		if err := running.Acquire(ctx, weight); err != nil {
			return nil, nil, err
		}
		defer running.Release(weight)
		return p.askMore(ctx, doc, passages, existing, request)
	}
}

// askMore returns pairs to add to a page's existing ones, and those that would repeat a pair.
func (p *Protege) askMore(ctx context.Context, doc document.Document, passages []document.Passage, existing []kb.Pair, request Request) (pairs, repeats []kb.Pair, err error) {
	// Rejected pairs take none of the K places; kb.Update keeps their like out.
	published := slices.DeleteFunc(slices.Clone(existing), func(pair kb.Pair) bool { return pair.Status == kb.Rejected })
	if request.K > 0 {
		if request.K -= len(published); request.K <= 0 {
			return nil, nil, nil
		}
	}
	request.Existing = slices.Concat(request.Existing, published)
	result, err := p.ask(ctx, doc, passages, request)
	for _, dropped := range result.Dropped {
		if dropped.Reason == selectkb.Repeat || dropped.Reason == selectkb.Exists {
			repeats = append(repeats, dropped.Pair)
		}
	}
	return result.Pairs, repeats, err
}
