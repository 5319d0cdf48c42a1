// Package check refuses the sets that a metric cannot score.
package check

import "fmt"

// MaxBytes is the longest text that is compared with another. ROUGE-L and METEOR take time in
// proportion to the product of the two lengths.
const MaxBytes = 64 << 10

// References returns an error unless every question has a reference to be compared with.
func References(questions []string, references [][]string) error {
	if len(references) != len(questions) {
		return fmt.Errorf("metrics: %d questions but references for %d; give each question its own list of references",
			len(questions), len(references))
	}
	for i, list := range references {
		if len(list) == 0 {
			return fmt.Errorf("metrics: question %d has no reference; give it one or leave it out", i+1)
		}
		longest := len(questions[i])
		for _, reference := range list {
			longest = max(longest, len(reference))
		}
		if longest > MaxBytes {
			return fmt.Errorf("metrics: question %d or its reference has %d bytes, limit %d; score one sentence at a time",
				i+1, longest, MaxBytes)
		}
	}
	return nil
}
