package prompts

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/protege-qg/protege/document"
)

// Join returns a prompter that gives the prompts of each of prompters in turn.
// Of those with the same Text and Answer, it keeps the first.
func Join(prompters ...Prompter) Prompter {
	return Func(func(ctx context.Context, passage document.Passage) ([]Prompt, error) {
		var joined []Prompt
		seen := map[Prompt]bool{}
		for _, prompter := range prompters {
			prompts, err := prompter.Prompts(ctx, passage)
			if err != nil {
				return nil, err
			}
			for _, p := range prompts {
				if key := (Prompt{Text: p.Text, Answer: p.Answer}); !seen[key] {
					seen[key] = true
					joined = append(joined, p)
				}
			}
		}
		return joined, nil
	})
}

// Limit returns a prompter that gives at most n of prompter's prompts for a passage:
// those of highest Score, and among equals the first. An n below 1 is an error.
func Limit(prompter Prompter, n int) Prompter {
	return Func(func(ctx context.Context, passage document.Passage) ([]Prompt, error) {
		if n < 1 {
			return nil, fmt.Errorf("prompts: a limit of %d prompts; give 1 or more", n)
		}
		prompts, err := prompter.Prompts(ctx, passage)
		if err != nil || len(prompts) <= n {
			return prompts, err
		}
		return slices.SortedStableFunc(slices.Values(prompts), func(a, b Prompt) int { return cmp.Compare(b.Score, a.Score) })[:n], nil
	})
}
