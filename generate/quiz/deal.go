package quiz

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/protege-qg/protege/internal/prose"
	"github.com/protege-qg/protege/internal/quizdraft"
)

// A dealing starts on the items of one type, and returns what settles the parts of each
// that are left to the seed.
type dealing func(rng *rand.Rand) func(*Item, quizdraft.Draft)

func asDrafted(*rand.Rand) func(*Item, quizdraft.Draft) { return func(*Item, quizdraft.Draft) {} }

// dealOptions makes the key as often the smallest or the largest as in between, where the
// numbers allow, and puts it as often in one place as in another.
func dealOptions(rng *rand.Rand) func(*Item, quizdraft.Draft) {
	const wrong = quizdraft.WrongOptions
	rank, place := dealer(rng, wrong+1), dealer(rng, wrong+1)
	return func(item *Item, d quizdraft.Draft) {
		below := max(min(rank(), len(d.Lower)), wrong-len(d.Higher))
		item.Options = slices.Insert(shuffled(rng, slices.Concat(d.Lower[:below], d.Higher[:wrong-below])), place(), d.Key)
	}
}

// dealTruth makes half of the statements false. Since both halves come from one pool, their looks tell nothing.
func dealTruth(rng *rand.Rand) func(*Item, quizdraft.Draft) {
	truth := dealer(rng, 2)
	return func(item *Item, d quizdraft.Draft) {
		if item.Key = "true"; truth() != 0 {
			item.Question, item.Key = d.Key, "false"
		}
	}
}

func dealMatches(rng *rand.Rand) func(*Item, quizdraft.Draft) {
	return func(item *Item, d quizdraft.Draft) {
		item.Matches, item.Options = rng.Perm(len(d.Terms)), make([]string, len(d.Terms))
		var keys []string
		for i, place := range item.Matches {
			item.Terms, item.Options[place] = append(item.Terms, prose.Squeeze(d.Terms[i])), d.Meanings[i]
			keys = append(keys, fmt.Sprintf("%d-%s", i+1, letter(place)))
		}
		item.Key = strings.Join(keys, ", ")
	}
}

func shuffled[T any](rng *rand.Rand, values []T) []T {
	values = slices.Clone(values)
	rng.Shuffle(len(values), func(i, j int) { values[i], values[j] = values[j], values[i] })
	return values
}

// dealer returns a function that deals 0 to n-1 in random order, over and over,
// so that no number is ever more than one ahead of another.
func dealer(rng *rand.Rand, n int) func() int {
	var deck []int
	return func() int {
		if len(deck) == 0 {
			deck = rng.Perm(n)
		}
		card := deck[0]
		deck = deck[1:]
		return card
	}
}
