package kb

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"sync"

	"github.com/protege-qg/protege/document"
)

// A job is the part of a page that has to be asked about.
type job struct {
	*page
	pending  []int // indexes into passages
	existing []Pair
	done     chan struct{}

	pairs, repeats []Pair
	err            error
}

// changed returns a job for each page that has new passages, and settles the others.
func (u *update) changed(pages []*page) []*job {
	var jobs []*job
	for _, pg := range pages {
		j := &job{page: pg, pending: u.pending(pg), done: make(chan struct{})}
		if len(j.pending) == 0 {
			u.settle(j, nil)
			continue
		}
		for _, i := range u.bySource[pg.doc.ID] {
			if u.Pairs[i].bars() {
				j.existing = append(j.existing, u.Pairs[i])
			}
		}
		jobs = append(jobs, j)
	}
	return jobs
}

func (u *update) pending(pg *page) []int {
	asked := map[string]bool{}
	for _, i := range u.bySource[pg.doc.ID] {
		asked[u.Pairs[i].Passage] = true
	}
	for _, memo := range u.Memos[pg.doc.ID] {
		asked[memo.Passage] = !slices.ContainsFunc(memo.Repeats, func(id string) bool {
			i, ok := u.byID[id]
			return !ok || !u.Pairs[i].bars()
		})
	}
	var pending []int
	for i, key := range pg.keys {
		if !asked[key] {
			pending = append(pending, i)
		}
	}
	return pending
}

// extend runs the jobs side by side, but admits their pairs in order, so that
// which of two pages keeps a shared pair does not depend on timing.
func (u *update) extend(ctx context.Context, jobs []*job, ask AskFunc, checkpoint func(Base) error) error {
	ctx, cancel := context.WithCancel(ctx)
	defer start(ctx, jobs, ask).Wait()
	defer cancel()
	var failures []error
	for _, j := range jobs {
		<-j.done
		if j.err == nil {
			j.err = u.admit(j)
		}
		switch {
		case j.err == nil && checkpoint != nil:
			if err := checkpoint(u.Base); err != nil {
				return errors.Join(append(failures, err)...)
			}
		case j.err != nil && ctx.Err() == nil:
			failures = append(failures, j.err)
		}
	}
	return errors.Join(failures...)
}

func start(ctx context.Context, jobs []*job, ask AskFunc) *sync.WaitGroup {
	queue := make(chan *job, len(jobs))
	for _, j := range jobs {
		queue <- j
	}
	close(queue)
	var workers sync.WaitGroup
	for range min(len(jobs), 8*runtime.GOMAXPROCS(0)) { // enough short pages to fill a generator's batches
		workers.Go(func() {
			for j := range queue {
				j.run(ctx, ask)
			}
		})
	}
	return &workers
}

func (j *job) run(ctx context.Context, ask AskFunc) {
	defer close(j.done)
	defer func() { // the caller could not recover it on this goroutine
		if r := recover(); r != nil {
			j.err = fmt.Errorf("%s: asking panicked: %v", j.doc.ID, r)
		}
	}()
	if j.err = ctx.Err(); j.err != nil {
		return
	}
	passages := make([]document.Passage, len(j.pending))
	for n, i := range j.pending {
		passages[n] = j.passages[i]
	}
	j.pairs, j.repeats, j.err = ask(ctx, j.doc, passages, j.existing)
}
