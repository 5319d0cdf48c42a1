package prompts

import (
	"cmp"
	"context"
	"regexp"
	"strings"

	"github.com/protege-qg/protege/document"
	"github.com/protege-qg/protege/internal/prose"
	"github.com/protege-qg/protege/internal/words"
)

// Answers returns the rule-based prompter, "answers". It proposes the spans that answer on
// their own: a sentence with those that complete it, a lead-in with its list, numbered
// steps together, and the items of a list that are statements. It passes over questions,
// fragments, signposts such as "Read on", and anecdotes.
func Answers() Prompter {
	return Func(func(_ context.Context, passage document.Passage) ([]Prompt, error) {
		var prompts []Prompt
		seen := map[string]bool{}
		for _, a := range answersIn(passage) {
			if text := a.Of(passage.Text); a.worth && !seen[text] {
				seen[text] = true
				prompts = append(prompts, Prompt{Answer: a.Span, From: "answers"})
			}
		}
		return prompts, nil
	})
}

// Widen returns the shortest whole answer that holds span: its sentence with those that
// belong to it, or the list or steps that it opens or is part of. The result leaves out
// the bullet of a single item. A span that touches no sentence is returned as it is.
func Widen(passage document.Passage, span document.Span) document.Span {
	return widen(answersIn(passage), span)
}

func widen(answers []answer, span document.Span) document.Span {
	var wide document.Span
	for _, a := range answers {
		switch {
		case a.End <= span.Start || a.from >= span.End:
		case a.from <= span.Start && span.End <= a.End: // an item comes after its list, so the last is the shortest
			wide = a.Span
		case wide.Empty():
			wide = a.Span
		default:
			wide.End = max(wide.End, a.End)
		}
	}
	if wide.Empty() {
		return span
	}
	return wide
}

// An answer is a span that can be quoted alone.
type answer struct {
	document.Span
	from  int  // where it starts with its bullet
	worth bool // asking about
}

// answersIn covers the passage with answers, in order. A list comes before its items.
func answersIn(p document.Passage) []answer {
	var answers []answer
	sentences := sentencesOf(p)
	for rest := sentences; len(rest) > 0; {
		if l, ok := listAt(rest); ok {
			answers = append(answers, l.answers(p, p.Cut && len(l.all) == len(rest))...)
			rest = rest[len(l.all):]
			continue
		}
		n := thoughtAt(rest)
		answers = append(answers, newAnswer(p.Text, rest[:n]))
		rest = rest[n:]
	}
	// "250 g" says enough when it is all that stands under "Weight".
	if len(sentences) == 1 && p.First && !strings.ContainsAny(p.Text, ":?") && !signpost.MatchString(p.Text) {
		answers[0].worth = answers[0].worth || p.Heading != "" && hasNumber(p.Text) || length(p.Text) >= 3
	}
	// So does the price that opens a plan's card.
	if len(sentences) > 0 && p.First && p.Heading != "" && price.MatchString(sentences[0].text) {
		answers[0].worth = true
	}
	return answers
}

var price = regexp.MustCompile(`^(From )?[$€£]\d[^:]*$`)

func newAnswer(text string, sentences []sentence) answer {
	span := cover(sentences)
	a := answer{Span: span, from: span.Start}
	a.Start += len(sentences[0].text) - len(prose.Unmarked(sentences[0].text))
	if prose.LeadIn(a.Of(text)) { // what it announces was code or a picture
		return a
	}
	for _, s := range sentences {
		a.worth = a.worth || informative(prose.Unmarked(s.text))
	}
	a.worth = a.worth || len(sentences) > 1 && length(a.Of(text)) >= 8 && !signpost.MatchString(a.Of(text)) && !anecdote.MatchString(a.Of(text))
	return a
}

var (
	// An item under these says the opposite, or too much, when quoted alone.
	limiting    = regexp.MustCompile(`(?i)\b(not|no|never|cannot|avoid|except|exclu\w+|unless|only|if|void\w*|prohibited|myths?|mistakes)\b|n['’]ts?\b`)
	procedure   = regexp.MustCompile(`(?i)\b(steps|instructions|directions|procedure)\b|^how to`)
	firstNumber = regexp.MustCompile(`\b[01aAi]\b`)
	field       = regexp.MustCompile(`^[^.:?]{1,50}(:| [–—-]) +\S`) // "Weight: 250 g"
)

// answers returns the whole list, and then those of its items that stand alone.
// Steps that are cut short would pass for the whole procedure, so each is an answer of its own.
func (l list) answers(p document.Passage, cut bool) []answer {
	if l.leadIn == "" && len(l.items) == 1 {
		return []answer{newAnswer(p.Text, l.all)}
	}
	introduction := cmp.Or(l.leadIn, p.Heading)
	number := prose.Number(l.items[0][0].text)
	resumed := number != "" && l.leadIn == "" && !firstNumber.MatchString(number) // it began in another passage
	resumed = resumed && (!p.First || l.all[0].Start > 0)                         // unless Word only counted on from the last section
	steps := (number != "" || procedure.MatchString(introduction)) && !resumed
	limited := limiting.MatchString(introduction)
	apart := (cut || resumed) && !limited

	var items []answer
	for _, item := range l.items {
		a := newAnswer(p.Text, item)
		a.worth = a.worth && len(l.items) > 1 && !limited && l.standsAlone(a.Of(p.Text), steps && !apart)
		if a.worth || apart {
			items = append(items, a)
		}
	}
	if apart {
		return items
	}
	span := cover(l.all)
	text := span.Of(p.Text)
	needed := l.leadIn != "" || steps || 2*len(items) <= len(l.items) && !resumed
	cutShort := prose.LeadIn(text) || len(l.items) == 1 && prose.Item(l.items[0][0].text) && length(text)-length(l.leadIn) < 5
	return append([]answer{{span, span.Start, needed && !cutShort && strings.Count(text, "?") < len(l.items)}}, items...)
}

func (l list) standsAlone(item string, step bool) bool {
	named, n := field.MatchString(item), length(item)
	if step { // or one of several numbered tips, which have a name and a paragraph each
		return named && n >= 20
	}
	return named || n >= 10 || l.leadIn == "" && (n >= 7 || hasNumber(item) && prose.Finished(item))
}

var (
	signpost = regexp.MustCompile(`(?i)^((so|now|first|next|but|and|please),? )?(let['’]s|let (us|me)|here(['’]s| is| are) (a|an|some|how|what|why|the|our|my|\d+)|below(,| is| are| you| we)|see|(explore|discover) (the|our|how|why|more|all)` +
		`|read (on|more|our|the|about)|learn (more|how|about)|check out (the|our|this|my|these)|find out|for more (info\w*|details|on|tips|about)|click here|keep reading|stay tuned|thank(s for| you)|imagine|subscribe (to our|now)|follow us|share this` +
		`|(photo|image|posted) by|(updated|published|posted) on)\b|^(image|photo|related|updated|published):` +
		`|` + prose.CaptionPattern +
		`|\b(in )?this (article|guide|post|blog|tutorial|section|chapter|page),? (we|you|i|will|explains|covers|describes|shows|provides|walks)\b` +
		`|\bwe(['’]ll| will) (\w+ )?(cover|explore|discuss|look|show|walk|explain|dive|break)\b|©|all rights reserved|affiliate (links?|commission)|in the comments|(pictured|shown) (above|below)|(image|picture|photo|video) (above|below)`)
	anecdote = regexp.MustCompile(`(^["“]?|\b[a-z]+,? |^(And|But|So|When|If|As),? )I(['’][a-z]| [a-z])|^["“]?My `)
)

// informative reports whether a sentence is likely to answer a reader's question.
// The rules were chosen on the model-labelled answers of webfaq-train.
func informative(text string) bool {
	n, number := length(text), hasNumber(text)
	switch {
	case strings.HasSuffix(prose.Unclosed(text), "?"), signpost.MatchString(text), len(words.Content(text)) < 2:
		return false
	case anecdote.MatchString(text):
		return number && n >= 8
	case !prose.Finished(text):
		return n >= 8 || field.MatchString(text) || number && n >= 5
	case strings.HasSuffix(text, "!"):
		return number || n >= 10
	}
	return number || n >= 6 || !leans(text)
}
