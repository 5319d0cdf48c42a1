package main

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/protege-qg/protege/document"
	"github.com/protege-qg/protege/generate"
	"github.com/protege-qg/protege/internal/backend"
	"github.com/protege-qg/protege/internal/dataset"
	"github.com/protege-qg/protege/internal/eval"
	"github.com/protege-qg/protege/metrics"
	"github.com/protege-qg/protege/metrics/bertscore"
	"github.com/protege-qg/protege/metrics/fidelity"
	"github.com/protege-qg/protege/models"
	"github.com/protege-qg/protege/prompts"
	"github.com/protege-qg/protege/selectkb"
)

const (
	k    = 3
	seed = 1

	passagesPerThread = 8 // keeps the generator's batches full
)

// A lab measures systems on samples. After its first error it does nothing more,
// which lets a table be written as a plain list of its rows.
type lab struct {
	command
	ctx   context.Context
	log   io.Writer
	rt    *models.Runtime
	cache *cache
	err   error

	sets      map[set][]dataset.Passage
	models    map[string]*generate.Model
	relevance selectkb.Relevance
	judge     func() (*fidelity.Judge, error)
	scorer    func() (*bertscore.Scorer, error)

	pending []unscored
}

// unscored is a line of the file that fidelity.py reads.
type unscored struct {
	Key      string `json:"key"`
	Question string `json:"question"`
	Passage  string `json:"passage"`
}

func newLab(ctx context.Context, c command, rt *models.Runtime, log io.Writer) (l *lab, err error) {
	l = &lab{
		command: c, ctx: ctx, log: log, rt: rt, sets: map[set][]dataset.Passage{}, models: map[string]*generate.Model{},
		judge:  sync.OnceValues(func() (*fidelity.Judge, error) { return fidelity.Open(ctx, rt) }),
		scorer: sync.OnceValues(func() (*bertscore.Scorer, error) { return bertscore.Open(ctx, rt, bertscore.Options{}) }),
	}
	if err := os.MkdirAll(filepath.Join(c.Work, "questions"), 0o777); err != nil {
		return nil, err
	}
	l.cache, err = openCache(filepath.Join(c.Work, "cache.jsonl"))
	return l, err
}

func (l *lab) close() error {
	err := l.cache.file.Close()
	for _, m := range l.models {
		err = errors.Join(err, m.Close())
	}
	return err
}

// ok keeps the first error, and reports whether there has been none.
func (l *lab) ok(err error) bool {
	l.err = cmp.Or(l.err, err)
	return l.err == nil
}

// A set is a file of passages.
type set struct{ name, file string }

// A sample is the passages of a set that a table's systems are compared on.
type sample struct {
	set
	passages []dataset.Passage
	few      []dataset.Passage // those that get a BERTScore
}

func (l *lab) read(s set) []dataset.Passage {
	if l.sets[s] == nil {
		passages, err := dataset.Read(filepath.Join(l.Data, s.file+".jsonl.gz"))
		l.ok(err)
		for i, p := range passages {
			if p.Sentences == nil { // once, not by each prompter in each table
				passages[i].Sentences = document.Sentences(p.Text)
			}
		}
		l.sets[s] = passages
	}
	return slices.Clone(l.sets[s])
}

// sample draws n of the passages that have a reference, and k prompts from each of prompters.
// So sets are of equal size, and no system has a say in which passages count.
func (l *lab) sample(s set, n int, prompters ...prompts.Prompter) sample {
	passages := slices.DeleteFunc(l.read(s), func(p dataset.Passage) bool {
		short := func(prompter prompts.Prompter) bool {
			list, err := prompter.Prompts(l.ctx, p.Passage)
			return !l.ok(err) || len(list) < k
		}
		return !slices.ContainsFunc(p.QAs, func(qa dataset.QA) bool { return qa.Answerable }) || slices.ContainsFunc(prompters, short)
	})
	if len(passages) == 0 {
		l.ok(fmt.Errorf("%s has no passage with a reference and %d prompts", s.file, k))
	}
	drawn := sample{set: s, passages: eval.Sample(passages, n, seed)}
	if l.BERTScore > 0 {
		drawn.few = eval.Sample(passages, min(n, l.BERTScore), seed)
	}
	return drawn
}

// measure runs a system, with only those of the costly scores that columns show.
func (l *lab) measure(s sample, system eval.System, columns []column) eval.Result {
	if l.err != nil {
		return eval.Result{}
	}
	options := eval.Options{K: k, Workers: passagesPerThread * backend.Threads(l.rt), Nearest: slices.Contains(columns, accuracy)}
	if slices.Contains(columns, faithful) && l.Pending == "" {
		options.Fidelity = metrics.Func(l.fidelity)
	}
	if slices.Contains(columns, similar) && l.Pending == "" {
		options.Similarity = l.similarity(s.few)
	}
	_, _ = fmt.Fprintf(l.log, "%s, %d passages: %s\n", s.file, len(s.passages), system.Name)
	result, err := eval.Run(l.ctx, system, s.passages, options)
	switch {
	case !l.ok(err):
	case l.Pending == "":
		l.ok(writeLines(filepath.Join(l.Work, "questions", s.file+" "+system.Name+".jsonl"), result.Outputs))
	case slices.Contains(columns, faithful):
		for i, out := range result.Outputs {
			for _, q := range out.Questions {
				l.pending = append(l.pending, unscored{fidelityKey(q, s.passages[i].Text), q, s.passages[i].Text})
			}
		}
	}
	return result
}

func fidelityKey(question, passage string) string { return keyOf("fidelity", question, passage) }

func (l *lab) fidelity(ctx context.Context, s metrics.Set) (metrics.Scores, error) {
	score := metrics.Score{Name: faithful.score}
	for i, q := range s.Questions {
		p, err := remember(l.cache, fidelityKey(q, s.Passages[i]), func() (float64, error) {
			judge, err := l.judge()
			if err != nil {
				return 0, err
			}
			return judge.Answerable(ctx, q, s.Passages[i])
		})
		if err != nil {
			return nil, err
		}
		score.Value += p / float64(len(s.Questions))
	}
	return metrics.Scores{score}, nil
}

// similarity gives the questions of the chosen passages a BERTScore, and others none.
func (l *lab) similarity(chosen []dataset.Passage) metrics.Metrics {
	return metrics.Func(func(ctx context.Context, s metrics.Set) (metrics.Scores, error) {
		if !slices.ContainsFunc(chosen, func(p dataset.Passage) bool { return p.Text == s.Passages[0] }) {
			return nil, nil
		}
		return remember(l.cache, keyOf("bertscore", slices.Sorted(slices.Values(s.Questions))), func() (metrics.Scores, error) {
			scorer, err := l.scorer()
			if err != nil {
				return nil, err
			}
			return scorer.Pairwise().Measure(ctx, s)
		})
	})
}

func (l *lab) writePending() error {
	slices.SortFunc(l.pending, func(a, b unscored) int { return cmp.Or(cmp.Compare(a.Passage, b.Passage), cmp.Compare(a.Key, b.Key)) })
	return writeLines(l.Pending, slices.DeleteFunc(slices.Compact(l.pending), func(u unscored) bool { return l.cache.get(u.Key) != nil }))
}

func writeLines[T any](path string, records []T) error {
	var lines bytes.Buffer
	for _, r := range records {
		if err := json.NewEncoder(&lines).Encode(r); err != nil {
			return err
		}
	}
	return os.WriteFile(path, lines.Bytes(), 0o666)
}
