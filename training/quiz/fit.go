package main

import (
	"fmt"
	"log"
	"math"
	"os"
	"regexp"
	"strings"

	"github.com/protege-qg/protege/internal/quizdraft"
)

// worth is how usable a draft with each mark is. A letter names its main fault: it
// Leans on its page, is Garbled, Tests nothing, is Ambiguous, giVes itself away or has a wrong Key.
var worth = map[string]float64{"+": 1, "?": 0.5, "L": 0, "G": 0, "T": 0, "A": 0, "V": 0, "K": 0}

// written matches the IDs of the project's own pages. They are plainer than the web's, so a
// cue that no other page has takes the credit for that.
var written = regexp.MustCompile(`^(help|product)-`)

type example struct {
	slots  []int32
	values []float32
	usable float64
}

// labelled returns the drafts that the file at path marks. Each of its lines is an ID and a mark.
func labelled(pages []*quizdraft.Page, path string) ([]example, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	labels := map[string]float64{}
	for line := range strings.Lines(string(text)) {
		id, mark, _ := strings.Cut(strings.TrimSpace(line), " ")
		usable, ok := worth[mark]
		if !ok {
			return nil, fmt.Errorf("%s: %q is not an ID and one of the marks + ? L G T A V K", path, line)
		}
		labels[id] = usable
	}
	var examples []example
	for _, p := range pages {
		for id, d := range drafts(p) {
			if usable, ok := labels[id]; ok {
				delete(labels, id)
				e := example{usable: usable}
				if written.MatchString(p.ID) {
					d.Cues = append(d.Cues, quizdraft.Cue{Name: "written for training", Value: 3})
				}
				for slot, value := range d.Cues.Hashed(d.Rule) {
					e.slots, e.values = append(e.slots, int32(slot)), append(e.values, float32(value))
				}
				examples = append(examples, e)
			}
		}
	}
	log.Printf("%d labels have a draft, and %d have none", len(examples), len(labels))
	if len(examples) == 0 {
		return nil, fmt.Errorf("%s marks no draft of these passages", path)
	}
	return examples, nil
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
