// Report scores the graph model's spans against labelled answers, beside the baselines.
//
//	go run ./training/cagnn/report runs PASSAGES [WEIGHTS...]
//	go run ./training/cagnn/report phrases PASSAGES [WEIGHTS...]
//
// "runs" wants answers of whole sentences, as webfaq has; "phrases" wants short ones,
// as SQuAD has. Each WEIGHTS file is a network to score beside the shipped one.
package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/protege-qg/protege/document"
	"github.com/protege-qg/protege/internal/dataset"
	"github.com/protege-qg/protege/internal/gnn"
	weights "github.com/protege-qg/protege/internal/weights/cagnn"
	"github.com/protege-qg/protege/models"
)

// A network is one of those compared. The first is the shipped one.
type network struct {
	*gnn.Model
	name string
}

// A report gathers counts a passage at a time. scores[i] is from network i.
type report interface {
	add(ctx context.Context, p dataset.Passage, g *gnn.Graph, scores []gnn.Scores) error
	print()
}

func main() {
	if len(os.Args) < 3 || os.Args[1] != "runs" && os.Args[1] != "phrases" {
		log.Fatal("usage: report runs|phrases PASSAGES [WEIGHTS...]")
	}
	if err := run(context.Background(), os.Args[1], os.Args[2], os.Args[3:]); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, kind, path string, files []string) error {
	passages, err := dataset.Read(path)
	if err != nil {
		return err
	}
	rt, err := models.Open(ctx, models.Options{Download: true})
	if err != nil {
		return err
	}
	defer rt.Close()
	networks, err := load(ctx, rt, files)
	if err != nil {
		return err
	}
	var r report = &phraseReport{networks: networks}
	if kind == "runs" {
		if r, err = newRunReport(ctx, rt, networks); err != nil {
			return err
		}
	}
	for _, p := range passages {
		if err := measure(ctx, r, networks, p); err != nil {
			return fmt.Errorf("passage %s: %w", p.ID, err)
		}
	}
	r.print()
	return nil
}

func measure(ctx context.Context, r report, networks []network, p dataset.Passage) (err error) {
	if p.Sentences == nil {
		p.Sentences = document.Sentences(p.Text)
	}
	var g *gnn.Graph
	scores := make([]gnn.Scores, len(networks))
	for i, n := range networks {
		if g, scores[i], err = n.Score(ctx, p.Passage); err != nil || len(g.Words) == 0 {
			return err
		}
	}
	return r.add(ctx, p, g, scores)
}

func load(ctx context.Context, rt *models.Runtime, files []string) ([]network, error) {
	shipped, err := gnn.Open(ctx, rt, weights.Weights)
	if err != nil {
		return nil, err
	}
	networks := []network{{shipped, "shipped network"}}
	for _, file := range files {
		data, err := os.ReadFile(file)
		if err != nil {
			return nil, err
		}
		n, err := gnn.Open(ctx, rt, data)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", file, err)
		}
		networks = append(networks, network{n, filepath.Base(file)})
	}
	return networks, nil
}

// A tally counts proposals, and how many of them were right.
type tally struct {
	name            string
	proposed, right int
}

// A table keeps its rows in the order in which they were first used.
type table []*tally

func (t *table) add(name string, proposed, right int) {
	for _, row := range *t {
		if row.name == name {
			row.proposed += proposed
			row.right += right
			return
		}
	}
	*t = append(*t, &tally{name, proposed, right})
}

func ratio(a, b int) float64 { return float64(a) / float64(max(b, 1)) }
