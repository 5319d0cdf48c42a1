// Examples writes the graphs that the graph model is trained on.
//
//	go run ./training/cagnn/examples DATA OUT [PAIRS...]
//
// DATA holds webfaq-train.jsonl.gz, webfaq-dev.jsonl.gz and squad-train.jsonl.gz. Each PAIRS
// file has judged pairs on webfaq's passages. OUT receives a .jsonl file for each set.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"

	"github.com/protege-qg/protege/document"
	"github.com/protege-qg/protege/internal/bert"
	"github.com/protege-qg/protege/internal/dataset"
	"github.com/protege-qg/protege/internal/gnn"
	"github.com/protege-qg/protege/models"
)

const (
	squadHeldOut  = 300 // the last of the file, so that their articles are not trained on
	scrapCount    = 1500
	untitledShare = 0.15
)

type labelled struct {
	document.Passage
	gnn.Labels
}

func main() {
	if len(os.Args) < 3 {
		log.Fatal("usage: examples DATA OUT [PAIRS...]")
	}
	if err := run(context.Background(), os.Args[1], os.Args[2], os.Args[3:]); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, data, out string, pairFiles []string) error {
	runs, err1 := read(data, "webfaq-train", gnn.Labels{Runs: true})
	tune, err2 := read(data, "webfaq-dev", gnn.Labels{Runs: true})
	squad, err3 := read(data, "squad-train", gnn.Labels{Phrases: true})
	if err := errors.Join(err1, err2, err3, os.MkdirAll(out, 0o750)); err != nil {
		return err
	}
	if len(squad) < 2*squadHeldOut {
		return fmt.Errorf("squad-train has only %d passages", len(squad))
	}
	for _, path := range pairFiles {
		if err := addVerdicts(path, runs, tune); err != nil {
			return err
		}
	}
	rt, err := models.Open(ctx, models.Options{Download: true})
	if err != nil {
		return err
	}
	defer rt.Close()
	encoder, err := bert.OpenMiniLM(ctx, rt)
	if err != nil {
		return err
	}

	rng := rand.New(rand.NewPCG(1, 1))
	held := squad[len(squad)-squadHeldOut:]
	squad = slices.DeleteFunc(slices.Clone(squad), func(p labelled) bool {
		return len(p.Gold) < 3 || slices.ContainsFunc(held, func(h labelled) bool { return h.Title == p.Title })
	})
	return errors.Join(
		write(encoder.Tokenizer, untitle(rng, slices.Concat(runs, scraps(rng, runs))), filepath.Join(out, "runs.jsonl")),
		write(encoder.Tokenizer, untitle(rng, squad), filepath.Join(out, "phrases.jsonl")),
		write(encoder.Tokenizer, tune, filepath.Join(out, "runs-tune.jsonl")),
		write(encoder.Tokenizer, held, filepath.Join(out, "phrases-tune.jsonl")),
	)
}

// read returns the passages of a set, whose answers are of the kind that blank names.
func read(data, name string, blank gnn.Labels) ([]labelled, error) {
	passages, err := dataset.Read(filepath.Join(data, name+".jsonl.gz"))
	set := make([]labelled, len(passages))
	for i, p := range passages {
		set[i] = labelled{p.Passage, blank}
		if p.Sentences == nil {
			set[i].Sentences = document.Sentences(p.Text)
		}
		for _, qa := range p.QAs {
			if qa.Answerable && len(qa.Answers) > 0 {
				set[i].Gold = append(set[i].Gold, qa.Answers[0].Span)
			}
		}
	}
	return set, err
}

// addVerdicts gives the passages of the sets the judged pairs of a file.
func addVerdicts(path string, sets ...[]labelled) error {
	pairs, err := dataset.Lines[dataset.Pair](path)
	if err != nil {
		return err
	}
	byID := map[string]*labelled{}
	for _, set := range sets {
		for i := range set {
			byID[set[i].Source] = &set[i]
		}
	}
	used := 0
	for _, pair := range pairs {
		p, span := byID[pair.Passage], document.Span{Start: pair.Answer[0], End: pair.Answer[1]}
		switch {
		case p == nil || pair.Marks == "":
			continue
		case pair.Marks == dataset.Good:
			p.Good = append(p.Good, span)
		default:
			p.Bad = append(p.Bad, span)
		}
		used++
	}
	log.Printf("%s: %d of %d pairs are judged and on webfaq's passages", path, used, len(pairs))
	return nil
}

// untitle takes the title and the heading from some passages, as plain text has neither.
func untitle(rng *rand.Rand, set []labelled) []labelled {
	for i := range set {
		if rng.Float64() < untitledShare {
			set[i].Title, set[i].Heading = "", ""
		}
	}
	return set
}

// scraps cuts out passages of one or two sentences, which real pages are full of
// and webfaq lacks. No cut goes through an answer.
func scraps(rng *rand.Rand, set []labelled) []labelled {
	var cut []labelled
	for _, i := range rng.Perm(len(set)) {
		from := rng.IntN(len(set[i].Sentences))
		to := min(from+1+rng.IntN(2), len(set[i].Sentences))
		if scrap, ok := set[i].cut(from, to); ok && len(cut) < scrapCount {
			cut = append(cut, scrap)
		}
	}
	return cut
}

func (p labelled) cut(from, to int) (scrap labelled, whole bool) {
	start, end := p.Sentences[from].Start, p.Sentences[to-1].End
	scrap = labelled{document.Passage{Title: p.Title, Heading: p.Heading, Text: p.Text[start:end]}, gnn.Labels{Runs: true}}
	for _, s := range p.Sentences[from:to] {
		scrap.Sentences = append(scrap.Sentences, s.Shift(-start))
	}
	for _, gold := range p.Gold {
		if gold.Start >= start && gold.End <= end {
			scrap.Gold = append(scrap.Gold, gold.Shift(-start))
		} else if gold.Start < end && gold.End > start {
			return labelled{}, false
		}
	}
	return scrap, true
}

func write(tokenizer *bert.Tokenizer, set []labelled, path string) (err error) {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, file.Close()) }()
	lines, written := json.NewEncoder(file), 0
	for _, p := range set {
		if example, ok := gnn.Build(tokenizer, p.Passage).Example(p.Labels); ok {
			if err := lines.Encode(example); err != nil {
				return err
			}
			written++
		}
	}
	log.Printf("%s: %d of %d passages", path, written, len(set))
	return nil
}
