package evidence

import (
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/protege-qg/protege/internal/prose"
	"github.com/protege-qg/protege/internal/words"
)

// These bound the pull of a generator whose scale is not ours.
const (
	lowestLogProb = -1.5
	surest        = 4 // the logit of a confidence
)

var (
	compares   = regexp.MustCompile(`(?i)\b(differ\w*|compare\w*|than|vs|better)\b`)
	pointsAway = regexp.MustCompile(`(?i)\b(above|below|following|these (tips|steps)|several|various|numerous|varies|vary|depends)\b`)
)

// Kind names the most that p's generator told of it. Each kind has weights of its own.
func Kind(p Pair) string {
	switch {
	case p.LogProb == 0:
		return "text"
	case p.Confidence == 0:
		return "log-probability"
	}
	return "confidence"
}

// Features returns, by name, the few signs of a good or bad pair that were found to add to
// the model's logit.
func Features(p Pair) map[string]float64 {
	asked, title := words.Content(p.Question), words.Content(p.Title)
	features := map[string]float64{
		"log-probability": max(min(p.LogProb, 0), lowestLogProb),
		"confidence":      max(min(math.Log(p.Confidence/(1-p.Confidence)), surest), -surest),
		"quote length":    math.Log1p(float64(min(len(words.Split(p.Answer)), 80))) - math.Log1p(25),
	}
	for name, holds := range map[string]bool{
		"bias":              true,
		"repeats a word":    len(prose.SetOf(strings.Join(asked, " "))) < len(asked),
		"only the title":    !slices.ContainsFunc(asked, func(stem string) bool { return !slices.Contains(title, stem) }),
		"compares":          compares.MatchString(p.Question),
		"quote points away": pointsAway.MatchString(p.Answer),
	} {
		if features[name] = 0; holds {
			features[name] = 1
		}
	}
	return features
}
