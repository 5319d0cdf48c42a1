package dataset

import "github.com/protege-qg/protege/document"

// WholeSentences widens a phrase to the sentences that it touches, which is what the
// generator is prompted with.
func (p Passage) WholeSentences(span document.Span) document.Span {
	if p.Sentences == nil {
		p.Sentences = document.Sentences(p.Text)
	}
	whole := span
	for _, s := range p.Sentences {
		if s.Start < span.End && span.Start < s.End {
			whole = document.Span{Start: min(whole.Start, s.Start), End: max(whole.End, s.End)}
		}
	}
	return whole
}
