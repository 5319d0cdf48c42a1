// Pairs writes the generator's raw pairs for three prompters, as JSON Lines for blind judging.
//
//	go run ./training/cagnn/pairs PASSAGES [ADAPTER] > pairs.jsonl
//
// The generator is the default one, unless ADAPTER names another.
// Passages are drawn at random until the graph model has enough prompts. The other
// prompters' prompts on those same passages are then sampled down to that number.
package main

import (
	"context"
	"encoding/json"
	"flag"
	"log"
	"math/rand/v2"
	"os"
	"slices"

	"github.com/protege-qg/protege/document"
	"github.com/protege-qg/protege/generate"
	"github.com/protege-qg/protege/internal/dataset"
	"github.com/protege-qg/protege/models"
	"github.com/protege-qg/protege/prompts"
	"github.com/protege-qg/protege/prompts/cagnn"
)

const pairsEach = 320

func main() {
	if flag.Parse(); flag.NArg() < 1 || flag.NArg() > 2 {
		log.Fatal("usage: pairs PASSAGES [ADAPTER]")
	}
	if err := run(context.Background(), flag.Arg(0), flag.Arg(1)); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, path, adapter string) error {
	passages, err := dataset.Read(path)
	if err != nil {
		return err
	}
	rt, err := models.Open(ctx, models.Options{Download: true})
	if err != nil {
		return err
	}
	defer rt.Close()
	learned, err := cagnn.Open(ctx, rt)
	if err != nil {
		return err
	}
	generator, err := generate.Open(ctx, rt, generate.Options{Model: adapter})
	if err != nil {
		return err
	}
	inputs, err := draw(ctx, learned, passages)
	if err != nil {
		return err
	}
	for _, other := range []prompts.Prompter{prompts.Answers(), prompts.Func(everySentence)} {
		if err := addSample(ctx, other, inputs); err != nil {
			return err
		}
	}
	questions, err := generator.Generate(ctx, inputs)
	if err != nil {
		return err
	}
	return write(inputs, questions)
}

func everySentence(_ context.Context, p document.Passage) (all []prompts.Prompt, _ error) {
	for _, s := range p.Sentences {
		all = append(all, prompts.Prompt{Answer: s, From: "sentences"})
	}
	return all, nil
}

func draw(ctx context.Context, prompter prompts.Prompter, passages []dataset.Passage) (inputs []generate.Input, _ error) {
	total := 0
	for _, i := range rand.New(rand.NewPCG(1, 1)).Perm(len(passages)) {
		found, err := prompter.Prompts(ctx, passages[i].Passage)
		if err != nil {
			return nil, err
		}
		inputs = append(inputs, generate.Input{Passage: passages[i].Passage, Prompts: found})
		if total += len(found); total >= pairsEach {
			break
		}
	}
	log.Printf("%d passages; the graph model proposes %d", len(inputs), total)
	return inputs, nil
}

func addSample(ctx context.Context, prompter prompts.Prompter, inputs []generate.Input) error {
	type placed struct {
		prompts.Prompt
		input int
	}
	var all []placed
	for i, in := range inputs {
		found, err := prompter.Prompts(ctx, in.Passage)
		if err != nil {
			return err
		}
		for _, prompt := range found {
			all = append(all, placed{prompt, i})
		}
	}
	log.Printf("a baseline proposes %d", len(all))
	chosen := rand.New(rand.NewPCG(2, 2)).Perm(len(all))[:min(len(all), pairsEach)]
	slices.Sort(chosen)
	for _, i := range chosen {
		in := &inputs[all[i].input]
		in.Prompts = append(in.Prompts, all[i].Prompt)
	}
	return nil
}

func write(inputs []generate.Input, questions [][]generate.Question) error {
	out := json.NewEncoder(os.Stdout)
	for i, in := range inputs {
		for _, q := range questions[i] {
			prompt := in.Prompts[q.Prompt]
			err := out.Encode(map[string]any{
				"title": in.Passage.Title, "heading": in.Passage.Heading, "context": in.Passage.Text, "question": q.Text,
				"answer": prompt.Answer.Of(in.Passage.Text), "system": prompt.From, "score": prompt.Score, "model": q.Model,
			})
			if err != nil {
				return err
			}
		}
	}
	return nil
}
