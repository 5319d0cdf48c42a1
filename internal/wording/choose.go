package wording

import (
	"strings"

	"github.com/protege-qg/protege/internal/prose"
	"github.com/protege-qg/protege/internal/words"
)

// choose returns the indexes of up to k questions with a high Diverse@k (Guo et al., 2024). The
// first is questions[0]. It then adds, one at a time, the one with the highest
//
//	mean over those chosen of the Jaccard distance of their words + merit
//
// Ties go to the earlier. Merit may be nil. A question with the very words of a chosen one is left out.
func choose(questions []string, merit []float64, k int) []int {
	if len(questions) == 0 || k < 1 {
		return nil
	}
	sets := make([]prose.Set, len(questions))
	for i, question := range questions {
		sets[i] = wordSet(question)
	}
	chosen, apart, spent := []int{0}, make([]float64, len(questions)), make([]bool, len(questions))
	for len(chosen) < k {
		best, most := -1, 0.0
		for i := range questions {
			d := distance(sets[i], sets[chosen[len(chosen)-1]])
			apart[i], spent[i] = apart[i]+d, spent[i] || d == 0
			gain := apart[i] / float64(len(chosen))
			if merit != nil {
				gain += merit[i]
			}
			if !spent[i] && (best < 0 || gain > most) {
				best, most = i, gain
			}
		}
		if best < 0 {
			break
		}
		chosen = append(chosen, best)
	}
	return chosen
}

var contractions = strings.NewReplacer("'s ", " is ", "’s ", " is ", "'re ", " are ", "’re ", " are ")

// Same reports whether two questions are one wording, as "What's this" and "what is this?" are.
func Same(a, b string) bool {
	spelledOut := func(text string) string { return contractions.Replace(strings.ToLower(strings.TrimRight(text, "? "))) }
	return spelledOut(a) == spelledOut(b)
}

func wordSet(text string) prose.Set {
	set := prose.Set{}
	for _, w := range words.Split(strings.ToLower(text)) {
		set[w.Text] = true
	}
	return set
}

func distance(a, b prose.Set) float64 {
	both := 0
	for word := range a {
		if b[word] {
			both++
		}
	}
	return float64(len(a)+len(b)-2*both) / float64(max(1, len(a)+len(b)-both))
}
