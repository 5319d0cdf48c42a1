package document

import (
	"regexp"
	"strings"

	"github.com/protege-qg/protege/internal/prose"
)

var (
	questionMark = regexp.MustCompile(`^(Q|Question) ?\d*[:.)]\s+`)
	afterQ       = regexp.MustCompile(`^A\d*[.)]\s+`) // elsewhere, an initial

	interrogative = regexp.MustCompile(`(?i)(^|[.,:;!?–—-] )(\w+ )?(what|which|who|whom|whose|when|where|why|how)\b.* ` +
		`|(^|[.,:;!?–—-] )(am|is|are|was|were|do|does|did|can|could|will|would|should|must|may|has|have)(n['’]t)? \S+ `)
	// An answer that is only a link, which text has lost.
	pointer = regexp.MustCompile(`^(Please )?(?i:see|refer to|review|check out|read) (the|our|this) [^.]*\.?$`)
	// These are put to the reader, or mean nothing away from their page.
	rhetorical = regexp.MustCompile(`(?i)^(was this|did (you|this)|(do you )?have (\w+ )?questions|(are|do|would) you (ready|want|like|looking)` +
		`|what( do you think|['’]s next| next| now| else)|how (can we|did we|are we))`)
)

// question returns the question that a heading asks, without its numbering.
func question(heading string) (string, bool) {
	q := prose.Unmarked(heading[len(questionMark.FindString(heading)):])
	return q, strings.HasSuffix(q, "?") && interrogative.MatchString(q) && !rhetorical.MatchString(q)
}

// Asked returns the question that the page itself asks in the heading over p, and the
// span of p.Text that answers it. It holds only for the first passage under the heading,
// and not for a call to action such as "Ready to start?" or for steps that are cut short.
func (p Passage) Asked() (q string, answer Span, ok bool) {
	q, ok = question(p.Heading)
	if !ok || !p.First || p.Cut {
		return "", Span{}, false
	}
	answer.Start = len(prose.AnswerMark(p.Text))
	if questionMark.MatchString(p.Heading) {
		answer.Start += len(afterQ.FindString(p.Text))
	}
	for _, s := range Sentences(p.Text) {
		if !prose.LeadIn(s.Of(p.Text)) {
			answer.End = s.End
		} else if dangles(p.Text[s.End:]) {
			break
		}
	}
	if answer.Empty() || pointer.MatchString(answer.Of(p.Text)) {
		return "", Span{}, false
	}
	return q, answer, true
}

// dangles reports, given the text after a lead-in, whether what it announced is
// missing, as code and pictures are.
func dangles(rest string) bool {
	next := strings.TrimLeft(rest, " \t\r\n")
	return next == "" || strings.Count(rest[:len(rest)-len(next)], "\n") > 1 && !prose.Item(next)
}
