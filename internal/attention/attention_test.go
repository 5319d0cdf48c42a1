//go:build cgo

package attention

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/x448/float16"
)

func normals(random *rand.Rand, n int, scale float64) []float32 {
	v := make([]float32, n)
	for i := range v {
		v[i] = float32(scale * random.NormFloat64())
	}
	return v
}

func randomCache(random *rand.Rand, heads, slots int, scale float64) Cache {
	halves := func() (list []float16.Float16) {
		for _, v := range normals(random, slots*heads*HeadSize, scale) {
			list = append(list, float16.Fromfloat32(v))
		}
		return list
	}
	return Cache{heads, halves(), halves()}
}

func randomSlots(random *rand.Rand, n, limit int) (slots []int32) {
	for _, slot := range random.Perm(limit)[:n] {
		slots = append(slots, int32(slot))
	}
	return slots
}

// definition is one head of one row, in float64.
func definition(query []float32, c Cache, head int, slots []int32, bias []float32) []float64 {
	at := func(cache []float16.Float16, slot int32, i int) float64 {
		return float64(cache[(int(slot)*c.Heads+head)*HeadSize+i].Float32())
	}
	scores := make([]float64, len(slots))
	for t, slot := range slots {
		for i, q := range query {
			scores[t] += float64(q) * at(c.Keys, slot, i)
		}
		if bias != nil {
			scores[t] += float64(bias[head*len(slots)+t])
		}
	}
	out, peak, sum := make([]float64, HeadSize), slices.Max(scores), 0.0
	for _, score := range scores {
		sum += math.Exp(score - peak)
	}
	for t, slot := range slots {
		for i := range out {
			out[i] += math.Exp(scores[t]-peak) / sum * at(c.Values, slot, i)
		}
	}
	return out
}

func TestAttendFollowsItsDefinition(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var kernel Kernel
	for tokens := 1; tokens <= 40; tokens++ {
		heads, rows := 1+random.IntN(3), 1+random.IntN(5)
		scale := []float64{1e-5, 0.2, 1, 8}[tokens%4] // from subnormal halves to scores hundreds apart
		c, slots := randomCache(random, heads, 50, scale), randomSlots(random, tokens, 50)
		var bias []float32
		if tokens%3 == 0 {
			bias = normals(random, heads*tokens, 3)
		}
		queries := normals(random, rows*heads*HeadSize, 1)
		got := slices.Clone(queries)
		kernel.Attend(got, c, slots, bias)
		for at := range rows * heads {
			for i, want := range definition(queries[at*HeadSize:][:HeadSize], c, at%heads, slots, bias) {
				if v := got[at*HeadSize+i]; !(math.Abs(float64(v)-want) < 1e-4*scale) {
					t.Fatalf("%d tokens, row %d, head %d: element %d is %v, want %v", tokens, at/heads, at%heads, i, v, want)
				}
			}
		}
		alone := queries[(rows-1)*heads*HeadSize:]
		if kernel.Attend(alone, c, slots, bias); !slices.Equal(alone, got[len(got)-len(alone):]) {
			t.Errorf("%d tokens: the last of %d rows has another result alone", tokens, rows)
		}
	}
}

// BenchmarkAttend reads more passages than the processor's own caches hold.
func BenchmarkAttend(b *testing.B) {
	const heads, tokens, passages = 12, 200, 100
	random := rand.New(rand.NewPCG(1, 2))
	c, slots := randomCache(random, heads, tokens*passages, 0.3), slices.Sorted(slices.Values(randomSlots(random, tokens*passages, tokens*passages)))
	for _, rows := range []int{1, 3, 6} {
		b.Run(fmt.Sprint(rows, " rows"), func(b *testing.B) {
			var kernel Kernel
			queries := normals(random, rows*heads*HeadSize, 1)
			for i := 0; b.Loop(); i++ {
				kernel.Attend(queries, c, slots[i%passages*tokens:][:tokens], nil)
			}
		})
	}
}
