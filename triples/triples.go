// Package triples reads facts to ask questions about: from a product table, a knowledge
// graph in N-Triples, or JSON Lines. It needs no model.
package triples

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/protege-qg/protege/document"
	"github.com/protege-qg/protege/internal/prose"
)

// MaxFacts is the most facts that a [Set] may have, not counting those that end in an answer.
const MaxFacts = 100

// A Triple is one fact. An empty Subject or Object is a thing with no name, such as a role that
// joins an actor to a film.
type Triple struct{ Subject, Predicate, Object string }

// A Set is the facts that one question draws on: one for a simple question, or several that lead
// to the answer in hops.
type Set struct {
	Source  string // where it came from; the source of its pairs
	Triples []Triple
	// Answers are what the question asks for, each the subject or object of a fact. There are
	// several if they answer it together, as a product's colours do.
	Answers []string
}

// Check returns an error if no question can be asked of s.
func (s Set) Check() error {
	if len(s.Triples) == 0 {
		return errors.New("there are no facts; give at least one subject, predicate and object")
	}
	if len(s.Answers) == 0 {
		return errors.New("there is no answer; give the subject or object to ask for")
	}
	found, others := map[string]bool{}, 0
	for _, answer := range s.Answers {
		found[prose.Fold(answer)] = false
	}
	for i, t := range s.Triples {
		switch {
		case strings.TrimSpace(t.Predicate) == "":
			return fmt.Errorf("fact %d has no predicate", i+1)
		case !utf8.ValidString(t.Subject + " " + t.Predicate + " " + t.Object):
			return fmt.Errorf("%w: fact %d is not valid UTF-8", document.ErrNotText, i+1)
		}
		if _, answers := found[prose.Fold(t.Object)]; !answers {
			others++
		}
		for _, entity := range []string{prose.Fold(t.Subject), prose.Fold(t.Object)} {
			if _, answers := found[entity]; answers {
				found[entity] = entity != ""
			}
		}
	}
	if others > MaxFacts {
		return fmt.Errorf("%w: %d facts for one question, and the limit is %d; give only those that it should draw on", document.ErrTooLarge, others, MaxFacts)
	}
	if i := slices.IndexFunc(s.Answers, func(answer string) bool { return !found[prose.Fold(answer)] }); i >= 0 {
		return fmt.Errorf("the answer %.60q is in no fact; spell it as the subject or object that it is", s.Answers[i])
	}
	return nil
}

// oneHop returns a set for each subject and predicate, whose answers are all of its objects.
func oneHop(source string, facts []Triple) []Set {
	var sets []Set
	index, seen := map[[2]string]int{}, map[Triple]bool{}
	for _, t := range facts {
		if t.Subject == "" || t.Object == "" || seen[t] {
			continue
		}
		seen[t] = true
		i, ok := index[[2]string{t.Subject, t.Predicate}]
		if !ok {
			i, sets = len(sets), append(sets, Set{Source: source})
			index[[2]string{t.Subject, t.Predicate}] = i
		}
		sets[i].Triples, sets[i].Answers = append(sets[i].Triples, t), append(sets[i].Answers, t.Object)
	}
	return sets
}
