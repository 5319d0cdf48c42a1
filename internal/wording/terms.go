package wording

import (
	"context"
	"slices"
	"strings"

	"github.com/protege-qg/protege/internal/repeat"
	"github.com/protege-qg/protege/internal/tensors"
	"github.com/protege-qg/protege/internal/words"
)

// framing words make the form of a question, as in "Is it possible to" and "For what reason", so
// a wording may bring or drop them.
var framing = keysOf(words.Split("possible able let allowed OK okay right way means reason come makes point purpose " +
	"ought need necessary required want get go use take give offer place kind sort type exactly just " +
	"compared besides instead rather well within among regarding"))

// terms returns the words that say what a question is about.
func terms(question string) (list []string) {
	for _, w := range words.Split(question) {
		if !words.Stop(w.Text) && !framing[repeat.Key(w.Text)] {
			list = append(list, strings.ToLower(w.Text))
		}
	}
	return list
}

// without returns the terms that are left once each of others has struck out one like it.
func without(terms, others []string) []string {
	left := slices.Clone(terms)
	for _, other := range others {
		key := repeat.Key(other)
		if i := slices.IndexFunc(left, func(term string) bool { return repeat.Key(term) == key }); i >= 0 {
			left = slices.Delete(left, i, i+1)
		}
	}
	return left
}

// keepsTerms reports whether every term that a wording drops or brings has a counterpart. A whole
// question's embedding barely moves when one word goes, even the one that matters.
func (m *Meaning) keepsTerms(ctx context.Context, question, wording string) (bool, error) {
	q, w := terms(question), terms(wording)
	lost, err := m.embedAll(ctx, without(q, w))
	if err != nil {
		return false, err
	}
	added, err := m.embedAll(ctx, without(w, q))
	return matched(lost, added) && matched(added, lost), err
}

// matched reports whether each of some is related to one of others.
func matched(some, others [][]float32) bool {
	return !slices.ContainsFunc(some, func(a []float32) bool {
		return !slices.ContainsFunc(others, func(b []float32) bool { return tensors.Dot(a, b) >= termFloor })
	})
}
