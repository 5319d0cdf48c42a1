package quizdraft

import (
	"regexp"
	"slices"
	"strings"

	"github.com/protege-qg/protege/document"
	"github.com/protege-qg/protege/internal/prose"
	"github.com/protege-qg/protege/internal/words"
	"github.com/protege-qg/protege/kb"
)

var (
	asksWhyOrHow = regexp.MustCompile(`(?i)^(why|what (causes|makes|happens)|how (do|does|did|can|should|is|are|will|would|to))\b`)
	asksFact     = regexp.MustCompile(`(?i)^(who|when|where|which|how \w+|what (\w+ )+?(is|are|do|does|should|can))\b`)
	asksName     = regexp.MustCompile(`(?i)^(who|where|which|what)\b`)
)

// Explains reports whether a pair asks why or how.
func Explains(pair kb.Pair) bool { return asksWhyOrHow.MatchString(pair.Question) }

// AsksFact reports whether a pair asks for something that a few words can answer.
func AsksFact(pair kb.Pair) bool {
	return asksFact.MatchString(pair.Question) || asksMeaning.MatchString(pair.Question) && (pair.Short != nil || len(amountsIn(pair.Answer)) > 0)
}

// asked drafts a pair's question. The check learns from good pairs alone, so the pair's own
// score says how likely it is to be one.
func (p *Page) asked(rule string, pair kb.Pair, heading, key string) Draft {
	d := p.draft(rule, document.Span{Start: pair.Start, End: pair.End}, heading, pair.Question, key)
	d.hint, d.facts = perScore*(score(pair)-1), []string{d.Topic + d.Question, pair.Answer + key}
	d.Cues.text("question", d.Question)
	d.Cues.note("asks", firstWords(d.Question, 2))
	d.Cues = append(d.Cues, p.manner...)
	d.Cues.note("denies", denial.MatchString(d.Question), denial.MatchString(pair.Answer))
	d.Cues.overlap("question in quote", d.Question, pair.Answer)
	d.Cues.overlap("question in page", d.Question, pair.Answer+" "+d.Topic)
	d.Cues.overlap("quote in question", pair.Answer, d.Question+" "+d.Topic)
	d.Cues.level("sentences", float64(len(p.quoted(pair))), 2, 3, 4)
	d.Cues.note("list follows", prose.Item(strings.TrimSpace(p.Text[pair.End:min(len(p.Text), pair.End+20)])), prose.Item(pair.Answer))
	return d
}

// The words by which a question asks, which its answer need not repeat.
var asking = regexp.MustCompile(`(?i)^how \w+|\b(cost|take|last|need|get|weigh|use|price|percentage|time|size|happen|important|help)s?\b`)

// keepsTo reports whether most of the words of a pair's question are from text or its topic.
func (p *Page) keepsTo(pair kb.Pair, text string) bool {
	return share(asking.ReplaceAllString(pair.Question, ""), text+" "+p.topic(pair.Heading)) > 0.6
}

var (
	// A key that opens by pointing back, or that points further on, is no answer by itself.
	leans    = regexp.MustCompile(`^([^.,]*\b([Tt]h(is|ese|ose)|[Hh]e|[Ss]he)|That|Such|It|They|From there|For (example|instance))\b|\b(I|my|above|below|aforementioned)\b|:\s+(If|The|You)\b|\. See `)
	ownLabel = regexp.MustCompile(`^(\p{Lu}\S* )([\pL&-]+ ){0,3}\S+: (\p{Lu})|^\p{Lu}\S+: (\p{Lu})`)
)

const longestKey = 70 // words

// essay drafts a question whose key is its pair's whole answer, less a bullet and a label.
func (p *Page) essay(rule string, pair kb.Pair, heading string) (Draft, bool) {
	key := pair.Answer
	if !strings.Contains(key, "\n") && !strings.Contains(key, " 2. ") {
		key = ownLabel.ReplaceAllString(prose.Unmarked(key), "$3$4")
	}
	key = unlinked(key)
	d := p.asked(rule, pair, heading, key)
	d.read(key)
	d.Cues.text("answer", key)
	d.Cues.note("answers", firstWords(d.Question, 1), firstWords(key, 2))
	d.Cues.level("news", float64(len(stems(key)))*(1-share(key, d.Question+" "+d.Topic)), 2, 3, 5, 7, 10, 15, 25)
	d.Cues.overlap("answer in topic", key, d.Topic)
	d.Cues.overlap("heading in answer", heading, key)
	d.Cues.level("heading tells", (1-share(heading, d.Question))*share(heading, key), 0.1, 0.3, 0.5)
	d.Cues.level("lines", float64(strings.Count(key, "\n")), 1, 2, 4)
	return d, whole(key) && length(key) <= longestKey && !leans.MatchString(key) && p.keepsTo(pair, key)
}

// Explanations drafts the questions of why and how. The heading is shown only if it adds nothing to
// the question that is also in the answer.
func Explanations(p *Page, propose func(Draft)) {
	for _, pair := range p.pairs {
		if !Explains(pair) {
			continue
		}
		heading, asked := pair.Heading, stems(pair.Question+" "+p.Title)
		said := stems(pair.Answer)
		if slices.ContainsFunc(words.Content(heading), func(stem string) bool { return said[stem] && !asked[stem] }) {
			heading = ""
		}
		if d, ok := p.essay("explanation/"+strings.ToLower(pair.Question[:3]), pair, heading); ok {
			propose(d)
		}
	}
}
