// Command bench races Protege against CTranslate2 int8 on the same passages, in one run.
// docs/speed.md gives the method and the results.
package main

import (
	"bytes"
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"log"
	"os"
	"os/exec"
	"strings"
	"time"

	"github.com/alecthomas/kong"

	"github.com/protege-qg/protege"
	"github.com/protege-qg/protege/document"
	"github.com/protege-qg/protege/generate"
	"github.com/protege-qg/protege/internal/dataset"
	"github.com/protege-qg/protege/models"
	"github.com/protege-qg/protege/prompts"
)

//go:embed peer.py
var peerProgram string

type race struct {
	Data     string `arg:"" type:"existingfile" help:"A passages file with sentence offsets."`
	Model    string `default:"base" enum:"base,small" help:"The size of both models."`
	Threads  int    `default:"2" help:"Threads for both."`
	Passages int    `default:"24" help:"Passages in the corpus."`
	Python   string `default:"python3" help:"A Python with ctranslate2, transformers and torch."`
	Work     string `default:".build" help:"A folder for the peer's converted model."`
}

// A workload is the work that both sides do, as the peer reads it.
type workload struct {
	Name      string   `json:"name"`
	Sources   []string `json:"sources"`   // a prompt joined to its passage, for each question
	Questions []string `json:"questions"` // ours, which set the peer's output length
	seconds   float64
}

func main() {
	var r race
	kong.Parse(&r)
	if err := r.run(context.Background()); err != nil {
		log.Fatal(err)
	}
}

func (r race) run(ctx context.Context) error {
	passages, err := dataset.Read(r.Data)
	if err != nil {
		return err
	}
	if len(passages) < r.Passages {
		return fmt.Errorf("%s has only %d passages", r.Data, len(passages))
	}
	work, err := r.ours(ctx, passages)
	if err != nil {
		return err
	}
	peers, err := r.peer(ctx, work)
	if err != nil {
		return err
	}
	fmt.Printf("| %s, %d threads | Questions | Protege, s | CTranslate2, s | Ratio | Its best setting |\n|---|---|---|---|---|---|\n", r.Model, r.Threads)
	for i, w := range work {
		fmt.Printf("| %s | %d | %.2f | %.2f | %.1f | %s |\n", w.Name, len(w.Sources), w.seconds, peers[i].Seconds, peers[i].Seconds/w.seconds, peers[i].Setting)
	}
	return nil
}

// ours times Protege on each workload.
func (r race) ours(ctx context.Context, passages []dataset.Passage) ([]workload, error) {
	rt, err := models.Open(ctx, models.Options{Download: true, Threads: r.Threads})
	if err != nil {
		return nil, err
	}
	defer rt.Close()
	model, err := generate.Open(ctx, rt, generate.Options{Model: r.Model})
	if err != nil {
		return nil, err
	}
	defer model.Close()

	var work []workload
	for _, set := range sets(passages, r.Passages) {
		w, inputs := everySentence(set)
		var questions [][]generate.Question
		if w.seconds, err = best(func() (err error) { questions, err = model.Generate(ctx, inputs); return err }); err != nil {
			return nil, err
		}
		for _, list := range questions {
			for _, q := range list {
				w.Questions = append(w.Questions, q.Text)
			}
		}
		if set.page {
			if w.seconds, err = topTen(ctx, rt, model, set.passages); err != nil {
				return nil, err
			}
		}
		work = append(work, w)
	}
	return work, nil
}

func everySentence(s set) (w workload, inputs []generate.Input) {
	w.Name = s.name
	for _, p := range s.passages {
		in := generate.Input{Passage: p}
		for _, sentence := range p.Sentences {
			in.Prompts = append(in.Prompts, prompts.Prompt{Answer: sentence})
			w.Sources = append(w.Sources, fmt.Sprintf("%s Title: %s. Section: %s. Text: %s", sentence.Of(p.Text), p.Title, p.Heading, p.Text))
		}
		inputs = append(inputs, in)
	}
	return w, inputs
}

// topTen times the whole default pipeline on a page.
func topTen(ctx context.Context, rt *models.Runtime, model *generate.Model, passages []document.Passage) (float64, error) {
	p, err := protege.New(ctx, protege.Options{Runtime: rt, Generator: model})
	if err != nil {
		return 0, err
	}
	defer p.Close()
	var text strings.Builder
	fmt.Fprintf(&text, "# %s\n", passages[0].Title)
	for _, passage := range passages {
		fmt.Fprintf(&text, "\n## %s\n\n%s\n", passage.Heading, passage.Text)
	}
	return best(func() error {
		_, err := p.Ask(ctx, document.FromText("page", text.String()), protege.Request{K: 10})
		return err
	})
}

// best returns the shorter of two runs, in seconds, as the peer does.
func best(run func() error) (float64, error) {
	var seconds [2]float64
	for i := range seconds {
		start := time.Now()
		if err := run(); err != nil {
			return 0, err
		}
		seconds[i] = time.Since(start).Seconds()
	}
	return min(seconds[0], seconds[1]), nil
}

type peerResult struct {
	Seconds float64
	Setting string
}

func (r race) peer(ctx context.Context, work []workload) (results []peerResult, err error) {
	input, err := json.Marshal(work)
	if err != nil {
		return nil, err
	}
	cmd := exec.CommandContext(ctx, r.Python, "-c", peerProgram, r.Model, fmt.Sprint(r.Threads), r.Work)
	cmd.Stdin, cmd.Stderr = bytes.NewReader(input), os.Stderr
	output, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("the peer: %w", err)
	}
	return results, json.Unmarshal(output, &results)
}
