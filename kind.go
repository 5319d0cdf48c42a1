package protege

import (
	"github.com/protege-qg/protege/generate/quiz"
	"github.com/protege-qg/protege/selectkb"
)

// ofKind keeps the candidates of one kind of question, or all if kind is empty.
// It comes before selection, so that K counts only what is wanted.
func ofKind(candidates []selectkb.Candidate, kind quiz.Type) (kept []selectkb.Candidate, dropped []selectkb.Dropped) {
	for _, c := range candidates {
		if kind == "" || quiz.TypeOf(c.Pair) == kind {
			kept = append(kept, c)
		} else {
			dropped = append(dropped, selectkb.Dropped{Pair: c.Pair, Reason: selectkb.OtherKind})
		}
	}
	return kept, dropped
}
