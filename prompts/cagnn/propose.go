package cagnn

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/protege-qg/protege/document"
	"github.com/protege-qg/protege/internal/gnn"
	"github.com/protege-qg/protege/internal/prose"
	"github.com/protege-qg/protege/prompts"
)

// briefSentences is the length of a passage too short to judge by comparison,
// and of the longest answer that one phrase can stand for.
const briefSentences = 2

// The least chance of a good pair at which a span is worth the generator's time, chosen on
// the tuning sets. A plain fact needs less, since it would be missed more.
const (
	goodFloor = 0.35
	factFloor = 0.1
)

// A scored passage is what the network made of it.
type scored struct {
	document.Passage
	graph  *gnn.Graph
	scores gnn.Scores
}

// propose returns those of the network's choice that are likely to give a good pair,
// with the plain facts that it passed over and with every list made whole.
func (s scored) propose(ctx context.Context) ([]prompts.Prompt, error) {
	facts, err := s.plainFacts(ctx)
	if err != nil {
		return nil, err
	}
	if len(s.Sentences) <= briefSentences && len(facts) > 1 { // joined, they would get one question
		return s.mend(facts), nil
	}
	var proposed []prompts.Prompt
	for _, i := range s.graph.Choose(s.eligible(), gnn.Floor) {
		if s.scores.Good[i] >= goodFloor {
			proposed = append(proposed, s.prompt(i))
		}
	}
	for _, fact := range facts {
		if !slices.ContainsFunc(proposed, func(p prompts.Prompt) bool { return overlap(p.Answer, fact.Answer) }) {
			proposed = append(proposed, fact)
		}
	}
	return s.mend(proposed), nil
}

var (
	caption   = regexp.MustCompile(`(?i)` + prose.CaptionPattern)
	tableRows = regexp.MustCompile(`(?m)^For .+, .+\nFor .+, `) // as a document writes them out
)

// eligible returns the scores, with 0 for the runs that begin or end in a caption, that join
// the rows of a table, or that join steps where the procedure goes on in the next passage.
func (s scored) eligible() gnn.Scores {
	scores := gnn.Scores{Answers: slices.Clone(s.scores.Answers)}
	for i, a := range s.graph.Answers {
		first, last := s.graph.Sentences[a.Sentences.From].Span, s.graph.Sentences[a.Sentences.To-1].Span
		partial := s.Cut && s.cutsList(last) && prompts.Widen(s.Passage, last).Start > first.End
		if partial || tableRows.MatchString(a.Span.Of(s.Text)) || caption.MatchString(first.Of(s.Text)) || caption.MatchString(last.Of(s.Text)) {
			scores.Answers[i] = 0
		}
	}
	return scores
}

func (s scored) prompt(i int) prompts.Prompt {
	answer := s.graph.Answers[i]
	prompt := prompts.Prompt{Answer: answer.Span, Score: float64(s.scores.Answers[i]), From: "cagnn"}
	if text := answer.Span.Of(s.Text); !strings.Contains(text, "\n") {
		prompt.Answer.Start = answer.Span.End - len(prose.Unmarked(text)) // a lone item needs no bullet
	}
	prompt.Answer.Start += len(prose.AnswerMark(prompt.Answer.Of(s.Text)))
	best := s.scores.Best(answer.Words, 1)[0]
	short := s.graph.Phrase(best.Words)
	if best.Score >= gnn.PhraseFloor && answer.Sentences.Len() <= briefSentences && short.Start >= prompt.Answer.Start {
		prompt.Short = short
	}
	return prompt
}

var numberOrList = regexp.MustCompile(`\d|:\n+- `)

// plainFacts returns what a page's owner would miss: of the spans that the rules propose,
// those with a number or a list that have some hope, and all of a very short passage.
func (s scored) plainFacts(ctx context.Context) ([]prompts.Prompt, error) {
	ruled, err := prompts.Answers().Prompts(ctx, s.Passage)
	var facts []prompts.Prompt
	for _, r := range ruled {
		i := s.longestWithin(r.Answer)
		if i < 0 {
			continue
		}
		if len(s.Sentences) <= briefSentences || numberOrList.MatchString(r.Answer.Of(s.Text)) && s.scores.Good[i] >= factFloor {
			facts = append(facts, s.prompt(i))
		}
	}
	return facts, err
}

// longestWithin returns the longest candidate whose words lie in span, or -1.
func (s scored) longestWithin(span document.Span) int {
	longest, most := -1, 0
	for i, a := range s.graph.Answers {
		if s.graph.Words[a.Words.From].Span.Start >= span.Start && a.Span.End <= span.End && a.Words.Len() > most {
			longest, most = i, a.Words.Len()
		}
	}
	return longest
}

// mend widens the answers that cut into a list, and joins those that then overlap.
// It drops a lead-in that has nothing after it.
func (s scored) mend(proposed []prompts.Prompt) (mended []prompts.Prompt) {
	for i, p := range proposed {
		if !s.cutsList(p.Answer) {
			continue
		}
		wide := prompts.Widen(s.Passage, p.Answer)
		if wide.Start < p.Answer.Start || wide.End > p.Answer.End {
			proposed[i].Answer, proposed[i].Short = union(wide, p.Answer), document.Span{}
		}
	}
	slices.SortStableFunc(proposed, func(a, b prompts.Prompt) int { return a.Answer.Start - b.Answer.Start })
	for _, p := range proposed {
		if n := len(mended) - 1; n >= 0 && overlap(mended[n].Answer, p.Answer) {
			mended[n] = prompts.Prompt{Answer: union(mended[n].Answer, p.Answer), Score: max(mended[n].Score, p.Score), From: p.From}
		} else {
			mended = append(mended, p)
		}
	}
	return slices.DeleteFunc(mended, func(p prompts.Prompt) bool { return prose.LeadIn(p.Answer.Of(s.Text)) })
}

// cutsList reports whether span ends in a lead-in or on a line of a list.
func (s scored) cutsList(span document.Span) bool {
	line := s.Text[strings.LastIndexByte(s.Text[:span.End], '\n')+1 : span.End]
	return prose.LeadIn(line) || prose.Item(strings.TrimSpace(line))
}

func overlap(a, b document.Span) bool { return a.Start < b.End && b.Start < a.End }

func union(a, b document.Span) document.Span {
	return document.Span{Start: min(a.Start, b.Start), End: max(a.End, b.End)}
}
