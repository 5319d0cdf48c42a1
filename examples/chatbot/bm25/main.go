// Bm25 measures whether indexing the generated questions with their passages helps a search.
//
//	bm25 [-model base|small] [-pool N] [-questions FILE] SET...
//
// The passages of all the sets, up to N in the order given, make one pool. Each set's own
// questions are the queries, and a query's passage is the only right result for it.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"

	"github.com/protege-qg/protege/internal/dataset"
)

type passage struct {
	dataset.Passage
	set string
}

func main() {
	model := flag.String("model", "base", "the question model")
	size := flag.Int("pool", 1000, "the most passages")
	cache := flag.String("questions", "", "a `file` that keeps the generated questions between runs; use one for each model")
	flag.Parse()
	log.SetFlags(0)
	if err := run(flag.Args(), *size, *model, *cache); err != nil {
		log.Fatal(err)
	}
}

func run(sets []string, size int, model, cache string) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	pool, err := readPool(sets, size)
	if err != nil {
		return err
	}
	questions, err := generate(ctx, pool, model, cache)
	if err != nil {
		return err
	}
	alone := reciprocalRanks(pool, func(passage) []string { return nil })
	selected := reciprocalRanks(pool, func(p passage) []string { return questions[p.ID].Selected })
	all := reciprocalRanks(pool, func(p passage) []string { return slices.Concat(questions[p.ID].Selected, questions[p.ID].Dropped) })

	fmt.Printf("MRR@10 in a pool of %d passages, with the gain and its 95%% interval\n\n", len(pool))
	fmt.Println("| Set | Queries | Passages alone | With the selected questions | With every candidate |\n|---|---|---|---|---|")
	for _, set := range sets {
		if base := alone[set]; len(base) > 0 {
			fmt.Printf("| %s | %d | %.3f | %s | %s |\n", strings.TrimSuffix(filepath.Base(set), ".jsonl.gz"),
				len(base), sum(base)/float64(len(base)), compare(base, selected[set]), compare(base, all[set]))
		}
	}
	return nil
}

// readPool takes a seeded sample of the set that does not fit.
func readPool(sets []string, size int) ([]passage, error) {
	var pool []passage
	for _, set := range sets {
		passages, err := dataset.Read(set)
		if err != nil {
			return nil, err
		}
		for _, i := range rand.New(rand.NewPCG(1, 1)).Perm(len(passages)) {
			if len(pool) < size {
				pool = append(pool, passage{passages[i], set})
			}
		}
	}
	if len(pool) == 0 {
		return nil, errors.New("no passages; name one or more sets, and a -pool of 1 or more")
	}
	return pool, nil
}

// reciprocalRanks returns the score of each query, by set, when each passage is indexed with its expansion.
func reciprocalRanks(pool []passage, expansion func(passage) []string) map[string][]float64 {
	texts := make([]string, len(pool))
	for i, p := range pool {
		texts[i] = strings.Join(append([]string{p.Title, p.Heading, p.Text}, expansion(p)...), "\n")
	}
	index := newIndex(texts)
	ranks := map[string][]float64{}
	for i, p := range pool {
		for _, qa := range p.QAs {
			if qa.Answerable {
				ranks[p.set] = append(ranks[p.set], reciprocalRank(index.scores(qa.Question), i))
			}
		}
	}
	return ranks
}

// compare gives the mean of after, and its relative gain with a paired bootstrap interval over queries.
func compare(before, after []float64) string {
	const samples = 2000
	random := rand.New(rand.NewPCG(1, 2))
	gains := make([]float64, samples)
	for n := range gains {
		var b, a float64
		for range before {
			i := random.IntN(len(before))
			b, a = b+before[i], a+after[i]
		}
		gains[n] = 100 * (a/b - 1)
	}
	slices.Sort(gains)
	return fmt.Sprintf("%.3f, %+.1f%% (%+.1f to %+.1f)", sum(after)/float64(len(after)),
		100*(sum(after)/sum(before)-1), gains[samples/40], gains[samples-1-samples/40])
}

func sum(values []float64) (total float64) {
	for _, v := range values {
		total += v
	}
	return total
}
