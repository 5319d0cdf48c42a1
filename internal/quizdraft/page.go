package quizdraft

import (
	"cmp"
	"sort"
	"strings"

	"github.com/protege-qg/protege/document"
	"github.com/protege-qg/protege/internal/prose"
	"github.com/protege-qg/protege/internal/words"
	"github.com/protege-qg/protege/kb"
)

// A Page is a document, indexed for the drafters.
type Page struct {
	document.Document
	pairs     []kb.Pair
	sentences []sentence
	stating   map[string][]int    // the sentences that state each amount
	uses      map[string]int      // how many sentences have each name, in lower case
	labels    map[string]int      // how often each label opens a line under each heading
	manner    Cues                // whether it is a manual, a story or an advertisement
	names     prose.Set           // the words that it capitalises within a sentence
	reviews   map[Reading]float64 // what a Reviewer has said, which drafts of several types share
}

type sentence struct {
	document.Span        // in the document, without a bullet
	text          string // without its link
	link          string // the "However," that tied it to the sentence before
	previous      string // the sentence before it in its section
	heading       string
	leadIn        string // the line that introduces its list, if any
	opens         string // "section", "item", "line" or nothing
	amounts       []amount
	hint          float64 // what the pairs say of it, in log-odds
}

// The scale of pairs' scores, as set on pages that the check was not fitted to.
const (
	leastScore = 0.75 // for a pair's question to be used, and not only its quote
	plainScore = 0.84 // says nothing for or against the sentences that a pair quotes
	perScore   = 6    // log-odds
)

// score takes a pair with none to have been written by hand.
func score(pair kb.Pair) float64 { return cmp.Or(pair.Score, 1) }

// NewPage indexes doc. The pairs must quote it at their offsets.
func NewPage(doc document.Document, pairs []kb.Pair) *Page {
	p := &Page{Document: doc, stating: map[string][]int{}, uses: map[string]int{}, labels: map[string]int{}, names: prose.Set{}, reviews: map[Reading]float64{}}
	leadIn := ""
	for _, passage := range doc.Passages() {
		for i, span := range passage.Sentences {
			marked := span.Of(passage.Text)
			text := prose.Unmarked(marked)
			s := sentence{Span: span.Shift(passage.Offset), text: prose.Squeeze(unlinked(text)), link: link.FindString(text), heading: passage.Heading}
			s.Start = s.End - len(text)
			switch {
			case prose.Item(marked):
				s.opens = "item"
			case i == 0 && passage.First:
				s.opens, leadIn = "section", ""
			case s.Start == 0 || p.Text[s.Start-1] == '\n':
				s.opens, leadIn = "line", ""
			}
			if s.leadIn = leadIn; prose.LeadIn(s.text) {
				leadIn = s.text
			}
			p.add(s)
		}
	}
	p.manner = manner(doc.Text)
	p.weigh(pairs)
	return p
}

// weigh keeps the pairs whose questions can be used. A sentence that none of them quotes
// seldom stands alone, and is seldom worth asking about.
func (p *Page) weigh(pairs []kb.Pair) {
	if len(pairs) == 0 {
		return
	}
	for i := range p.sentences {
		p.sentences[i].hint = perScore * (leastScore - plainScore)
	}
	for _, pair := range pairs {
		if score(pair) >= leastScore {
			p.pairs = append(p.pairs, pair)
			quoted := p.quoted(pair)
			for i, s := range quoted {
				quoted[i].hint = max(s.hint, perScore*(score(pair)-plainScore))
			}
		}
	}
}

func (p *Page) add(s sentence) {
	s.amounts = amountsIn(s.text)
	if s.opens != "section" && len(p.sentences) > 0 {
		s.previous = p.sentences[len(p.sentences)-1].text
	}
	for _, a := range s.amounts {
		p.stating[a.id()] = append(p.stating[a.id()], len(p.sentences))
	}
	for i, w := range words.Split(s.text) {
		if i > 0 && prose.Capitalized(w.Text) && !strings.HasSuffix(s.text[:w.Start], ": ") {
			p.names[w.Text] = true
		}
	}
	for _, span := range namesIn(s.text) {
		p.uses[strings.ToLower(span.Of(s.text))]++
	}
	if e, ok := s.field(); ok {
		p.labels[e.term+"\n"+s.heading]++
	}
	p.sentences = append(p.sentences, s)
}

// quoted returns the sentences of a pair's answer.
func (p *Page) quoted(pair kb.Pair) []sentence {
	from := sort.Search(len(p.sentences), func(i int) bool { return p.sentences[i].End > pair.Start })
	to := sort.Search(len(p.sentences), func(i int) bool { return p.sentences[i].Start >= pair.End })
	return p.sentences[from:max(from, to)]
}

// topic is what a reader is told of where a question comes from.
func (p *Page) topic(heading string) string {
	if heading == "" || heading == p.Title || p.Title == "" {
		return cmp.Or(p.Title, heading)
	}
	return p.Title + " > " + heading
}
