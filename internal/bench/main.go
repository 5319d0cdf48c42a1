// Command bench races Protege against CTranslate2 int8 and PyTorch on the same passages, in one run.
// docs/speed.md gives the method and the results.
package main

import (
	"cmp"
	"fmt"
	"log"
	"os"
	"slices"

	"github.com/alecthomas/kong"

	"github.com/protege-qg/protege/internal/dataset"
)

// The systems that a trial can run. Only the last two are in Python.
const (
	ours        = "protege"
	kernels     = "kernels"
	ctranslate2 = "ctranslate2"
	pytorch     = "pytorch"
)

type race struct {
	Data     string `arg:"" type:"existingfile" help:"A passages file with sentence offsets."`
	Model    string `default:"base" enum:"base,small" help:"The size of all the models."`
	Threads  int    `default:"2" help:"Threads for all. The corpus also runs on one."`
	Passages int    `default:"60" help:"Passages in the corpus."`
	Words    int    `default:"1000" help:"Words in the page."`
	Python   string `default:"python3" help:"A Python with ctranslate2, transformers and torch."`
	Work     string `default:".build" help:"A folder for the peer's converted model."`

	err error `kong:"-"` // the first trial's failure, after which none is run
}

func main() {
	log.SetFlags(0)
	if os.Getenv(childVariable) != "" {
		if err := serve(); err != nil {
			log.Fatal(err)
		}
		return
	}
	var r race
	kong.Parse(&r)
	if err := r.run(); err != nil {
		log.Fatal(err)
	}
}

// A row is one workload on some threads.
type row struct {
	work       workload
	threads    int
	ours, peer result
}

func (r *race) run() error {
	passages, err := dataset.Read(r.Data)
	if err != nil {
		return err
	}
	if r.Passages < 1 || r.Passages > len(passages) || r.Threads < 1 {
		return fmt.Errorf("give 1 or more threads, and 1 to %d passages", len(passages))
	}
	corpus, page := corpusOf(passages, r.Passages), pageOf(passages, r.Words)
	rep := report{model: r.Model, kernels: r.try(trial{System: kernels, Threads: 1, Work: passageOf(passages, 150)})} // which also converts
	first := r.row(corpus, r.Threads, r.tune(corpus.sample()))
	best := []setting{first.peer.setting}
	rep.rows = []row{first, r.row(page, r.Threads, best)}
	for _, tokens := range []int{30, 150, 400} {
		rep.rows = append(rep.rows, r.row(passageOf(passages, tokens), r.Threads, loneSettings(best[0], r.Threads)))
	}
	if r.Threads > 1 {
		rep.rows = append(rep.rows, r.row(corpus, 1, best))
	}
	rep.long = r.try(trial{System: ours, Threads: r.Threads, Work: page.times(10), Repeats: 1})
	rep.torch = r.try(trial{System: pytorch, Threads: r.Threads, Work: corpus.thinned(4), Repeats: 1, Ours: first.ours.Questions, Setting: setting{1, 8, false}})
	if r.err == nil {
		rep.print(os.Stdout)
	}
	return r.err
}

// row times Protege twice, and the peer once in each setting.
func (r *race) row(work workload, threads int, settings []setting) row {
	mine := r.try(trial{System: ours, Threads: threads, Work: work, Repeats: 2})
	return row{work, threads, mine, r.rank(work, threads, mine.Questions, settings)[0]}
}

// rank returns CTranslate2's result in each setting, the fastest first.
func (r *race) rank(work workload, threads int, questions []string, settings []setting) (results []result) {
	for _, s := range settings {
		s.Workers = min(s.Workers, threads)
		results = append(results, r.try(trial{System: ctranslate2, Threads: threads, Work: work, Repeats: 1, Ours: questions, Setting: s}))
	}
	slices.SortStableFunc(results, fasterFirst)
	return results
}

func fasterFirst(a, b result) int { return cmp.Compare(a.Seconds, b.Seconds) }

// tune returns the peer's two best settings on a sample. The fastest is tried without the vocabulary map too.
func (r *race) tune(sample workload) []setting {
	settings := []setting{{1, 16, true}, {1, 32, true}}
	for _, batch := range []int{2, 4, 8, 16} {
		settings = append(settings, setting{r.Threads, batch, true})
	}
	questions := r.try(trial{System: ours, Threads: r.Threads, Work: sample, Repeats: 1}).Questions
	results := r.rank(sample, r.Threads, questions, settings)
	unmapped := results[0].setting
	unmapped.VocabularyMap = false
	results = append(results, r.rank(sample, r.Threads, questions, []setting{unmapped})...)
	slices.SortStableFunc(results, fasterFirst)
	return []setting{results[0].setting, results[1].setting}
}

// loneSettings are for a passage alone, which may be better spread over one worker's threads.
func loneSettings(best setting, threads int) []setting {
	if threads == 1 {
		return []setting{best}
	}
	return []setting{{1, 16, true}, {threads, best.Batch, true}}
}
