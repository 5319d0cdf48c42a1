package kb

import (
	"strings"

	"github.com/protege-qg/protege/internal/prose"
)

// rejections are the rejected pairs of one page.
type rejections struct {
	quotes    []rejectedQuote
	questions map[string]*known // by heading, and without their answers
}

type rejectedQuote struct {
	Pair
	squeezed string
	stems    map[string]bool
}

func newRejections(pairs []Pair) rejections {
	r := rejections{questions: map[string]*known{}}
	for _, p := range pairs {
		if p.Status != Rejected {
			continue
		}
		r.quotes = append(r.quotes, rejectedQuote{p, prose.Squeeze(p.Answer), stemSet(p.Answer)})
		if r.questions[p.Heading] == nil {
			r.questions[p.Heading] = new(known)
		}
		p.Answer = ""
		r.questions[p.Heading].add(p)
	}
	return r
}

// rewordedBy returns the ID of the rejected pair that p would bring back. No test of wording can
// know every paraphrase, so every question on a rejected quote counts, also once that is edited.
func (r rejections) rewordedBy(p Pair) (id string, ok bool) {
	if len(r.quotes) == 0 {
		return "", false
	}
	squeezed, stems := prose.Squeeze(p.Answer), stemSet(p.Answer)
	for i := range r.quotes {
		q := &r.quotes[i]
		if !q.Stale && p.Start < q.End && q.Start < p.End ||
			q.Stale && (strings.Contains(squeezed, q.squeezed) || q.Heading == p.Heading && mostlyShared(stems, q.stems)) {
			return q.ID, true
		}
	}
	if section := r.questions[p.Heading]; section != nil {
		if i, ok := section.set.Find(p.Question, ""); ok {
			return section.pairs[i].ID, true
		}
	}
	return "", false
}

// mostlyShared reports whether the Dice coefficient of two sets is above one half.
func mostlyShared(a, b map[string]bool) bool { return 4*shared(a, b) > len(a)+len(b) }
