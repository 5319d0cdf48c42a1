// Command quiz fits the check on quiz items to labelled drafts, and writes its weights to
// standard output. With -vocab it writes the reviewer's examples instead. Without -labels it
// lists the drafts, as JSON Lines to be labelled.
//
//	quiz -pairs judged.jsonl.gz -labels quiz-labels.txt PASSAGES... > check.bin
package main

import (
	"bufio"
	"encoding/json"
	"flag"
	"fmt"
	"hash/fnv"
	"io"
	"iter"
	"log"
	"os"

	"github.com/protege-qg/protege/internal/quizdraft"
)

func main() {
	log.SetFlags(0)
	pairs := flag.String("pairs", "", "the judged pairs on the passages")
	labels := flag.String("labels", "", "the labels to fit")
	vocabulary := flag.String("vocab", "", "the cross-encoder's vocab.txt")
	flag.Parse()
	if *pairs == "" || flag.NArg() == 0 {
		log.Fatal("usage: quiz -pairs FILE [-labels FILE [-vocab FILE]] PASSAGES...")
	}
	if err := run(flag.Args(), *pairs, *labels, *vocabulary); err != nil {
		log.Fatal(err)
	}
}

func run(files []string, pairs, labels, vocabulary string) error {
	pages, err := readPages(files, pairs)
	if err != nil {
		return err
	}
	if labels == "" {
		return list(os.Stdout, pages)
	}
	if vocabulary != "" {
		return writeReadings(os.Stdout, pages, labels, vocabulary)
	}
	examples, err := labelled(pages, labels)
	if err != nil {
		return err
	}
	_, err = os.Stdout.Write(fit(examples))
	return err
}

// drafts yields every draft of a page with its ID. That is a hash of what a reader sees,
// so a label outlives any change of the rules that leaves its draft the same.
func drafts(p *quizdraft.Page) iter.Seq2[string, quizdraft.Draft] {
	return func(yield func(string, quizdraft.Draft) bool) {
		wanted := true
		for _, drafter := range []quizdraft.Drafter{quizdraft.Clozes, quizdraft.Factoids, quizdraft.Definitions,
			quizdraft.Explanations, quizdraft.Choices, quizdraft.Statements, quizdraft.Matchings} {
			drafter(p, func(d quizdraft.Draft) {
				hash := fnv.New64a()
				_, _ = fmt.Fprintln(hash, d.Rule, d.Topic, d.Question, d.Key, d.Terms, d.Meanings)
				wanted = wanted && yield(fmt.Sprintf("%012x", hash.Sum64()>>16), d)
			})
		}
	}
}

// list writes each draft with its chance by the present weights, and the text round its source.
func list(w io.Writer, pages []*quizdraft.Page) error {
	buffer := bufio.NewWriter(w)
	lines := json.NewEncoder(buffer)
	for _, p := range pages {
		for id, d := range drafts(p) {
			d.Chance, d.Cues = d.Estimate(), nil
			before, after := p.Text[max(0, d.Start-200):d.Start], p.Text[d.End:min(len(p.Text), d.End+120)]
			if err := lines.Encode(map[string]any{"id": id, "page": p.ID, "draft": d, "before": before, "quote": d.Of(p.Text), "after": after}); err != nil {
				return err
			}
		}
	}
	return buffer.Flush()
}
