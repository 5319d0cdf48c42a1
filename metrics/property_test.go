package metrics

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/kljensen/snowball/english"
)

// texts returns random texts from so few words that n-grams repeat. Some are long
// enough for shared to index them.
func texts(r *rand.Rand, n int) []string {
	words := strings.Fields("is it Is free freed K2 3.6 ? , чек")
	all := make([]string, n)
	for i := range all {
		for range r.IntN(1 << (1 + r.IntN(6))) {
			all[i] += words[r.IntN(len(words))] + " "
		}
	}
	return all
}

func TestSelfBLEUEqualsItsDefinition(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for range 500 {
		questions, want := texts(r, r.IntN(6)), 0.0
		for i, question := range questions {
			want += BLEU{}.Sentence(question, slices.Delete(slices.Clone(questions), i, i+1)...) / float64(len(questions))
		}
		if got := SelfBLEU(questions); !(math.Abs(got-want) < 1e-12) {
			t.Fatalf("SelfBLEU(%q) = %v, want %v", questions, got, want)
		}
	}
}

func TestInvariants(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 2))
	for range 500 {
		set := texts(r, 2)
		a, b, twice := set[0], set[1], slices.Repeat(set, 2)
		for name, holds := range map[string]bool{
			"repeating a set halves Dist-n":   Distinct(2, twice) == Distinct(2, set)/2,
			"repeating a set keeps Entropy-n": Entropy(2, twice) == Entropy(2, set),
			"order does not change Dist-n":    Distinct(2, []string{b, a}) == Distinct(2, set),
			"ROUGE-2 is symmetric":            ROUGEN(2, a, b).Precision == ROUGEN(2, b, a).Recall,
			"ROUGE-L is symmetric":            ROUGEL(a, b).Precision == ROUGEL(b, a).Recall,
			"ROUGE-L is at most ROUGE-1":      ROUGEL(a, b).Recall <= ROUGEN(1, a, b).Recall,
			"a copy has a BLEU of 1":          a == "" || BLEU{}.Sentence(a, b, a) == 1,
			"a copy has the best METEOR":      METEOR{}.Sentence(a, a) >= METEOR{}.Sentence(b, a),
		} {
			if !holds {
				t.Fatalf("%q, %q: not true that %s", a, b, name)
			}
		}
	}
}

func TestNoSharedStemIsOverlooked(t *testing.T) {
	byStem := map[string][]string{}
	const letters = "abdeilosty'’é1"
	for _, a := range letters {
		for _, b := range letters {
			for _, ending := range strings.Split(" s 's ed ing ies ied e y ie ly edly ingly", " ") {
				for _, word := range []string{string(a) + ending, string(a) + string(b) + ending} {
					stem := english.Stem(word, true)
					byStem[stem] = append(byStem[stem], word)
				}
			}
		}
	}
	for stem, words := range byStem {
		for _, a := range words {
			for _, b := range words {
				if !mayShareStem(a, b) {
					t.Fatalf("%q and %q share the stem %q", a, b, stem)
				}
			}
		}
	}
}

func FuzzScoresAreInRange(f *testing.F) {
	f.Add("It's 3.6, a..5 &amp; 2-3-\n", "'s ’ \xff İ 東京 's'")
	f.Fuzz(func(t *testing.T, a, b string) {
		set := Set{Questions: []string{a, b}, References: [][]string{{b}, {a, b}}}
		scores, err := All(Default(), TopK{K: 1}, Diverse{K: 2, Floor: 0.1}).Measure(t.Context(), set)
		if err != nil && len(a)+len(b) < 1<<16 {
			t.Fatal(err)
		}
		for _, s := range scores {
			if !(s.Value >= 0) || s.Value > 1 && !strings.HasPrefix(s.Name, "ent") {
				t.Errorf("%+v", s)
			}
		}
	})
}

func BenchmarkDefault(b *testing.B) {
	for _, n := range []int{1000, 10000} {
		r := rand.New(rand.NewPCG(3, 3))
		set := Set{Questions: texts(r, n), References: slices.Collect(slices.Chunk(texts(r, n), 1))}
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			for b.Loop() {
				if _, err := Default().Measure(b.Context(), set); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
