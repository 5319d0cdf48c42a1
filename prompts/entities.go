package prompts

import (
	"context"
	"slices"
	"strings"

	"github.com/protege-qg/protege/document"
	"github.com/protege-qg/protege/internal/words"
)

// Entities returns a prompter, "entities", that asks about the entries of dictionary that a
// passage mentions, once for each answer that does. Words match by stem and in any case, so
// "battery pack" finds "Battery-Packs". Where entries overlap, the longest wins.
func Entities(dictionary []string) Prompter {
	d := entities{byStems: map[string]string{}}
	for _, entry := range dictionary {
		stems := stemsOf(terms(entry))
		if key := strings.Join(stems, " "); key != "" && d.byStems[key] == "" {
			d.byStems[key] = strings.TrimSpace(entry)
			d.longest = max(d.longest, len(stems))
		}
	}
	return d
}

type entities struct {
	byStems map[string]string
	longest int // in words
}

func (d entities) Prompts(_ context.Context, passage document.Passage) ([]Prompt, error) {
	var prompts []Prompt
	answers := answersIn(passage)
	for _, s := range sentencesOf(passage) {
		found := terms(s.text)
		stems := stemsOf(found)
		for i := 0; i < len(found); {
			entry, n := d.match(stems[i:])
			if n > 0 {
				p := Prompt{Text: entry, Answer: widen(answers, spanOf(found[i:i+n]).Shift(s.Start)), From: "entities"}
				if !slices.Contains(prompts, p) {
					prompts = append(prompts, p)
				}
			}
			i += max(n, 1)
		}
	}
	return prompts, nil
}

// match returns the longest entry that stems start with, and its length in words.
func (d entities) match(stems []string) (string, int) {
	for n := min(d.longest, len(stems)); n > 0; n-- {
		if entry, ok := d.byStems[strings.Join(stems[:n], " ")]; ok {
			return entry, n
		}
	}
	return "", 0
}

// terms splits text into words, reading a hyphen as a space.
func terms(text string) []words.Word { return words.Split(strings.ReplaceAll(text, "-", " ")) }
