package questionfile

import (
	"fmt"
	"slices"
)

// Against returns, for each line of other, the question that it belongs to.
//
// Blank lines are skipped where that leaves as many in one file as in the other. Where
// it does not, but the files are line for line, a blank line of f is a question that a
// system failed to write: it is returned as "", to score 0 as it does in sacreBLEU.
func (f File) Against(other File) ([]string, error) {
	questions := f.Set().Questions
	ours, theirs := f.numbers, other.numbers
	if len(ours) == len(theirs) {
		// The same span with gaps in other places may be either kind of file.
		if last := len(ours) - 1; ours[0] == theirs[0] && ours[last] == theirs[last] && !slices.Equal(ours, theirs) {
			return nil, fmt.Errorf("%s and %s have blank lines in different places, so it is not clear which lines belong together; remove them",
				f.Name, other.Name)
		}
		return questions, nil
	}
	aligned, next := make([]string, len(theirs)), 0
	for i, number := range theirs {
		if next < len(ours) && ours[next] == number {
			aligned[i] = questions[next]
			next++
		}
	}
	if next < len(ours) || f.length <= theirs[len(theirs)-1] {
		return nil, fmt.Errorf("%s has %d questions but %s has %d lines of text; give one line for each question, in the same order",
			f.Name, len(ours), other.Name, len(theirs))
	}
	return aligned, nil
}
