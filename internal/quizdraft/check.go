package quizdraft

import (
	"fmt"
	"hash/crc32"
	"iter"
	"math"
	"regexp"
	"strings"

	"github.com/protege-qg/protege/internal/prose"
	weights "github.com/protege-qg/protege/internal/weights/quiz"
	"github.com/protege-qg/protege/internal/words"
)

// The layout of the check's weights.
const (
	Slots = 1 << 18
	Unit  = 1.0 / 100 // what a stored 1 stands for
)

// A Cue is something about a draft that may tell whether it is usable.
type Cue struct {
	Name  string
	Value float64
}

// Cues are the input of the check, a logistic regression. After a change to them, fit it again.
type Cues []Cue

// Hashed yields the slots of the cues' weights, with the cues' values. Each cue has a weight
// that all drafts share, one for its type and one for its rule, such as "cloze/name".
func (c Cues) Hashed(rule string) iter.Seq2[int, float64] {
	kind, _, _ := strings.Cut(rule, "/")
	scopes := []uint32{0, crc32.ChecksumIEEE([]byte(kind)), crc32.ChecksumIEEE([]byte(rule))}
	return func(yield func(int, float64) bool) {
		for _, cue := range append(Cues{{"bias", 3}}, c...) {
			hash := crc32.ChecksumIEEE([]byte(cue.Name))
			for i, scope := range scopes {
				if !yield(int((hash^scope)%Slots), cue.Value*(1-0.3*float64(i))) { // a narrow scope has few labels
					return
				}
			}
		}
	}
}

// logit returns the log-odds that a draft with these cues is usable.
func (c Cues) logit(rule string) (sum float64) {
	for slot, value := range c.Hashed(rule) {
		sum += float64(int8(weights.Check[slot])) * Unit * value
	}
	return sum
}

// note adds the cue that its arguments spell.
func (c *Cues) note(parts ...any) { *c = append(*c, Cue{fmt.Sprintln(parts...), 1}) }

// level adds a cue for each of the steps that x reaches.
func (c *Cues) level(name string, x float64, steps ...float64) {
	for _, step := range steps {
		if x >= step {
			c.note(name, step)
		}
	}
}

// overlap adds how much of part is in text.
func (c *Cues) overlap(name, part, text string) {
	c.level(name, share(part, text), 0.01, 0.25, 0.5, 0.75, 1)
}

// text adds the words of a text, their pairs, the runs of their shapes, their classes and their number.
func (c *Cues) text(name, text string) {
	split := tokens(text)
	c.level(name+" length", float64(len(split)), 2, 3, 5, 8, 11, 15, 20, 25, 30, 40, 60, 80)
	c.classes(name, split)
	lower, shapes := []string{"^"}, []string{"^", "^"}
	for _, word := range append(split, "$") {
		lower, shapes = append(lower, strings.ToLower(word)), append(shapes, shape(word))
	}
	value, seen := 1/math.Sqrt(max(4, float64(len(split))/4)), prose.Set{}
	for i := 1; i < len(lower); i++ {
		for _, gram := range []string{lower[i], lower[i-1] + " " + lower[i], "~" + strings.Join(shapes[i-1:i+2], " ")} {
			if !seen[gram] {
				seen[gram] = true
				*c = append(*c, Cue{name + " " + gram, value})
			}
		}
	}
	c.note(name, "opens", lower[1])
	c.note(name, "opens as", shapes[2:min(4, len(shapes))])
	c.note(name, "ends as", shapes[len(shapes)-2])
}

// around adds the words on either side of a gap.
func (c *Cues) around(before, after string) {
	left, right := append([]string{"^", "^"}, tokens(before)...), append(tokens(after), "$", "$")
	far, near := left[len(left)-2], left[len(left)-1]
	c.note("before", strings.ToLower(near))
	c.note("before", strings.ToLower(far+" "+near))
	c.note("before as", shape(far), shape(near))
	c.note("after", strings.ToLower(right[0]))
	c.note("after as", shape(right[0]), shape(right[1]))
	c.note("between", shape(near), shape(right[0]))
	c.note("supposed", supposing.MatchString(before))
	c.level("place", float64(len(left)-2), 1, 3, 6, 12)
}

var (
	token     = regexp.MustCompile(`[\pL\d]+(?:['.,-][\pL\d]+)*|_+|\S`)
	digits    = regexp.MustCompile(`\d+`)
	endings   = strings.Fields("ing ed ly est er tion ment ity al ive ble ous ful ss s")
	supposing = regexp.MustCompile(`(?i)\b(if|whether|such as|like|even|when|than (an?|the))\b[^,]*$`)
)

func tokens(text string) []string {
	return token.FindAllString(digits.ReplaceAllString(strings.ReplaceAll(text, "’", "'"), "0"), -1)
}

// shape stands in for a part of speech: it keeps a function word, and the look of any other.
func shape(word string) string {
	switch {
	case words.Stop(word):
		return strings.ToLower(word)
	case prose.Capitalized(word):
		return "X"
	case prose.Lower(word):
		for _, ending := range endings {
			if strings.HasSuffix(word, ending) {
				return "x" + ending
			}
		}
		return "x"
	case word[0] == '0':
		return "0"
	}
	return word
}
