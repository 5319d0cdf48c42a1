package kb

import (
	"slices"

	"github.com/protege-qg/protege/document"
	"github.com/protege-qg/protege/internal/prose"
)

// remove marks the pairs of removed pages stale, unless the page is there under a new name.
func (u *update) remove(revision Revision) {
	gone := slices.Concat(revision.Removed, revision.Missing)
	if len(gone) == 0 {
		return
	}
	present, newcomers := map[string]bool{}, newcomers{}
	for _, doc := range revision.Documents {
		if present[doc.ID] = true; len(u.bySource[doc.ID]) == 0 {
			newcomers.add(newPage(doc))
		}
	}
	for _, source := range gone {
		if name, ok := u.newName(source, newcomers); ok && !present[source] {
			u.rename(source, name)
		}
	}
	for _, source := range revision.Removed {
		for _, i := range u.bySource[source] {
			u.Pairs[i].Stale = true
		}
	}
}

// newcomers are the IDs of the pages that have no pairs, by title and by each passage's fingerprint and
// sentences. Without the title, a new product would take over the reviewed pairs of the one it replaces.
type newcomers map[[2]string][]string

func (n newcomers) add(pg *page) {
	clues := slices.Clone(pg.keys)
	for _, passage := range pg.passages {
		for _, s := range passage.Sentences {
			clues = append(clues, gist(s.Of(passage.Text)))
		}
	}
	for _, clue := range slices.Compact(slices.Sorted(slices.Values(clues))) {
		key := [2]string{pg.doc.Title, clue}
		n[key] = append(n[key], pg.doc.ID)
	}
}

// holding returns those that have p's passage or, if that was edited, the last sentence of its quote.
func (n newcomers) holding(p Pair) []string {
	ids, sentences := n[[2]string{p.Title, p.Passage}], document.Sentences(p.Answer)
	if len(ids) > 0 || len(sentences) == 0 {
		return ids
	}
	return n[[2]string{p.Title, gist(sentences[len(sentences)-1].Of(p.Answer))}]
}

// gist returns text without what moving it may change.
func gist(text string) string { return prose.Squeeze(prose.Unmarked(text)) }

// newName finds the new page that holds half or more of a page's quotes. A quote that several
// hold tells nothing, and a stale one counts only for a page that has no others.
func (u *update) newName(source string, newcomers newcomers) (name string, ok bool) {
	quoted := slices.DeleteFunc(slices.Clone(u.bySource[source]), func(i int) bool { return u.Pairs[i].End == 0 })
	if current := slices.DeleteFunc(slices.Clone(quoted), func(i int) bool { return u.Pairs[i].Stale }); len(current) > 0 {
		quoted = current
	}
	votes, telling := map[string]int{}, len(quoted)
	for _, i := range quoted {
		switch ids := newcomers.holding(u.Pairs[i]); {
		case len(ids) > 1:
			telling--
		case len(ids) == 1 && len(u.bySource[ids[0]]) == 0:
			if votes[ids[0]]++; votes[ids[0]] > votes[name] {
				name = ids[0]
			}
		}
	}
	return name, name != "" && 2*votes[name] >= telling
}

func (u *update) rename(source, name string) {
	for _, i := range u.bySource[source] {
		u.Pairs[i].Source = name
	}
	u.bySource[name], u.Memos[name] = u.bySource[source], u.Memos[source]
	delete(u.bySource, source)
	delete(u.Memos, source)
}
