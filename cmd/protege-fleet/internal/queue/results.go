package queue

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/protege-qg/protege/document"
	"github.com/protege-qg/protege/kb"
)

// A Result is a finished source.
type Result struct {
	Key      string // shared by sources with one page
	Document document.Document
	Pairs    []kb.Pair
}

// Results calls f with each finished source in the order of their names, as
// they stood at one moment. A document has its text only if withText is set.
func (q *Queue) Results(ctx context.Context, withText bool, f func(Result) error) error {
	column := `'{}'`
	if withText {
		column = `(SELECT content FROM protege_pages p WHERE p.key = s.key)`
	}
	query := `SELECT s.source, s.key, s.meta, r.pairs, ` + column + ` FROM protege_sources s JOIN protege_results r ON r.key = s.key ORDER BY s.source`
	var source, key, meta, pairs, content []byte
	return q.each(ctx, query, []any{&source, &key, &meta, &pairs, &content}, func() error {
		r, p := Result{Key: string(key)}, page{}
		if err := errors.Join(json.Unmarshal(meta, &r.Document.Meta), json.Unmarshal(pairs, &r.Pairs), json.Unmarshal(content, &p)); err != nil {
			return fmt.Errorf("the stored result of %s is damaged: %w", source, err)
		}
		doc := &r.Document
		doc.ID, doc.Title, doc.Text = string(source), p.Title, p.Text
		for i := range r.Pairs {
			pair := &r.Pairs[i]
			pair.ID, pair.Source, pair.Meta = kb.NewID(doc.ID, pair.Question, pair.Answer), doc.ID, doc.Meta
		}
		return f(r)
	})
}
