package wording

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/protege-qg/protege/internal/prose"
	"github.com/protege-qg/protege/internal/repeat"
	"github.com/protege-qg/protege/internal/words"
)

// Keeps reports whether a wording has what embeddings are blind to: its question's names and
// numbers, its negation, its directions, and the sort of answer that it wants.
func Keeps(question, wording string) bool {
	q, w := words.Split(question), words.Split(wording)
	return keepsNames(q, w) && negated(q) == negated(w) && keepsPoles(q, w) && keepsRoles(q, w) && keepsOwner(q, w) &&
		wantsTheSame(question, wording) && !statesFirst(question, wording)
}

func keysOf(all []words.Word) prose.Set {
	keys := prose.Set{}
	for _, w := range all {
		keys[repeat.Key(w.Text)] = true
	}
	return keys
}

func keepsNames(question, wording []words.Word) bool {
	kept, titled := keysOf(wording), repeat.TitleCase(question)
	for i, w := range question {
		proper := !titled && (i > 0 && prose.Capitalized(w.Text) || strings.ContainsFunc(w.Text[1:], unicode.IsUpper)) && !words.Stop(w.Text) && w.Text != "OK"
		if key := repeat.Key(w.Text); (proper || strings.ContainsFunc(key, unicode.IsDigit)) && !kept[key] {
			return false
		}
	}
	return true
}

// keepsOwner refuses "my return policy" for "your return policy".
func keepsOwner(question, wording []words.Word) bool {
	q, w := keysOf(question), keysOf(wording)
	swapped := func(from, to string) bool { return q[from] && !w[from] && w[to] && !q[to] }
	return !swapped("your", "my") && !swapped("my", "your")
}

// statesFirst reports whether a wording asserts what was only asked: "My PIN is reset, so how?"
func statesFirst(question, wording string) bool {
	return strings.Contains(wording, ", so ") && !strings.Contains(question, ", so ")
}

func negated(all []words.Word) (odd bool) {
	for _, w := range all {
		odd = odd != repeat.Negation(strings.ToLower(w.Text))
	}
	return odd
}

// poles are opposites, each with the words that may stand for it. Embeddings put opposites close.
var poles = [][2]prose.Set{
	pole("before prior ahead", "after once following"),
	pole("over above", "under below"),
	pole("maximum max most highest largest biggest longest", "minimum min least lowest smallest shortest fewest"),
	pole("enable activate", "off disable deactivate"),
	pole("increase raise higher more", "decrease reduce lower less fewer"),
	pole("add install", "remove delete uninstall"),
	pole("buy purchase", "sell"),
	pole("start begin open", "stop end close expire finish"),
	pole("upload import upgrade", "download export downgrade"),
	pole("advantage benefit pros", "disadvantage drawback downside cons"),
	pole("indoor indoors inside", "outdoor outdoors outside"),
}

func pole(one, other string) [2]prose.Set {
	return [2]prose.Set{keysOf(words.Split(one)), keysOf(words.Split(other))}
}

// keepsPoles reports whether the wording stays on the question's side of every pair of opposites.
func keepsPoles(question, wording []words.Word) bool {
	has := func(all []words.Word, side prose.Set) bool {
		return slices.ContainsFunc(all, func(w words.Word) bool { return side[repeat.Key(w.Text)] })
	}
	for _, sides := range poles {
		for i, side := range sides {
			if other := sides[1-i]; has(question, side) && (!has(wording, side) || has(wording, other) && !has(question, other)) {
				return false
			}
		}
	}
	return true
}

// keepsRoles reports whether nothing has changed sides, as in "from Pro to Basic".
func keepsRoles(question, wording []words.Word) bool {
	q, w := roles(question), roles(wording)
	for key, role := range q {
		if w[key] != "" && w[key] != role || role == "than" && w[key] == "" && slices.ContainsFunc(wording, func(w words.Word) bool { return w.Text == "than" }) {
			return false
		}
	}
	return true
}

var roleOf = map[string]string{"from": "from", "to": "to", "into": "to", "than": "than"}

func roles(all []words.Word) map[string]string {
	found, role := map[string]string{}, ""
	for _, w := range all {
		if next := roleOf[strings.ToLower(w.Text)]; next != "" {
			role = next
		} else if !words.Stop(w.Text) && role != "" {
			found[repeat.Key(w.Text)], role = role, ""
		}
	}
	return found
}

// A want is a sort of answer: how a question asks for it outright, and how one with "what" may.
type want struct{ outright, cue *regexp.Regexp }

func wantOf(outright, cue string) want {
	return want{regexp.MustCompile(`(?i)` + outright), regexp.MustCompile(`(?i)\b(` + cue + `)`)}
}

const clauseStart = `(?:^|[,;:] +)(?:(?:and|so|but|for|in|on|at|by|to|from|with|about|roughly|up to) )?`

var wants = []want{
	wantOf(clauseStart+`(why|how come)\b`, `reason|cause|causing|point of|makes?\b|keep|purpose|behind`),
	wantOf(`\bhow (long|soon|quickly|fast)\b|\bhow much time\b`, `time|duration|length|life|speed|period`),
	wantOf(`\bhow (often|frequently)\b`, `interval|frequency|schedule`),
	wantOf(`\bhow (much|many)\b`, `cost|price|pay|charge|fee|number|amount|quantity|capacity|weigh|limit|count|rate`),
	wantOf(clauseStart+`when (is|are|was|were|do|does|did|can|could|will|would|should|must|ought|am)\b`, `time|date|day|point|case|situation|year|stage`),
	wantOf(`\bhow (am|is|are|was|were|do|does|did|can|could|will|would|should|to)\b|\bhow\?|\b(what|the) (right )?(ways?|means)\b|\bwhat (do|can|should) (i|we|you) do\b`, `method|process|procedure|step`),
	wantOf(clauseStart+`where\b|\bwhere\?`, `place|location|address`),
	wantOf(clauseStart+`who\b|\bwhom\?`, `people|person|company`),
}

var (
	open    = regexp.MustCompile(`(?i)` + clauseStart + `(what|which|how|why|where|who|when \w+ (i|we|you))\b|\b(what|how|where|why)( \w+)?\?$`)
	yesOrNo = regexp.MustCompile(`(?i)` + clauseStart + `(am|is|are|was|were|do|does|did|can|could|will|would|should|may|must|ought|has|have)(n?['’]t)?\b`)
)

// wantsTheSame reports whether two questions ask for one sort of answer.
func wantsTheSame(question, wording string) bool {
	closed := func(text string) bool {
		return yesOrNo.MatchString(text) && !open.MatchString(text) && !slices.ContainsFunc(wants, func(w want) bool { return w.outright.MatchString(text) })
	}
	if closed(question) != closed(wording) {
		return false
	}
	return !slices.ContainsFunc(wants, func(w want) bool {
		a, b := w.outright.MatchString(question), w.outright.MatchString(wording)
		return a && !b && !w.cue.MatchString(wording) || b && !a && !w.cue.MatchString(question)
	})
}
