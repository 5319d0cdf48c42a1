package kb

import (
	"fmt"
	"maps"
	"slices"
)

// admit adds those of a job's pairs that are new to the base.
func (u *update) admit(j *job) error {
	for _, p := range j.pairs {
		if _, ok := j.passageAt(p.Start); !ok || !quotes(p, j.doc.Text) {
			return fmt.Errorf("%s: the answer to %q is not the document's Text[%d:%d]", j.doc.ID, p.Question, p.Start, p.End)
		}
	}
	if u.known == nil {
		u.known = newKnown(u.Pairs)
	}
	rejected := newRejections(j.existing)
	repeated := map[string][]string{} // IDs, by the passage that repeats them
	for n, p := range slices.Concat(j.pairs, j.repeats) {
		i, _ := j.passageAt(p.Start)
		j.describe(&p, i)
		if id, ok := u.known.original(p, rejected); ok {
			u.report.Repeats++
			repeated[j.keys[i]] = append(repeated[j.keys[i]], id)
		} else if n < len(j.pairs) {
			j.homes[u.add(p)] = j.keys[i]
		}
	}
	u.report.Asked += len(j.pending)
	u.settle(j, repeated)
	return nil
}

// add puts p into the base, and returns its index.
func (u *update) add(p Pair) int {
	p.ID = NewID(p.Source, p.Question, p.Answer)
	i, taken := u.byID[p.ID]
	if taken && u.Pairs[i].isStaleCopyOf(p) {
		p.Status, p.Extra = u.Pairs[i].Status, u.Pairs[i].Extra
		if kept := u.Pairs[i].Wordings; len(kept) > 0 { // a person may have corrected them
			p.Wordings = kept
		}
		u.Pairs[i] = p
	} else {
		for ; taken; _, taken = u.byID[p.ID] {
			p.ID = digest("q", p.ID)
		}
		i = len(u.Pairs)
		u.append(p)
	}
	u.known.add(p)
	return i
}

// isStaleCopyOf reports whether fresh shows that p stands after all. That says nothing of a rewrite.
func (p Pair) isStaleCopyOf(fresh Pair) bool {
	return p.Stale && p.Source == fresh.Source && p.Question == fresh.Question && p.Answer == fresh.Answer &&
		p.EditedQuestion == "" && p.EditedAnswer == ""
}

// settle records that every passage of a page has been asked about. Until then its pairs
// keep their old fingerprints, so that an update that is cut short is taken up again.
func (u *update) settle(j *job, repeated map[string][]string) {
	for i, key := range j.homes {
		u.Pairs[i].Passage = key
	}
	repeats := map[string][]string{}
	for _, memo := range u.Memos[j.doc.ID] {
		repeats[memo.Passage] = memo.Repeats
	}
	for _, i := range j.pending {
		repeats[j.keys[i]] = slices.Compact(slices.Sorted(slices.Values(repeated[j.keys[i]])))
	}
	// A passage that a pair points to needs a memo only for its repeats. That memo stays
	// when the passage goes, since the stale pair would vouch for it if it came back.
	needed := map[string]bool{}
	for _, key := range j.keys {
		needed[key] = true
	}
	for _, i := range u.bySource[j.doc.ID] {
		key := u.Pairs[i].Passage
		needed[key] = len(repeats[key]) > 0
	}
	delete(u.Memos, j.doc.ID)
	for _, key := range slices.Sorted(maps.Keys(needed)) {
		if needed[key] {
			u.Memos[j.doc.ID] = append(u.Memos[j.doc.ID], Memo{key, repeats[key]})
		}
	}
}
