package main

import (
	"math"
	"regexp"

	"github.com/protege-qg/protege/internal/quizdraft"
)

// written matches the IDs of the project's own pages. They are plainer than the web's, so a
// cue that no other page has takes the credit for that.
var written = regexp.MustCompile(`^(help|product)-`)

type example struct {
	slots  []int32
	values []float32
	usable float64
}

// labelled returns the check's examples.
func labelled(pages []*quizdraft.Page, labels string) (examples []example, err error) {
	err = eachLabelled(pages, labels, func(p *quizdraft.Page, d quizdraft.Draft, mark string) {
		e := example{usable: worth[mark]}
		if written.MatchString(p.ID) {
			d.Cues = append(d.Cues, quizdraft.Cue{Name: "written for training", Value: 3})
		}
		for slot, value := range d.Cues.Hashed(d.Rule) {
			e.slots, e.values = append(e.slots, int32(slot)), append(e.values, float32(value))
		}
		examples = append(examples, e)
	})
	return examples, err
}

const (
	penalty = 30 // on the squares of the weights; chosen by cross-validation over pages
	steps   = 150
	rate    = 0.02
)

// fit returns the stored weights of a logistic regression on the examples. It takes steps of Adam.
func fit(examples []example) []byte {
	weights, mean, square := make([]float64, quizdraft.Slots), make([]float64, quizdraft.Slots), make([]float64, quizdraft.Slots)
	for step := range steps {
		size := rate * (1 - float64(step)/steps)
		for slot, slope := range gradient(examples, weights) {
			mean[slot] += (slope - mean[slot]) / 10
			square[slot] += (slope*slope - square[slot]) / min(100, float64(step+1))
			weights[slot] -= size * mean[slot] / (math.Sqrt(square[slot]) + 1e-8)
		}
	}
	stored := make([]byte, quizdraft.Slots)
	for slot, weight := range weights {
		stored[slot] = byte(int8(max(-127, min(127, math.Round(weight/quizdraft.Unit)))))
	}
	return stored
}

// gradient returns the slopes of the penalised cross-entropy.
func gradient(examples []example, weights []float64) []float64 {
	slopes := make([]float64, len(weights))
	for slot, weight := range weights {
		slopes[slot] = penalty * weight
	}
	for _, e := range examples {
		logit := 0.0
		for i, slot := range e.slots {
			logit += weights[slot] * float64(e.values[i])
		}
		miss := 1/(1+math.Exp(-logit)) - e.usable
		for i, slot := range e.slots {
			slopes[slot] += miss * float64(e.values[i])
		}
	}
	return slopes
}
