package prompts

import (
	"context"
	"fmt"

	"github.com/protege-qg/protege/document"
)

// Windows returns the prompter of the PROTEGE paper, "windows": every run of n sentences,
// whatever they say. A passage of fewer sentences is one window. An n below 1 is an error.
func Windows(n int) Prompter {
	return Func(func(_ context.Context, passage document.Passage) ([]Prompt, error) {
		if n < 1 {
			return nil, fmt.Errorf("prompts: a window of %d sentences; give 1 or more", n)
		}
		var prompts []Prompt
		sentences := sentencesOf(passage)
		size := min(n, len(sentences))
		for i := 0; size > 0 && i+size <= len(sentences); i++ {
			prompts = append(prompts, Prompt{Answer: cover(sentences[i : i+size]), From: "windows"})
		}
		return prompts, nil
	})
}
