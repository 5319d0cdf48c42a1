package t5

import (
	"math"
	"slices"
)

const (
	buckets     = 32
	maxDistance = 128
	masked      = -1e9
)

// bucket sorts a distance into one of n buckets: half are exact, and the rest grow
// logarithmically up to maxDistance (Raffel et al., 2020).
func bucket(distance, n int) int {
	exact := n / 2
	if distance < exact {
		return distance
	}
	far := math.Log2(float64(distance)/float64(exact)) / math.Log2(maxDistance/float64(exact))
	return min(exact+int(far*float64(n-exact)), n-1)
}

// positions holds the position biases of every head, laid out so that a row of an attention's
// bias is a slice of them.
type positions struct {
	encoder [][]float32                // by head; element MaxInput+d is for a key d tokens after its query
	decoder [][MaxOutput + 1][]float32 // by layer; element n is [heads, n], for the last of n tokens of a question
}

func newPositions(t tables, heads int, decoderHeads [][]int) positions {
	p := positions{decoder: make([][MaxOutput + 1][]float32, len(decoderHeads))}
	for h := range heads {
		encoder := make([]float32, 2*MaxInput)
		for d := range MaxInput {
			before := bucket(d, buckets/2)
			encoder[MaxInput+d] = t.Encoder[(buckets/2+before)*heads+h]
			encoder[MaxInput-d] = t.Encoder[before*heads+h]
		}
		p.encoder = append(p.encoder, encoder)
	}
	for layer, kept := range decoderHeads {
		for _, h := range kept {
			var strip []float32 // the farthest key first
			for n := 1; n <= MaxOutput; n++ {
				strip = slices.Insert(strip, 0, t.Decoder[bucket(n-1, buckets)*heads+h])
				p.decoder[layer][n] = append(p.decoder[layer][n], strip...)
			}
		}
	}
	return p
}

// packed fills bias, [heads, total, total], for sequences of the given lengths laid end to end.
// No token sees another sequence.
func (p positions) packed(bias []float32, lengths []int, total int) {
	for _, strip := range p.encoder {
		start := 0
		for _, n := range lengths {
			for query := range n {
				window(bias[:total], start, start+n)
				copy(bias[start:start+n], strip[MaxInput-query:])
				bias = bias[total:]
			}
			start += n
		}
	}
}

// window masks all of row but [start, end).
func window(row []float32, start, end int) {
	for i := range row[:start] {
		row[i] = masked
	}
	clear(row[start:end])
	for i := range row[end:] {
		row[end+i] = masked
	}
}
