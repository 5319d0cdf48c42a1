package quiz

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"sort"

	"github.com/protege-qg/protege/document"
	"github.com/protege-qg/protege/internal/prose"
	"github.com/protege-qg/protege/internal/words"
	"github.com/protege-qg/protege/kb"
)

// A page is a document, indexed for the makers of items.
type page struct {
	document.Document
	pairs     []kb.Pair // the best first
	sentences []sentence
	stating   map[string][]int // the sentences that state each number
	labels    map[string]int   // how often each label opens a line under each heading
	names     prose.Set        // the words that it capitalises within a sentence
}

type sentence struct {
	document.Span // in the document, without a bullet
	text          string
	heading       string
	item          bool   // it opens an item of a list
	leadIn        string // the line that introduces its list, if any
	amounts       []amount
	alone         bool // it can be understood from its topic alone
}

func newPage(doc document.Document, pairs []kb.Pair) (*page, error) {
	for i, pair := range pairs {
		if !quotes(doc.Text, pair) {
			return nil, fmt.Errorf("quiz: pair %d (%.40q) does not quote %q at its offsets; pass the pairs that were made from this text",
				i+1, pair.Question, doc.ID)
		}
	}
	p := &page{Document: doc, pairs: slices.Clone(pairs), stating: map[string][]int{}, labels: map[string]int{}, names: prose.Set{}}
	slices.SortStableFunc(p.pairs, func(a, b kb.Pair) int { return cmp.Compare(b.Score, a.Score) })
	leadIn := ""
	for _, passage := range doc.Passages() {
		for _, span := range passage.Sentences {
			marked := span.Of(passage.Text)
			s := sentence{Span: span.Shift(passage.Offset), text: prose.Unmarked(marked), heading: passage.Heading, item: prose.Item(marked)}
			s.Start = s.End - len(s.text)
			if !s.item && p.opensLine(s) {
				leadIn = ""
			}
			s.leadIn = leadIn
			if prose.LeadIn(s.text) {
				leadIn = s.text
			}
			p.add(s)
		}
	}
	for i, s := range p.sentences {
		p.sentences[i].alone = p.standsAlone(s)
	}
	return p, nil
}

func quotes(text string, pair kb.Pair) bool {
	holds := func(start, end int, quote string) bool {
		return start >= 0 && start <= end && end <= len(text) && text[start:end] == quote
	}
	return holds(pair.Start, pair.End, pair.Answer) && (pair.Short == nil || holds(pair.Short.Start, pair.Short.End, pair.Short.Text))
}

func (p *page) add(s sentence) {
	s.amounts = amountsIn(s.text)
	for _, a := range s.amounts {
		p.stating[a.id()] = append(p.stating[a.id()], len(p.sentences))
	}
	for i, w := range words.Split(s.text) {
		if i > 0 && prose.Capitalized(w.Text) {
			p.names[w.Text] = true
		}
	}
	if e, ok := p.field(s); ok {
		p.labels[e.term+"\n"+s.heading]++
	}
	p.sentences = append(p.sentences, s)
}

func (p *page) opensLine(s sentence) bool { return s.Start == 0 || p.Text[s.Start-1] == '\n' }

// quoted returns the sentences of a pair's answer.
func (p *page) quoted(pair kb.Pair) []sentence {
	from := sort.Search(len(p.sentences), func(i int) bool { return p.sentences[i].End > pair.Start })
	to := sort.Search(len(p.sentences), func(i int) bool { return p.sentences[i].Start >= pair.End })
	return p.sentences[from:max(from, to)]
}

// topic is what a reader is told of where a question comes from.
func (p *page) topic(heading string) string {
	if heading == "" || heading == p.Title || p.Title == "" {
		return cmp.Or(p.Title, heading)
	}
	return p.Title + " > " + heading
}

func (p *page) item(span document.Span, heading, question, key string) Item {
	return Item{
		Topic: p.topic(heading), Question: prose.Squeeze(question), Key: prose.Squeeze(key),
		Source: p.ID, Start: span.Start, End: span.End, Quote: span.Of(p.Text),
	}
}

var denial = regexp.MustCompile(`(?i)\b(not|no|never|cannot|without|avoid|except|unless|myths?|mistakes?)\b|n['’]ts?\b`)

func stems(text string) prose.Set {
	set := prose.Set{}
	for _, stem := range words.Content(text) {
		set[stem] = true
	}
	return set
}

// share returns the share of the content words of part that are in text, or 1 if it has none.
func share(part, text string) float64 {
	wanted, found := stems(part), 0
	for stem := range stems(text) {
		if wanted[stem] {
			found++
		}
	}
	if len(wanted) == 0 {
		return 1
	}
	return float64(found) / float64(len(wanted))
}
