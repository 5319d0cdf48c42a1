package kb

import (
	"slices"
	"strings"

	"github.com/protege-qg/protege/internal/prose"
	"github.com/protege-qg/protege/internal/repeat"
	"github.com/protege-qg/protege/internal/words"
)

// bars reports whether p keeps pairs like it out of the base.
func (p Pair) bars() bool { return !p.Stale || p.Status == Rejected }

// known holds the pairs that new ones must not repeat.
type known struct {
	set   repeat.Set
	pairs []Pair // the set's elements
}

func newKnown(pairs []Pair) *known {
	k := new(known)
	for _, p := range pairs {
		if p.bars() {
			k.add(p)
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

// original returns the ID of the pair that p repeats, or of the rejected pair on its page that it rewords.
func (k *known) original(p Pair, rejected []Pair) (id string, ok bool) {
	if i := slices.IndexFunc(rejected, func(r Pair) bool { return rewords(p, r) }); i >= 0 {
		return rejected[i].ID, true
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

// rewords reports whether p brings back a rejected pair of its page. No test of wording can
// know every paraphrase, so all questions on the rejected quote count, also once it is edited.
func rewords(p, rejected Pair) bool {
	if !rejected.Stale && p.Start < rejected.End && rejected.Start < p.End {
		return true
	}
	if rejected.Stale && strings.Contains(prose.Squeeze(p.Answer), prose.Squeeze(rejected.Answer)) {
		return true
	}
	return p.Heading == rejected.Heading &&
		(sameQuestion(p.Question, rejected.Question) || rejected.Stale && mostlyShared(p.Answer, rejected.Answer))
}

// mostlyShared reports whether the Dice coefficient of the texts' content words is above one half.
func mostlyShared(a, b string) bool {
	as, bs := stemSet(a), stemSet(b)
	return 4*shared(as, bs) > len(as)+len(bs)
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
		for _, stem := range words.Content(text) {
			set[stem] = true
		}
	}
	return set
}
