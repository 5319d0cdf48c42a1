package protege

import (
	"context"

	"github.com/protege-qg/protege/document"
	"github.com/protege-qg/protege/generate/quiz"
	"github.com/protege-qg/protege/kb"
)

// Quiz is [quiz.Make], with a model that reads each draft, so that more of the items are usable as
// they stand. The first call loads that model. If p loads no models at all, it is just [quiz.Make].
func (p *Protege) Quiz(ctx context.Context, doc document.Document, pairs []kb.Pair, options quiz.Options) (made quiz.Quiz, err error) {
	err = p.call(ctx, func(ctx context.Context) (err error) {
		made, err = quiz.MakeReviewed(ctx, p.reviewer, doc, pairs, options)
		return err
	})
	return made, err
}
