package evidence

import (
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/protege-qg/protege/internal/bert"
	"github.com/protege-qg/protege/internal/prose"
	"github.com/protege-qg/protege/internal/words"
)

func pattern(expr string) func(string) bool { return regexp.MustCompile(`(?i)` + expr).MatchString }

var (
	yesOrNo     = pattern(`^(is|are|do|does|did|can|could|should|will|would|was|were|has|have)\b`)
	wantsFigure = pattern(`^(when (was|did|will)|what (year|percentage|size)|how (much|many|long|often|old|big|far|fast|heavy))\b`)
	wantsPrice  = pattern(`^how much\b.*\b(cost|costs|charge|pay)\b|^what\b.*\bprice\b`)
	wantsCause  = pattern(`^why\b`)
	wantsMethod = pattern(`^how (do|can|should) (i|you|we)\b`)
	wantsList   = pattern(`^(what|which) (are|(\w+ ){0,2}\w+s (are|do|does|can|should))\b`)
	wantsGist   = pattern(`^(what|who)( is|['’]s| are) (an? |the )?[^ ]+( [^ ]+){0,2}\?|^what does .* do\?|^how does .* work\?`)
	wantsView   = pattern(`\b(say|says|think|thinks|said)\b`)
	compares    = pattern(`\b(differen\w+|differ|compare\w*|than|vs|better)\b`)
	superlative = pattern(`\b(best|most|top)\b`)

	hasFigure  = pattern(`\b(\d|(one|two|three|four|five|six|seven|eight|nine|ten|twelve|half|free|daily|weekly|monthly)\b)`)
	hasPrice   = pattern(`[$€£¥₹]|\b(dollars?|euros?|pounds?|cents?|usd|free)\b`)
	pointsAway = pattern(`\b(above|below|following|these (tips|steps)|several|various|numerous|varies|vary|depends)\b`)
	hasCause   = pattern(`\b(because|since|due to|so|reason|thanks to|helps?|allows?|makes?|making|means)\b`)
	defines    = pattern(`^([^ ]+ ){1,7}(is|are|refers to|means) (an?|the|when|to)\b|^[^.:]{2,40}: `)
	leans      = pattern(`^\W*(this|that|these|those|it|they|he|she|but|and|so|also|however|another|for (example|instance))\b`)
	personal   = pattern(`\b(i|my|me)\b`)
	reported   = pattern(`\b(says|said|told)\b`)
)

// Features returns cheap signs of a good or bad pair, by name. Each is near [0, 1] or its negative.
func Features(t *bert.Tokenizer, p Pair) map[string]float64 {
	q, a := p.Question, p.Answer
	asked, said := words.Content(q), words.Content(a)
	topic, heading, passage := words.Content(p.Title+" "+p.Heading), words.Content(p.Heading), words.Content(p.Passage)
	length, quoteLength := float64(len(words.Split(q))), float64(len(words.Split(a)))
	f := map[string]float64{
		"log-probability":  max(min(p.LogProb, 0), -1.5),
		"question length":  math.Log1p(length) - 2.3,
		"quote length":     math.Log1p(min(quoteLength, 80)) - 3.2,
		"words in quote":   share(asked, said),
		"words in topic":   share(asked, topic),
		"heading in words": share(heading, asked),
		"words borrowed":   share(asked, slices.Concat(said, topic, passage)) - share(asked, slices.Concat(said, topic)),
		"words new":        1 - share(asked, slices.Concat(said, topic, passage)),
		"quote in words":   share(said, asked),
	}
	for name, holds := range map[string]bool{
		"repeats a word":     len(prose.SetOf(strings.Join(asked, " "))) < len(asked),
		"no log-probability": p.LogProb == 0,
		"page asks":          p.LogProb == 0 && strings.Contains(p.Heading, strings.TrimSuffix(q, "?")),
		"coins a word":       coins(t, q, slices.Concat(said, topic, passage)),
		"other subject":      namesMore(q, said) && namesMore(opening(a), slices.Concat(asked, heading)),
		"only the topic":     share(asked, words.Content(p.Title)) == 1,
		"price missing":      wantsPrice(q) && !hasPrice(a),
		"quote points away":  pointsAway(a),
		"yes or no":          yesOrNo(q),
		"figure given":       wantsFigure(q) && hasFigure(a),
		"figure missing":     wantsFigure(q) && !hasFigure(a),
		"cause given":        wantsCause(q) && hasCause(a),
		"cause missing":      wantsCause(q) && !hasCause(a),
		"method":             wantsMethod(q),
		"list given":         wantsList(q) && strings.Count(a, ",")+strings.Count(a, "\n") > 1,
		"list missing":       wantsList(q) && strings.Count(a, ",")+strings.Count(a, "\n") <= 1,
		"gist given":         wantsGist(q) && defines(a),
		"gist missing":       wantsGist(q) && !defines(a),
		"asks a view":        wantsView(q),
		"compares":           compares(q),
		"superlative":        superlative(q),
		"quote leans":        leans(a),
		"quote is personal":  personal(a),
		"quote is reported":  reported(a),
		"quote asks":         strings.Contains(a, "?"),
		"quote exclaims":     strings.HasSuffix(a, "!"),
		"quote unfinished":   !prose.Finished(a) && !strings.Contains(a, "\n"),
		"quote has a figure": hasFigure(a),
		"quote opens":        strings.HasPrefix(p.Passage, a),
	} {
		if f[name] = 0; holds {
			f[name] = 1
		}
	}
	return f
}

// share returns how much of stems is among others, or 0 if there are none.
func share(stems, others []string) float64 {
	n := 0
	for _, stem := range stems {
		if slices.Contains(others, stem) {
			n++
		}
	}
	return float64(n) / float64(max(1, len(stems)))
}

// coins reports whether question has a word that is neither known nor in BERT's vocabulary, such as "disperated".
func coins(t *bert.Tokenizer, question string, known []string) bool {
	return slices.ContainsFunc(words.Split(question), func(w words.Word) bool {
		return !words.Stop(w.Text) && !strings.ContainsAny(w.Text, "-'’") && !slices.Contains(known, words.Stem(w.Text)) &&
			len(t.Split(strings.TrimSuffix(w.Text, "s"))) > 1 && len(t.Split(w.Text)) > 1
	})
}

// namesMore reports whether text, after its first word, has a name that is not among known.
func namesMore(text string, known []string) bool {
	return slices.ContainsFunc(words.Split(text), func(w words.Word) bool {
		return w.Start > 0 && prose.Capitalized(w.Text) && !words.Stop(w.Text) && !slices.Contains(known, words.Stem(w.Text))
	})
}

// opening returns the first few words of a quote, where its subject usually is.
func opening(quote string) string {
	fields := strings.Fields(quote)
	return strings.Join(fields[:min(5, len(fields))], " ")
}
