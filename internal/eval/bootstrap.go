package eval

import (
	"math/rand/v2"
	"slices"

	"github.com/protege-qg/protege/metrics"
)

const resamples = 2000

// An Estimate is a score's mean and its 95% interval.
type Estimate struct {
	metrics.Score
	Low      float64 `json:"low"`
	High     float64 `json:"high"`
	Passages int     `json:"passages"` // how many it rests on

	kind int
}

// A share is one passage's part in a weighted mean.
type share struct{ sum, weight float64 }

// estimate returns the mean of each score that was observed.
func estimate(tallies []tally) []Estimate {
	var estimates []Estimate
	shares := map[string][]share{}
	for _, t := range tallies {
		ofPassage := map[string]share{}
		for _, o := range t.observations {
			s, seen := ofPassage[o.Name]
			if !seen && shares[o.Name] == nil {
				estimates = append(estimates, Estimate{Score: o.Score, kind: o.kind})
			}
			ofPassage[o.Name] = share{s.sum + o.Value*float64(o.weight), s.weight + float64(o.weight)}
		}
		for name, s := range ofPassage {
			shares[name] = append(shares[name], s)
		}
	}
	for i := range estimates {
		e := &estimates[i]
		e.Value, e.Passages = mean(shares[e.Name]), len(shares[e.Name])
		e.Low, e.High = interval(shares[e.Name])
	}
	slices.SortStableFunc(estimates, byKind)
	return estimates
}

func byKind(a, b Estimate) int { return a.kind - b.kind }

func mean(shares []share) float64 {
	var total share
	for _, s := range shares {
		total.sum += s.sum
		total.weight += s.weight
	}
	return total.sum / total.weight
}

// interval is the percentile bootstrap (Efron, 1979). It draws whole passages, since the
// questions of one are not independent.
func interval(shares []share) (low, high float64) {
	random := rand.New(rand.NewPCG(1, 0))
	means, drawn := make([]float64, resamples), make([]share, len(shares))
	for i := range means {
		for j := range drawn {
			drawn[j] = shares[random.IntN(len(shares))]
		}
		means[i] = mean(drawn)
	}
	slices.Sort(means)
	const tail = resamples / 40
	return means[tail], means[resamples-1-tail]
}
