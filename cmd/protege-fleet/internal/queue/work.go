package queue

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"sync"
	"sync/atomic"
	"time"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver"
	"github.com/riverqueue/river/rivertype"

	"github.com/protege-qg/protege/document"
	"github.com/protege-qg/protege/kb"
)

// Worker says how to work.
type Worker struct {
	Model Model
	Ask   func(context.Context, document.Document, Settings) ([]kb.Pair, error)
	Jobs  int  // how many pages to hold at once
	Drain bool // stop when the model has no page waiting or running
	// Beat is the unit of every wait: the time between a job's signs of life,
	// and the time that it has to finish once the worker is told to stop.
	Beat time.Duration
	Log  *slog.Logger
}

// Work asks about pages until ctx ends, and then gives back those that it holds.
func (q *Queue) Work(ctx context.Context, w Worker) error {
	r := &runner{Queue: q, Worker: w}
	workers := river.NewWorkers()
	river.AddWorker(workers, r)
	var err error
	r.client, err = river.NewClient(q.driver, &river.Config{
		Workers: workers,
		Queues:  map[string]river.QueueConfig{w.Model.Digest: {MaxWorkers: w.Jobs}},
		Logger:  slog.New(warnings{w.Log.Handler()}),
		// A page takes as long as it takes. This also turns off River's rescue
		// by age; rescueLost goes by signs of life instead.
		JobTimeout:        -1,
		SoftStopTimeout:   w.Beat,
		FetchCooldown:     river.FetchCooldownMin,
		FetchPollInterval: w.Beat / 5,
		// A result outlives its job. A failure's cause is in the job, so that stays.
		CompletedJobRetentionPeriod: time.Minute,
		DiscardedJobRetentionPeriod: -1,
	})
	if err != nil {
		return err
	}

	ctx, stop := context.WithCancel(ctx)
	var background sync.WaitGroup
	defer background.Wait()
	defer stop()
	if err := r.client.Start(ctx); err != nil {
		return err
	}
	background.Go(func() { r.rescueLost(ctx) })
	if w.Drain {
		r.waitUntilDrained(ctx)
		stop()
	}
	<-r.client.Stopped()
	return nil
}

type runner struct {
	river.WorkerDefaults[task]
	*Queue
	Worker
	client *river.Client[*sql.Tx]
	held   atomic.Int32 // jobs in progress here
}

func (r *runner) NextRetry(job *river.Job[task]) time.Time { return r.retryAt(job.JobRow) }

// retryAt is random, to part a page that crashes its worker from those that ran beside it.
func (r *runner) retryAt(job *rivertype.JobRow) time.Time {
	return time.Now().Add(rand.N(time.Duration(job.Attempt) * r.Beat / maxAttempts))
}

func (r *runner) Work(ctx context.Context, job *river.Job[task]) error {
	r.held.Add(1)
	defer r.held.Add(-1)
	defer r.keepAlive(ctx, job.ID)()

	var content []byte
	err := r.persist(ctx, func(ctx context.Context) error {
		return r.db.QueryRowContext(ctx, `SELECT content FROM protege_pages WHERE key = $1`, job.Args.Key).Scan(&content)
	})
	if err != nil {
		return err
	}
	pairs, err := r.ask(ctx, job.Args.Key, content)
	if err != nil {
		if ctx.Err() != nil {
			return ctx.Err() // which River does not count as an attempt
		}
		r.Log.Warn("a document failed; status names those that are set aside", "attempt", job.Attempt, "error", err)
		return err
	}
	return r.persist(ctx, func(ctx context.Context) error { return r.commit(ctx, job, pairs) })
}

func (r *runner) ask(ctx context.Context, key string, content []byte) ([]byte, error) {
	var p page
	if err := json.Unmarshal(content, &p); err != nil {
		return nil, err
	}
	// The page has no source of its own: Results gives each of its sources the pairs.
	pairs, err := r.Ask(ctx, document.Document{ID: "page " + key[:8], Title: p.Title, Text: p.Text}, p.Settings)
	if err != nil {
		return nil, err
	}
	return json.Marshal(pairs)
}

// commit stores a result and finishes its job, both or neither. A page that
// was run twice, by a worker wrongly taken for dead, keeps its first result.
func (r *runner) commit(ctx context.Context, job *river.Job[task], pairs []byte) error {
	return r.transact(ctx, func(tx *sql.Tx) error {
		_, err := tx.ExecContext(ctx, `INSERT INTO protege_results VALUES ($1, $2, $3) ON CONFLICT (key) DO NOTHING`,
			job.Args.Key, time.Now().UnixMilli(), pairs)
		if err != nil {
			return err
		}
		_, err = river.JobCompleteTx[riverdriver.Driver[*sql.Tx]](ctx, tx, job)
		if errors.Is(err, rivertype.ErrNotFound) {
			return nil // finished elsewhere, and cleared away
		}
		return err
	})
}

// persist repeats f while the database fails, so that an outage costs a page
// neither its result nor an attempt.
func (r *runner) persist(ctx context.Context, f func(context.Context) error) error {
	for {
		try, cancel := context.WithTimeout(ctx, 2*time.Minute) // a connection can go silent
		err := f(try)
		cancel()
		switch {
		case err == nil:
			return nil
		case errors.Is(err, sql.ErrNoRows):
			return fmt.Errorf("the page is gone from the database: %w", err)
		case ctx.Err() == nil:
			r.Log.Warn("waiting for the database", "error", err)
		}
		if !pause(ctx, r.Beat/2) {
			return ctx.Err()
		}
	}
}

func (r *runner) waitUntilDrained(ctx context.Context) {
	const query = `SELECT EXISTS (SELECT 1 FROM river_job WHERE state IN ('available', 'running', 'retryable', 'scheduled') AND queue = $1)`
	for pause(ctx, r.Beat/20) {
		left := true
		if r.held.Load() == 0 && r.db.QueryRowContext(ctx, query, r.Model.Digest).Scan(&left) == nil && !left {
			return
		}
	}
}

// warnings passes on only what needs attention.
type warnings struct{ slog.Handler }

func (warnings) Enabled(_ context.Context, level slog.Level) bool { return level >= slog.LevelWarn }
