package generate

import (
	"context"
	"fmt"
	"math"

	"github.com/protege-qg/protege/internal/t5"
	"github.com/protege-qg/protege/internal/t5input"
	"github.com/protege-qg/protege/prompts"
)

// Diverse returns a Generator that writes a question for each of several groups, for every prompt,
// by diverse beam search (Vijayakumar et al., 2018) with one beam in a group. At each step a group
// takes the token with the highest
//
//	log-probability − penalty × the number of earlier groups that took it at this step
//
// so the first writes what m alone would. Two groups may still write the same question. LogProb
// leaves out the penalty. Groups run from 1 to 48, and useful penalties from about 0.5 to 5.
//
// Given one empty prompt for each passage, this is BASELINE-BEAM of the PROTEGE paper.
// It shares m's batches, and ends when m is closed.
func (m *Model) Diverse(groups int, penalty float64) Generator {
	return Func(func(ctx context.Context, inputs []Input) ([][]Question, error) {
		if groups < 1 || groups > t5.MaxRows {
			return nil, fmt.Errorf("generate: %d groups of beams; give 1 to %d", groups, t5.MaxRows)
		}
		if penalty < 0 || math.IsNaN(penalty) {
			return nil, fmt.Errorf("generate: the diversity penalty is %v; give 0 or more", penalty)
		}
		return m.generate(ctx, inputs, beams{groups, float32(penalty)})
	})
}

// Joined returns BASELINE-PROMPT of the PROTEGE paper: it appends each prompt to a copy of its
// passage, and has g write for that with an empty prompt. So a [Model] runs as a plain T5, and
// reads the passage again for every prompt. Its adapter must have been trained on such inputs,
// which the shipped ones were not.
func Joined(g Generator) Generator {
	return Func(func(ctx context.Context, inputs []Input) ([][]Question, error) {
		var joined []Input
		for i, in := range inputs {
			for j, prompt := range in.Prompts {
				passage, err := t5input.Join(in.Passage, prompt)
				if err != nil {
					return nil, fmt.Errorf("generate: passage %d: prompt %d: %w", i, j, err)
				}
				joined = append(joined, Input{Passage: passage, Prompts: []prompts.Prompt{{}}})
			}
		}
		written, err := g.Generate(ctx, joined)
		if err != nil {
			return nil, err
		}
		if len(written) != len(joined) {
			return nil, fmt.Errorf("generate: the Generator returned %d lists of questions for %d inputs; return one for each", len(written), len(joined))
		}
		questions := make([][]Question, len(inputs))
		for i, in := range inputs {
			for j := range in.Prompts {
				for _, q := range written[0] {
					q.Prompt = j
					questions[i] = append(questions[i], q)
				}
				written = written[1:]
			}
		}
		return questions, nil
	})
}
