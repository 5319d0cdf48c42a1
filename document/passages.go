package document

import (
	"cmp"
	"hash/crc32"
	"slices"
	"strings"

	"github.com/protege-qg/protege/internal/prose"
	"github.com/protege-qg/protege/internal/words"
)

// Passages splits d into passages of at most 1,500 bytes, most of them 50 to 200 words.
// Paragraphs stay whole, and a list stays with its lead-in, where they fit. Everything is
// in a passage except headings, code, menus and paragraphs in another language.
// An edit to the text changes only the passages near it.
func (d Document) Passages() []Passage {
	var (
		passages []Passage
		outline  outline
		first    = true
	)
	blocks := splitBlocks(d.Text)
	for rest := blocks; len(rest) > 0; {
		n := 1
		switch b := rest[0]; {
		case b.level > 0:
			title := prose.Squeeze(b.Of(d.Text))
			// A title that asks a question is answered by the whole page, not by its introduction.
			if _, asks := question(title); title == d.Title && (!asks || slices.ContainsFunc(rest[1:], isHeading)) {
				title = ""
			}
			resumed := slices.Contains(outline, heading{b.level, title})
			outline, first = outline.enter(b.level, title), !resumed
		case !b.skipped:
			for n < len(rest) && rest[n].level == 0 && !rest[n].skipped {
				n++
			}
			for i, group := range pack(splitUnits(d.Text, rest[:n])) {
				if i > 0 && group[0].midway {
					passages[len(passages)-1].Cut = true
				}
				passages = append(passages, d.passage(group, outline.heading(), first))
				first = false
			}
		}
		rest = rest[n:]
	}
	return passages
}

func isHeading(b block) bool { return b.level > 0 }

func (d Document) passage(units []unit, heading string, first bool) Passage {
	span := Span{units[0].Start, units[len(units)-1].End}
	// The rest of a long list means nothing, or the opposite, without "It does not cover:".
	if leadIn := units[0].leadIn.Of(d.Text); leadIn != "" && len(leadIn) <= maxHeading {
		heading = under(heading, strings.TrimSuffix(prose.Squeeze(leadIn), ":"))
	}
	p := Passage{Source: d.ID, Title: d.Title, Heading: heading, First: first, Meta: d.Meta, Text: span.Of(d.Text), Offset: span.Start}
	for _, u := range units {
		p.Sentences = append(p.Sentences, u.Shift(-span.Start))
	}
	return p
}

// An outline is the headings that a place in the text stands under, outermost first.
type outline []heading

type heading struct {
	level int
	text  string
}

func (o outline) enter(level int, text string) outline {
	for len(o) > 0 && o[len(o)-1].level >= level {
		o = o[:len(o)-1]
	}
	return append(o, heading{level, text})
}

// heading returns the innermost heading, under its parents for as long as it is too short to name a subject.
func (o outline) heading() string {
	text := ""
	for _, h := range slices.Backward(o) {
		text = under(h.text, text)
		if strings.HasSuffix(text, "?") || len(words.Content(text)) > 3 {
			break
		}
	}
	return text
}

func under(parent, child string) string {
	switch {
	case child == "":
		return parent
	case strings.Contains(child, parent):
		return child
	case prose.Finished(parent), prose.LeadIn(parent):
		return parent + " " + child
	}
	return parent + ": " + child
}

// A bond is how firmly a sentence belongs with the one before it, firmest first.
type bond int

const (
	sameLine bond = iota
	sameItem
	afterLeadIn
	sameList
	nextParagraph
)

// A unit is a sentence, or a part of a very long one.
type unit struct {
	Span
	bond   bond
	tokens int
	hash   uint32
	leadIn Span // what introduces the list that it is in
	midway bool // it is in numbered steps, and does not open them
}

func splitUnits(text string, blocks []block) []unit {
	var (
		units   []unit
		leadIn  Span
		inList  bool
		inSteps bool
	)
	for _, b := range blocks {
		listed := prose.Item(b.Of(text)) || inList && b.indented
		tie := nextParagraph
		switch {
		case len(units) > 0 && prose.LeadIn(units[len(units)-1].Of(text)):
			tie = afterLeadIn
			if !inList {
				leadIn = units[len(units)-1].Span
			}
		case inList && b.indented:
			tie = sameItem
		case listed, !b.opens:
			tie = sameList
		}
		if inList = listed; !listed {
			leadIn = Span{}
		}
		midway := inSteps
		if !b.indented || !inSteps {
			inSteps = prose.Number(b.Of(text)) != ""
		}
		for _, sentence := range splitSentences(text, b.Span) {
			for _, s := range clauses(text, sentence) {
				units = append(units, unit{s, tie, tokens(s.Of(text)), crc32.ChecksumIEEE([]byte(s.Of(text))), leadIn, midway && inSteps})
				tie, midway = sameLine, true
			}
		}
	}
	return units
}

// pack groups units into passages. Filling each in turn would let one edit move every
// later boundary. Instead the joints are closed, where the result fits, in an order that
// depends only on the text at each: by bond, and then by hash.
func pack(units []unit) [][]unit {
	total := make([]int, len(units)+1) // the tokens before each unit
	other := make([]int, len(units))   // for a unit at one end of a group, the unit at the other
	var joints []int                   // joint i comes before unit i
	for i, u := range units {
		total[i+1], other[i] = total[i]+u.tokens, i
		joints = append(joints, i)
	}
	joints = joints[1:]
	slices.SortStableFunc(joints, func(i, j int) int {
		return cmp.Or(cmp.Compare(units[i].bond, units[j].bond), cmp.Compare(units[i].hash, units[j].hash))
	})
	for _, i := range joints {
		first, last := other[i-1], other[i]
		left, right := total[i]-total[first], total[last+1]-total[i]
		limit := maxTokens
		if units[i].bond == nextParagraph && min(left, right) >= fewTokens {
			limit = usualTokens
		}
		if left+right <= limit && units[last].End-units[first].Start <= maxBytes {
			other[first], other[last] = last, first
		}
	}
	var groups [][]unit
	for i := 0; i < len(units); i = other[i] + 1 {
		groups = append(groups, units[i:other[i]+1])
	}
	return groups
}
