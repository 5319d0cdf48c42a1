// Examples writes the graphs that the graph model is trained on.
//
//	go run ./training/cagnn/examples DATA OUT
//
// DATA holds webfaq-train.jsonl.gz, webfaq-dev.jsonl.gz and squad-train.jsonl.gz.
// OUT receives a .jsonl and an .f16 file for each set, about 1.2 GB in all.
package main

import (
	"context"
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
	squadPassages = 4000
	squadHeldOut  = 300 // the last of the file, so that their articles are not trained on
	scrapCount    = 2000
	untitledShare = 0.15
)

// A labelled passage has the spans that its questions were written for.
type labelled struct {
	document.Passage
	gold []document.Span
}

func main() {
	if len(os.Args) != 3 {
		log.Fatal("usage: examples DATA OUT")
	}
	if err := run(context.Background(), os.Args[1], os.Args[2]); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, data, out string) error {
	runs, err1 := read(data, "webfaq-train")
	tune, err2 := read(data, "webfaq-dev")
	squad, err3 := read(data, "squad-train")
	if err := errors.Join(err1, err2, err3, os.MkdirAll(out, 0o750)); err != nil {
		return err
	}
	if len(squad) < squadPassages+2*squadHeldOut {
		return fmt.Errorf("squad-train has only %d passages", len(squad))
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
		return len(p.gold) < 3 || slices.ContainsFunc(held, func(h labelled) bool { return h.Title == p.Title })
	})
	rng.Shuffle(len(squad), func(i, j int) { squad[i], squad[j] = squad[j], squad[i] })
	for name, set := range map[string][]labelled{
		"runs":         untitle(rng, runs),
		"scraps":       untitle(rng, scraps(rng, runs)),
		"phrases":      untitle(rng, squad[:min(len(squad), squadPassages)]),
		"runs-tune":    tune,
		"phrases-tune": held,
	} {
		if err := write(ctx, encoder, set, filepath.Join(out, name)); err != nil {
			return err
		}
		log.Printf("%s: %d passages", name, len(set))
	}
	return nil
}

func read(data, name string) ([]labelled, error) {
	passages, err := dataset.Read(filepath.Join(data, name+".jsonl.gz"))
	set := make([]labelled, len(passages))
	for i, p := range passages {
		set[i].Passage = p.Passage
		if p.Sentences == nil {
			set[i].Sentences = document.Sentences(p.Text)
		}
		for _, qa := range p.QAs {
			if qa.Answerable && len(qa.Answers) > 0 {
				set[i].gold = append(set[i].gold, qa.Answers[0].Span)
			}
		}
	}
	return set, err
}

// untitle takes the title and the heading from some passages, as plain text has neither.
func untitle(rng *rand.Rand, set []labelled) []labelled {
	set = slices.Clone(set)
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
	scrap.Passage = document.Passage{Title: p.Title, Heading: p.Heading, Text: p.Text[start:end]}
	for _, s := range p.Sentences[from:to] {
		scrap.Sentences = append(scrap.Sentences, s.Shift(-start))
	}
	for _, gold := range p.gold {
		if gold.Start >= start && gold.End <= end {
			scrap.gold = append(scrap.gold, gold.Shift(-start))
		} else if gold.Start < end && gold.End > start {
			return labelled{}, false
		}
	}
	return scrap, true
}

func write(ctx context.Context, encoder *bert.MiniLM, set []labelled, stem string) (err error) {
	lines, err1 := os.Create(stem + ".jsonl")
	features, err2 := os.Create(stem + ".f16")
	defer func() { err = errors.Join(err, lines.Close(), features.Close()) }()
	if err := errors.Join(err1, err2); err != nil {
		return err
	}
	for _, p := range set {
		g, err := gnn.Build(ctx, encoder, p.Passage)
		if err != nil {
			return err
		}
		if len(g.Words) == 0 {
			continue
		}
		if err := g.Label(p.gold).Write(lines, features); err != nil {
			return err
		}
	}
	return nil
}
