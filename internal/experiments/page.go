package main

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"os"
	"strings"

	"github.com/google/renameio/v2/maybe"

	"github.com/protege-qg/protege/internal/eval"
)

// paper.json has the figures of Puranik et al. (2023) and, for "graph", of Dara et al. (2023).
//
//go:embed paper.json
var paperJSON []byte

// paper holds published scores, by "set/system". Its webfaq is the paper's SearchQA.
var paper = func() (scores map[string]map[string]float64) {
	if err := json.Unmarshal(paperJSON, &scores); err != nil {
		panic(err)
	}
	return scores
}()

// A column shows one of eval's scores.
type column struct {
	title, score string
	decimals     int
}

var (
	full     = column{"Sets of 3", "dist1", 0} // the passages that Dist-1 rests on
	number   = column{"Questions a passage", "questions", 2}
	dist1    = column{"Dist-1", "dist1", 3}
	lexical  = []column{dist1, {"Dist-2", "dist2", 3}, {"Dist-3", "dist3", 3}, {"Ent-1", "ent1", 2}, {"Ent-2", "ent2", 2}, {"Ent-3", "ent3", 2}}
	similar  = column{"BERTScore ↓", "self_bertscore", 3}
	faithful = column{"Fidelity", "fidelity", 3}
	selector = column{"Selector's score", "selector", 3}
	bleu     = column{"BLEU-4", "sentence_bleu", 3}
	rougeL   = column{"ROUGE-L", "rouge_l", 3}
	aimed    = []column{{"METEOR", "meteor", 3}, bleu, rougeL}
	accuracy = column{"Accuracy", "exact_match", 3}
)

// top returns the scores of the best of the first n questions.
func top(n int) (columns []column) {
	for i, score := range []string{"meteor", "bleu", "rouge_l"} {
		columns = append(columns, column{fmt.Sprintf("Top-%d %s", n, aimed[i].title), fmt.Sprintf("top%d_%s", n, score), 3})
	}
	return columns
}

// format gives a mean, and half the width of its interval.
func (c column) format(e eval.Estimate) string {
	switch {
	case c == full:
		return fmt.Sprint(e.Passages)
	case e.Passages < 2:
		return ""
	}
	return fmt.Sprintf("%.*f ±%.*f", c.decimals, e.Value, c.decimals, (e.High-e.Low)/2)
}

// A table is Markdown: some labels, then a cell for each column.
type table struct {
	titles  []string
	columns []column
	lines   []string
}

func newTable(columns []column, titles ...string) *table {
	for _, c := range columns {
		titles = append(titles, c.title)
	}
	return &table{titles: titles, columns: columns}
}

func (t *table) add(r eval.Result, published map[string]float64, cells ...string) {
	for _, c := range t.columns {
		cell := c.format(r.Get(c.score))
		if theirs, ok := published[c.score]; ok && c != full {
			cell += fmt.Sprintf(" (%.*f)", c.decimals, theirs)
		}
		cells = append(cells, cell)
	}
	t.line(cells...)
}

func (t *table) line(cells ...string) { t.lines = append(t.lines, markdownRow(cells)) }

func markdownRow(cells []string) string { return "| " + strings.Join(cells, " | ") + " |\n" }

func (t *table) String() string {
	return markdownRow(t.titles) + strings.Repeat("|---", len(t.titles)) + "|\n" + strings.Join(t.lines, "")
}

// margin says whether a gain is as large as was claimed.
func margin(gain eval.Estimate, claim, published float64) string {
	verdict := "No"
	if gain.Value >= claim {
		verdict = "Yes"
	}
	return fmt.Sprintf("**%s**: %+.1f%% [%+.1f, %+.1f] (%+.0f%%)", verdict, 100*gain.Value, 100*gain.Low, 100*gain.High, 100*published)
}

// paperGain is the paper's own margin. Its fidelity stands for both of ours.
func paperGain(s set, c column) float64 {
	if c == selector {
		c = faithful
	}
	of := func(system string) float64 { return paper[s.name+"/"+system][c.score] }
	return of(ours)/max(of(baselineBeam), of(baselinePrompt)) - 1
}

// fill replaces what a page has between the markers of the named table.
func fill(page, name, text string) error {
	data, err := os.ReadFile(page)
	if err != nil {
		return err
	}
	begin, end := "<!-- "+name+" -->", "<!-- /"+name+" -->"
	before, rest, _ := strings.Cut(string(data), begin)
	_, after, found := strings.Cut(rest, end)
	if !found {
		return fmt.Errorf("%s has no place for the table; add the lines %s and %s", page, begin, end)
	}
	return maybe.WriteFile(page, []byte(before+begin+"\n\n"+text+"\n"+end+after), 0o666)
}
