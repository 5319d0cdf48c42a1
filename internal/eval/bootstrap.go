package eval

import (
	"fmt"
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

	kind   int
	shares []share // by passage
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
		e.shares = shares[e.Name]
		all := make([]int, len(e.shares))
		for j := range all {
			all[j] = j
		}
		e.Value, e.Passages = e.resampled(all), len(all)
		e.Low, e.High = interval(e.Passages, e.resampled)
	}
	slices.SortStableFunc(estimates, byKind)
	return estimates
}

func byKind(a, b Estimate) int { return a.kind - b.kind }

// resampled returns the mean over the passages that were drawn.
func (e Estimate) resampled(drawn []int) float64 {
	var total share
	for _, i := range drawn {
		total.sum += e.shares[i].sum
		total.weight += e.shares[i].weight
	}
	return total.sum / total.weight
}

// Over returns e's gain over base as a share of base, with a paired interval.
// Both must be of the same passages.
func (e Estimate) Over(base Estimate) (Estimate, error) {
	if e.Passages != base.Passages || e.Passages == 0 {
		return Estimate{}, fmt.Errorf("%s was measured on %d passages and its baseline on %d; compare on the same ones", e.Name, e.Passages, base.Passages)
	}
	gain := Estimate{Score: e.Score, Passages: e.Passages}
	gain.Value = e.Value/base.Value - 1
	gain.Low, gain.High = interval(e.Passages, func(drawn []int) float64 { return e.resampled(drawn)/base.resampled(drawn) - 1 })
	return gain, nil
}

// interval is the percentile bootstrap (Efron, 1979). It draws whole passages, since the
// questions of one are not independent.
func interval(passages int, statistic func(drawn []int) float64) (low, high float64) {
	random := rand.New(rand.NewPCG(1, 0))
	values, drawn := make([]float64, resamples), make([]int, passages)
	for i := range values {
		for j := range drawn {
			drawn[j] = random.IntN(passages)
		}
		values[i] = statistic(drawn)
	}
	slices.Sort(values)
	const tail = resamples / 40
	return values[tail], values[resamples-1-tail]
}
