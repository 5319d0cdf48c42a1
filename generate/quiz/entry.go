package quiz

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/protege-qg/protege/document"
	"github.com/protege-qg/protege/internal/prose"
	"github.com/protege-qg/protege/internal/words"
)

// An entry is a term and what the page says of it.
type entry struct {
	document.Span
	term, meaning string
	set
}

// A set is what entries must have in common to be matched together.
type set struct{ heading, leadIn, column, question, kind string }

var (
	fieldLine = regexp.MustCompile(`^([^.:?!,]{2,40}?)(?::| [–—-]) +(\S.*?)\.?$`) // "Weight: 250 g"
	tableCell = regexp.MustCompile(`^For ([^,]{2,50}), the (\pL[\pL ]{1,30}?) (?:is|are) (.+)\.$`)
	tableNote = regexp.MustCompile(`^For ([^,]{2,50}), (\pL[\pL ]{1,30}?): (.+?)\.?$`)
	// A description is prose.
	describes = regexp.MustCompile(`^\S+( \S+)*?( \p{Ll}+,?){3}`)
	// A tip and its reason can be paired in more than one way.
	advice   = regexp.MustCompile(`(?i)\b(your|the|an?|be|don['’]t)\b|^(use|keep|make|get|set|choose|avoid|check|start|stay|try|add|create|consider|look|take|find|plan|build)\b`)
	advising = regexp.MustCompile(`(?i)\b(benefits|advantages|why|tips|actions|reasons|practices|takeaways|pros|cons|glance)\b`)
	// These label a remark, and name nothing.
	label = regexp.MustCompile(`(?i)^(pro )?(notes?|tips?|warning|caution|important|examples?|step|option|related|source|q|a|pros?|cons?|update|read more|see also|best for|why|what|how|(main|key) features|bottom line|verdict)\b|^\d+$`)
)

// field reads a line that opens with a term and a colon or a dash.
func (p *page) field(s sentence) (entry, bool) {
	m := fieldLine.FindStringSubmatch(s.text)
	if m == nil || !s.item && !p.opensLine(s) {
		return entry{}, false
	}
	e := entry{s.Span, m[1], m[2], set{heading: s.heading, leadIn: s.leadIn}}
	return e, len(words.Split(e.term)) <= 5 && !label.MatchString(e.term) && !prose.LeadIn(e.meaning) && !strings.HasSuffix(e.meaning, "?")
}

// described reads a field or a table's cell, as the reader wrote it out.
func (p *page) described(s sentence) (entry, bool) {
	for _, cell := range []*regexp.Regexp{tableCell, tableNote} {
		if m := cell.FindStringSubmatch(s.text); m != nil {
			return entry{s.Span, m[1], m[3], set{heading: s.heading, column: m[2]}}, !incidental.MatchString(m[1])
		}
	}
	e, ok := p.field(s)
	e.question = matchTerms
	if len(s.amounts) == 1 && !describes.MatchString(e.meaning) {
		// "Memory" is matched with "16 GB" without reading the page, unless all are in GB.
		e.question, e.kind = "Match each with its figure.", s.amounts[0].unit
		return e, ok && s.amounts[0].number.Start > len(e.term)
	}
	return e, ok && describes.MatchString(e.meaning) && !advice.MatchString(e.term) && !advising.MatchString(s.heading+" "+s.leadIn) && !pointer.MatchString(e.meaning)
}

// defined reads a definition. Those of a whole page are matched together.
func (p *page) defined(s sentence) (entry, bool) {
	d, ok := p.definition(s)
	_, listed := p.field(s)
	return entry{s.Span, d.term, d.meaning, set{question: matchTerms}}, ok && !listed
}

var predicated = regexp.MustCompile(`^(?:The |An? )?((?:[\pL\d][\pL\d.+&-]* ){1,5}?)((?:is|are|was|were|has|have|can|(?:offer|use|provide|feature|come|include|let|allow|give|work|support|combine)s?) .{25,})\.$`)

// introduced reads a sentence about a name, or about what its own heading names.
func (p *page) introduced(s sentence) (entry, bool) {
	m := predicated.FindStringSubmatch(s.text)
	if m == nil {
		return entry{}, false
	}
	term := strings.TrimSpace(m[1])
	heads := share(term, s.heading) == 1 && share(term, p.Title) < 1
	classed := isName(term) && p.names[strings.Fields(term)[0]] && singularNoun.MatchString(m[2][strings.Index(m[2], " ")+1:])
	return entry{s.Span, term, m[2], set{question: matchTerms, kind: fmt.Sprint(isName(term))}}, (heads || classed) && isTerm(term) &&
		!pointer.MatchString(s.text) && !opinion.MatchString(firstWords.FindString(m[2]))
}

// gapped reads a claim as a sentence with a gap, to be matched among others of its unit.
func (p *page) gapped(s sentence) (entry, bool) {
	s.heading = "" // the entries of one item come from several sections
	if !s.alone || !p.anchored(s) || tableCell.MatchString(s.text) {
		return entry{}, false
	}
	for _, a := range p.testable(s) {
		if (!a.loose || ceiling.MatchString(a.whole.Of(s.text))) && !article.MatchString(s.text[:a.number.Start]) {
			shown := document.Span{Start: a.number.Start, End: a.whole.End}
			return entry{s.Span, shown.Of(s.text), blank(s.text, shown), set{question: matchGaps, kind: a.unit}}, true
		}
	}
	return entry{}, false
}
