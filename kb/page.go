package kb

import (
	"cmp"
	"maps"
	"slices"
	"sort"
	"strings"

	"github.com/protege-qg/protege/document"
)

// A page is a document, indexed for finding quotes in it.
type page struct {
	doc      document.Document
	passages []document.Passage
	keys     []string         // the passages' fingerprints
	byKey    map[string][]int // indexes into passages
	sections map[string][]int // the same, by heading
	homes    map[int]string   // the fingerprint of the passage that holds each pair, by its index in the base

	// These are filled only for a page that changed.
	postings map[string][]int           // the passages that hold each word
	subjects map[string]map[string]bool // the stems of the title and of each section, by heading
}

// A place is a span of the document, and the passage that it starts in.
type place struct {
	document.Span
	passage int
}

func newPage(doc document.Document) *page {
	pg := &page{
		doc: doc, passages: doc.Passages(),
		byKey: map[string][]int{}, sections: map[string][]int{}, homes: map[int]string{}, subjects: map[string]map[string]bool{},
	}
	for i, passage := range pg.passages {
		asked, _, _ := passage.Asked()
		key := digest("p", passage.Title, passage.Heading, asked, passage.Text) // all that its pairs depend on
		pg.keys = append(pg.keys, key)
		pg.byKey[key] = append(pg.byKey[key], i)
		pg.sections[passage.Heading] = append(pg.sections[passage.Heading], i)
	}
	return pg
}

func (pg *page) passageAt(offset int) (int, bool) {
	i := sort.Search(len(pg.passages), func(i int) bool { return pg.passages[i].Offset > offset }) - 1
	return max(i, 0), i >= 0
}

func (pg *page) describe(p *Pair, passage int) {
	p.Source, p.Title, p.Heading, p.Meta = pg.doc.ID, pg.doc.Title, pg.passages[passage].Heading, pg.doc.Meta
}

func quotes(p Pair, text string) bool {
	return 0 <= p.Start && p.Start < p.End && p.End <= len(text) && text[p.Start:p.End] == p.Answer
}

// locate moves p to where its answer stands and returns that passage's fingerprint, or marks p stale.
func (pg *page) locate(p *Pair) (key string, ok bool) {
	at, ok := nearest(pg.inOwnPassage(*p), p.Start)
	if !ok {
		if at, ok = nearest(pg.typedOver(*p), p.Start); ok {
			p.keepAsRewrite()
			p.Answer = at.Of(pg.doc.Text)
		}
	}
	if !ok {
		at, ok = nearest(pg.inChangedText(*p), p.Start)
	}
	if !ok {
		p.Stale = p.End > 0 // a pair that a person wrote has no quote to lose
		return "", false
	}
	p.moveTo(at.Span, pg.doc.Text)
	pg.describe(p, at.passage)
	return pg.keys[at.passage], true
}

// keepAsRewrite saves the words that a person typed over the quote. If they also wrote a
// rewrite, which is what has been published, it stays.
func (p *Pair) keepAsRewrite() {
	if p.EditedAnswer == "" || p.EditedAnswer == p.Answer {
		p.EditedAnswer = p.Answer
		return
	}
	p.Extra = maps.Clone(p.Extra) // it is the caller's
	p.addExtra("typed_answer", p.Answer)
}

func nearest(places []place, offset int) (place, bool) {
	if len(places) == 0 {
		return place{}, false
	}
	distance := func(at place) int { return max(at.Start-offset, offset-at.Start) }
	return slices.MinFunc(places, func(a, b place) int { return cmp.Compare(distance(a), distance(b)) }), true
}

func (p *Pair) moveTo(span document.Span, text string) {
	answer := span.Of(text)
	if short := p.Short; short != nil {
		offset := short.Start - p.Start
		if answer != p.Answer {
			offset = strings.Index(answer, short.Text)
		}
		p.Short = nil
		if offset >= 0 {
			p.Short = &Phrase{short.Text, span.Start + offset, span.Start + offset + len(short.Text)}
		}
	}
	p.Answer, p.Start, p.End, p.Stale = answer, span.Start, span.End, false
}

// inOwnPassage returns the places of p's quote in its passage, if that is unchanged.
func (pg *page) inOwnPassage(p Pair) []place {
	var places []place
	for _, i := range pg.byKey[p.Passage] {
		passage := pg.passages[i]
		for from := 0; p.Answer != ""; from++ {
			n := strings.Index(passage.Text[from:], p.Answer)
			if n < 0 {
				break
			}
			from += n
			places = append(places, place{document.Span{Start: from, End: from + len(p.Answer)}.Shift(passage.Offset), i})
		}
	}
	return places
}

// typedOver returns where p's quote must have been, given that its passage is unchanged and
// yet does not hold it: a person has put their own words in its place.
func (pg *page) typedOver(p Pair) []place {
	var places []place
	for _, i := range pg.byKey[p.Passage] {
		for _, sentence := range pg.passages[i].Sentences {
			end := pg.passages[i].Offset + sentence.End
			start := end - (p.End - p.Start)
			if pg.passages[i].Offset <= start && start < end && pg.opensSentence(i, start) {
				places = append(places, place{document.Span{Start: start, End: end}, i})
			}
		}
	}
	return places
}
