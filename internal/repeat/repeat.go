// Package repeat finds question and answer pairs that mean the same. It compares stems,
// and never takes one name, number or negation for another.
package repeat

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

const (
	questionOverlap = 0.6 // enough, where the answers agree too
	answerOverlap   = 0.8
	frameOverlap    = 0.5 // of the plain words of two statements that are made alike

	// A search reads the newest maxRivals pairs that hold each of a few rare words,
	// so that its time does not grow with the set.
	rareWords = 3
	maxRivals = 48
)

// A Set holds pairs, numbered from 0 in the order added. Its zero value is empty.
type Set struct {
	pairs   []pair
	holders map[term][]int32 // a key of a pair -> the pairs that have it
}

type pair struct {
	question, answer meaning
	kind             string
	quote            string // the answer, less differences of case and spacing
}

func pairOf(question, answer string) pair {
	quote := strings.Join(strings.Fields(strings.ToLower(answer)), " ")
	return pair{meaningOf(question), meaningOf(answer), kindOf(question), quote}
}

// asks is equal for questions that differ only in wording.
func (p pair) asks() term { return termOf(fmt.Sprint(p.kind, p.question.all, p.question.polar)) }

// exact is equal for pairs that also have one quote.
func (p pair) exact() term { return p.asks() ^ termOf(p.quote) }

// Add puts a pair in the set.
func (s *Set) Add(question, answer string) {
	if s.holders == nil {
		s.holders = map[term][]int32{}
	}
	p := pairOf(question, answer)
	for _, key := range set(slices.Concat(p.question.all, p.answer.all, terms{p.asks(), p.exact()})) {
		s.holders[key] = append(s.holders[key], int32(len(s.pairs)))
	}
	s.pairs = append(s.pairs, p)
}

// Find returns a pair of the set whose question and answer both agree with these.
// Two products' warranties do not, however alike the questions are.
func (s *Set) Find(question, answer string) (index int, ok bool) {
	if len(s.pairs) == 0 {
		return 0, false
	}
	p := pairOf(question, answer)
	keys := slices.Concat(terms{p.exact(), p.asks()}, s.rarest(p.question.all), s.rarest(p.answer.all))
	return s.search(keys, func(o pair) bool { return questionsAgree(p, o) && answersAgree(p, o) && !ownSubjects(p, o) })
}

// Asked reports whether the set has this very question, whatever its answer, unless the two
// answers say a like thing of different subjects. It suits the pairs of one page, where one
// question should not be listed twice.
func (s *Set) Asked(question, answer string) bool {
	asks := pairOf(question, "").asks()
	if len(s.holders[asks]) == 0 {
		return false
	}
	said := meaningOf(answer)
	_, ok := s.search(terms{asks}, func(o pair) bool {
		return !said.contrasts(o.answer) || overlap(said.plain, o.answer.plain) < frameOverlap
	})
	return ok
}

func (s *Set) search(keys terms, match func(pair) bool) (index int, ok bool) {
	for _, key := range keys {
		holders := s.holders[key]
		for _, i := range holders[max(0, len(holders)-maxRivals):] {
			if match(s.pairs[i]) {
				return int(i), true
			}
		}
	}
	return 0, false
}

// rarest returns those of t that the fewest pairs hold, leaving out those that none does.
func (s *Set) rarest(t terms) terms {
	t = slices.DeleteFunc(slices.Clone(t), func(x term) bool { return len(s.holders[x]) == 0 })
	slices.SortStableFunc(t, func(a, b term) int { return cmp.Compare(len(s.holders[a]), len(s.holders[b])) })
	return t[:min(rareWords, len(t))]
}

// ownSubjects reports whether each pair asks and tells of something that the other does not
// mention, such as "enable" and "disable". For a name, as in "K2" and "K2 Pro", one is enough.
func ownSubjects(p, o pair) bool {
	own := func(asked terms, p, o pair) bool {
		return slices.ContainsFunc(asked, func(x term) bool {
			return p.answer.all.has(x) && !o.question.all.has(x) && !o.answer.all.has(x)
		})
	}
	return own(p.question.specific, p, o) || own(o.question.specific, o, p) || own(p.question.all, p, o) && own(o.question.all, o, p)
}

func questionsAgree(p, o pair) bool {
	// "What" and yes-or-no questions can ask for anything; "who" and "when" cannot.
	open := func(kind string) bool { return kind == "" || kind == "what" }
	a, b := p.question, o.question
	return (p.kind == o.kind || open(p.kind) || open(o.kind)) && slices.Equal(a.polar, b.polar) &&
		!a.contrasts(b) && (slices.Equal(a.all, b.all) || overlap(a.plain, b.plain) >= questionOverlap)
}

func answersAgree(p, o pair) bool {
	if len(p.quote) > len(o.quote) {
		p, o = o, p
	}
	short, long := p.answer, o.answer
	// One quote may be whole sentences of the other, whatever the rest of that denies.
	if p.quote == o.quote || strings.HasSuffix(p.quote, ".") && (strings.HasPrefix(o.quote, p.quote+" ") || strings.Contains(o.quote, ". "+p.quote)) {
		return true
	}
	return len(short.all) > 0 && short.specific.within(long.all) && slices.Equal(short.polar, long.polar) &&
		overlap(short.all, long.all) >= answerOverlap
}
