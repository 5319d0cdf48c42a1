// Command answerability writes the answerability model's examples, with the tokenizer and
// the features that run in production. docs/selection.md says how to use it.
package main

import (
	"bytes"
	"context"
	"encoding/json"
	"os"
	"path/filepath"

	"github.com/alecthomas/kong"

	"github.com/protege-qg/protege/internal/bert"
	"github.com/protege-qg/protege/internal/dataset"
	"github.com/protege-qg/protege/internal/evidence"
	"github.com/protege-qg/protege/models"
)

type command struct {
	Data  string `arg:"" type:"existingdir" help:"The folder that holds passages/, judged/ and articles/."`
	Out   string `arg:"" type:"path" help:"The folder to write the examples to."`
	Marks string `type:"existingfile" default:"training/data/article-marks.jsonl" help:"Judged pairs on the articles."`
}

// A pair is a candidate with its marks: those of "FSPAW" that it earns, "-" for those
// that it does not, and "?" where that is unknown.
type pair struct {
	evidence.Pair
	Passage string
	Marks   string
	System  string // what made it
	Page    string // pairs of one page stay together in cross-validation
}

func main() {
	var c command
	parsed := kong.Parse(&c, kong.Name("answerability"), kong.Description("Write the answerability model's examples."))
	parsed.FatalIfErrorf(c.run(context.Background()))
}

func (c command) run(ctx context.Context) error {
	passages, err := dataset.Read(filepath.Join(c.Data, "passages", "webfaq-train.jsonl.gz"))
	if err != nil {
		return err
	}
	train, dev, err := readJudged(filepath.Join(c.Data, "judged", "webfaq-judged.jsonl.gz"))
	if err != nil {
		return err
	}
	articles, err := readArticles(c.Marks, filepath.Join(c.Data, "articles"))
	if err != nil {
		return err
	}
	rt, err := models.Open(ctx, models.Options{Download: true})
	if err != nil {
		return err
	}
	defer rt.Close()
	model, err := bert.OpenMiniLM(ctx, rt) // the cross-encoder has the same vocabulary
	if err != nil {
		return err
	}
	if err := os.MkdirAll(c.Out, 0o777); err != nil {
		return err
	}
	for name, pairs := range map[string][]pair{
		"synthetic": synthesize(passages),
		"judged":    train,
		"tuning":    screened(articles["tuning"]),
		"held-out":  screened(append(dev, articles["held-out"]...)),
	} {
		if err := write(filepath.Join(c.Out, name+".jsonl"), model.Tokenizer, pairs); err != nil {
			return err
		}
	}
	return nil
}

func write(path string, tokenizer *bert.Tokenizer, pairs []pair) error {
	var lines bytes.Buffer
	for _, p := range pairs {
		ids, types := evidence.Tokens(tokenizer, p.Pair)
		example := map[string]any{"ids": ids, "types": types, "marks": p.Marks, "system": p.System, "page": p.Page, "features": evidence.Features(p.Pair)}
		if err := json.NewEncoder(&lines).Encode(example); err != nil {
			return err
		}
	}
	return os.WriteFile(path, lines.Bytes(), 0o666)
}
