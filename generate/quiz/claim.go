package quiz

import (
	"regexp"
	"slices"
	"strings"

	"github.com/protege-qg/protege/internal/prose"
	"github.com/protege-qg/protege/internal/words"
)

const (
	fewestWords = 5
	mostWords   = 30
	mostNumbers = 3
	recent      = 2010 // a later year mostly dates a statistic
	mostRepeats = 5    // keeps a figure that a page gives over and over from filling its quiz
)

// A fact is an amount in a sentence.
type fact struct {
	sentence
	amount
}

// claims returns the sentences that stand alone, led by those that the best pairs quote.
func (p *page) claims() []sentence {
	var all []sentence
	for _, pair := range p.pairs {
		all = append(all, p.quoted(pair)...)
	}
	all = append(all, p.sentences...)
	return slices.DeleteFunc(best(all, len(all), func(s sentence) string { return s.text }), func(s sentence) bool { return !s.alone })
}

var (
	// These point at something outside the sentence.
	pointer = regexp.MustCompile(`(?i)^(it|its|they|their|he|she|his|her|this|that|these|those|both|each|such|here|there|then|and|but|or|so|also|yet|plus|still` +
		`|however|instead|otherwise|therefore|thus|next|finally|now|again|another|others?|meanwhile|similarly|likewise|additionally|alternatively|further(more)?|moreover|yes|no` +
		`|first|second|third|lastly|later|after(wards?| that)|in (addition|contrast|total|fact|all)|(by|for) (comparison|contrast)|as a result|on the other hand|of (which|them))\b` +
		`|^(\S+ ){0,4}(it|they|them|its|their)\b|, (that|it|they)\b|^[("“]|^(\w+ )?[\d.]+(%| percent) [^o]|^since then|^(\S+ ){0,2}\S+: ` +
		`|\b(for another|the company|this|these|those|above|below|following|the (former|latter|same|other|rest)|as well\.|too\.|he|she|his|her|him|here|do so|did (so|that)|also|then|again)\b`)
	// These tell of one person, one survey or one made-up case, which nobody need remember.
	incidental = regexp.MustCompile(`\b(I|[Mm]y|me|[Ww]e|us)\b|(?i:\b(for (example|instance)|e\.g|let['’]s|suppose|imagine|say|said|says|told|(last|next) (year|month|week)|ago` +
		`|in comparison|stud(y|ies)|our|respondents|participants|surveyed|would|at the time)\b)|\(\d+\)\.$|https?:|[{}<>=|_\\\[*]`)
	// These open an invitation or a slogan, and no statement.
	invitation = regexp.MustCompile(`^(See|Download|Expect|Check|Get|Up to|Summary|Read|Learn|Enjoy|Join|Save|Shop|Discover|Explore|Try|Sign|Buy|Find|Repeat)\b`)
	// A label, or a second statement, hangs on one of these.
	joint = regexp.MustCompile(`[;•…]|: | [–—-] |—|\. ?\.`)
	// A line with none of these is a caption or a feature, and no sentence.
	finite = regexp.MustCompile(`\b(is|are|was|were|has|have|had|can|cannot|will|must|should|may|do|does|did|won['’]t|you|` +
		`(cost|take|last|weigh|need|require|offer|use|include|come|charge|provide|support|hold|run|start|allow|contain|measure|give|get|make|cover|deliver|pay|reach)s?)\b` +
		`|^(\S+ ){1,5}(\p{Ll}+ed|became|began|won|took|made|grew|rose|fell) (an?|the|in|to|by|from|on|\d)|^(\S+ ){0,4}\p{Lu}\S* \p{Ll}+s (an?|the|up|\d)`)
	instruction = regexp.MustCompile(`^([^,]+, )?(?i:bake|boil|simmer|cook|preheat|let|leave|allow|wait|soak|water|plant|space|store|keep|hold|press|set|aim|use|apply|replace|place|position)\b`)
	definite    = regexp.MustCompile(`(?:^|, )(?:[Tt]he|Each|All) ((?:[\p{Ll}\d-]+ ){1,3})`)
)

// standsAlone reports whether s is a plain statement that can be understood from its topic alone.
func (p *page) standsAlone(s sentence) bool {
	if n := len(strings.Fields(s.text)); n < fewestWords || n > mostWords || prose.Lower(s.text) || !strings.HasSuffix(s.text, ".") ||
		len(number.FindAllString(s.text, -1)) > mostNumbers || !balanced(s.text) || denial.MatchString(s.leadIn) {
		return false
	}
	for _, flaw := range []*regexp.Regexp{invitation, joint, pointer, incidental} {
		if flaw.MatchString(s.text) {
			return false
		}
	}
	return (finite.MatchString(s.text) || instruction.MatchString(s.text)) && p.anchored(s)
}

// anchored reports whether s says what it is about: it has a name or a word of its topic.
// A subject such as "the app" must itself be in the topic.
func (p *page) anchored(s sentence) bool {
	topic := p.topic(s.heading)
	named := slices.ContainsFunc(words.Split(s.text), func(w words.Word) bool { return p.names[w.Text] && !words.Stop(w.Text) })
	if m := definite.FindStringSubmatch(s.text); m != nil && !named {
		return share(m[1], topic) > 0
	}
	return named || share(s.text, topic) > 0
}

// testable returns the amounts of s that can be hidden or changed with nothing to give them away.
func (p *page) testable(s sentence) []amount {
	row := 0 // where the label of a table's row ends: its amounts only name the row
	if m := tableCell.FindStringSubmatchIndex(s.text); m != nil {
		row = m[3]
	}
	return slices.DeleteFunc(slices.Clone(s.amounts), func(a amount) bool {
		before := s.text[:a.number.Start]
		rest := before + " " + s.text[a.number.End:] + " " + p.topic(s.heading)
		return a.tied || row > 0 && a.number.Start <= row || len(p.stating[a.id()]) > mostRepeats || a.value == 0 || a.value == 1 ||
			a.finicky() || slices.Contains(number.FindAllString(rest, -1), a.digits) ||
			condition.MatchString(before) || a.identifies(s.text)
	})
}

var (
	number = regexp.MustCompile(`\b\d+([.,]\d+)*`)
	// An amount in "If you have 3 cats" is supposed, not stated.
	condition = regexp.MustCompile(`(?i)\b(if|whether|such as|like|even|when|than (an?|the))\b[^,]*$`)
	pointedAt = regexp.MustCompile(`(?i)\b(the|your|all|first|last|past|next|top|out of) $|^(an?|for an?|with an?|with|on an?|at|in|by|as of|after|for) (\w+ )?$`)
	vague     = prose.SetOf("other way thing reason tip step option type kind factor point part area example categorie question method decade review star time")
	event     = regexp.MustCompile(`\b(founded|established|launched|released|introduced|invented|built|opened|published|created|signed|began|started|became|won|passed|discovered|completed)\b`)
)

// finicky reports whether an amount has more digits than anyone would remember.
func (a amount) finicky() bool {
	digits := len(strings.Trim(strings.NewReplacer(",", "", ".", "").Replace(a.digits), "0"))
	return !a.spelled() && (digits > 6 || digits > 4 && a.measure != money)
}

// identifies reports whether an amount only tells which thing or time is meant, as in
// "the 16-inch Kelo" and "In 2022, sales rose", or counts the page's own points.
func (a amount) identifies(text string) bool {
	if a.measure == year {
		return a.value >= recent && !event.MatchString(text)
	}
	return vague[a.unit] || a.unit == "°" || a.id() == "100 %" || strings.HasPrefix(text[a.whole.End:], "-") || pointedAt.MatchString(text[:a.whole.Start]) ||
		strings.Contains(a.whole.Of(text), "-") && prose.Capitalized(strings.TrimSpace(text[a.whole.End:]))
}

func balanced(text string) bool {
	count := func(mark string) int { return strings.Count(text, mark) }
	return count("(") == count(")") && count("“") == count("”") && count(`"`)%2 == 0
}
