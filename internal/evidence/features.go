package evidence

import (
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/protege-qg/protege/internal/prose"
	"github.com/protege-qg/protege/internal/words"
)

// lowestLogProb bounds the pull of a generator whose scale is not ours.
const lowestLogProb = -1.5

var (
	yesOrNo    = regexp.MustCompile(`(?i)^(is|are|do|does|did|can|could|should|will|would|was|were|has|have)\b`)
	compares   = regexp.MustCompile(`(?i)\b(differ\w*|compare\w*|than|vs|better)\b`)
	pointsAway = regexp.MustCompile(`(?i)\b(above|below|following|these (tips|steps)|several|various|numerous|varies|vary|depends)\b`)
)

// Features returns, by name, the few signs of a good or bad pair that were found to add to
// the model's logits.
func Features(p Pair) map[string]float64 {
	asked, title := words.Content(p.Question), words.Content(p.Title)
	features := map[string]float64{
		"log-probability": max(min(p.LogProb, 0), lowestLogProb),
		"quote length":    math.Log1p(float64(min(len(words.Split(p.Answer)), 80))) - math.Log1p(25),
	}
	for name, holds := range map[string]bool{
		"bias":               true,
		"no log-probability": p.LogProb == 0,
		"repeats a word":     len(prose.SetOf(strings.Join(asked, " "))) < len(asked),
		"only the title":     !slices.ContainsFunc(asked, func(stem string) bool { return !slices.Contains(title, stem) }),
		"yes or no":          yesOrNo.MatchString(p.Question),
		"compares":           compares.MatchString(p.Question),
		"quote points away":  pointsAway.MatchString(p.Answer),
	} {
		if features[name] = 0; holds {
			features[name] = 1
		}
	}
	return features
}
