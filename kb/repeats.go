package kb

import (
	"slices"

	"github.com/protege-qg/protege/internal/repeat"
	"github.com/protege-qg/protege/internal/words"
)

// bars reports whether p keeps pairs like it out of the base.
func (p Pair) bars() bool { return !p.Stale || p.Status == Rejected }

// known holds the pairs that new ones must not repeat.
type known struct {
	set   repeat.Set
	pairs []Pair // the set's elements
	// adrift holds the IDs of the rejected pairs whose quotes have left their pages, by
	// quote, so that moving a section to another page does not undo a rejection.
	adrift map[string]string
}

func newKnown(pairs []Pair) *known {
	k := &known{adrift: map[string]string{}}
	for _, p := range pairs {
		if p.bars() {
			k.add(p)
		}
		if p.Stale && p.Status == Rejected {
			k.adrift[gist(p.Answer)] = p.ID
		}
	}
	for _, p := range k.pairs {
		if p.Status != Rejected { // the sentence is common to several pages, and has not just moved
			delete(k.adrift, gist(p.Answer))
		}
	}
	return k
}

func (k *known) add(p Pair) {
	for _, p.Question = range []string{p.Question, p.EditedQuestion} {
		if p.Question != "" {
			k.set.Add(p.Question, p.Answer)
			k.pairs = append(k.pairs, p)
		}
	}
}

// original returns the ID of the pair that p repeats, or of the rejected pair that it rewords.
func (k *known) original(p Pair, rejected rejections) (id string, ok bool) {
	if id, ok := rejected.rewordedBy(p); ok {
		return id, true
	}
	if id, ok := k.adrift[gist(p.Answer)]; ok {
		return id, true
	}
	if i, ok := k.set.Find(p.Question, p.Answer); ok && !apart(p, k.pairs[i]) {
		return k.pairs[i].ID, true
	}
	return "", false
}

// apart reports whether two like pairs are both needed. Pages made from one template differ
// in a word or two, such as "oak" and "walnut", so between pages one word is enough.
func apart(a, b Pair) bool {
	return a.Source != b.Source && (namesOwnPage(a, b) || namesOwnPage(b, a) || eachSaysMore(a.Answer, b.Answer))
}

// namesOwnPage reports whether p's question has a word of its title that the other's question lacks.
func namesOwnPage(p, other Pair) bool {
	return shared(stemSet(p.Question), stemSet(p.Title)) > shared(stemSet(p.Question), stemSet(p.Title), stemSet(other.Question))
}

func eachSaysMore(a, b string) bool {
	as, bs := stemSet(a), stemSet(b)
	return shared(as, bs) < min(len(as), len(bs))
}

func sameQuestion(a, b string) bool { return repeats(a, "", b, "") }
func sameAnswer(a, b string) bool   { return repeats("", a, "", b) && !eachSaysMore(a, b) }

func repeats(question, answer, otherQuestion, otherAnswer string) bool {
	var set repeat.Set
	set.Add(question, answer)
	_, ok := set.Find(otherQuestion, otherAnswer)
	return ok
}

// shared counts the stems that all the sets have.
func shared(first map[string]bool, others ...map[string]bool) (n int) {
	for stem := range first {
		if !slices.ContainsFunc(others, func(set map[string]bool) bool { return !set[stem] }) {
			n++
		}
	}
	return n
}

func stemSet(texts ...string) map[string]bool {
	set := map[string]bool{}
	for _, text := range texts {
		for _, w := range words.Split(text) {
			if !words.Stop(w.Text) {
				set[repeat.Key(w.Text)] = true
			}
		}
	}
	return set
}
