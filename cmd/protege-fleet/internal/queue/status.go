package queue

import (
	"context"
	"database/sql"
	"time"

	"github.com/riverqueue/river"
)

// The states of a page p, and the SQL that derives them.
const (
	done    = "done"
	running = "running"
	waiting = "waiting"
	failed  = "failed"

	pageJoins = `LEFT JOIN protege_results r ON r.key = p.key LEFT JOIN river_job j ON j.id = p.job`
	pageState = `CASE WHEN r.key IS NOT NULL THEN 'done' WHEN j.state = 'running' THEN 'running'
		WHEN j.state IN ('available', 'retryable', 'scheduled') THEN 'waiting' ELSE 'failed' END`
	allSources = `protege_sources s JOIN protege_pages p ON p.key = s.key ` + pageJoins
)

// Status counts sources by the state of their pages.
type Status struct {
	Done, Running, Waiting, Failed int
	// Left counts the running and waiting sources by their model.
	Left map[Model]int
}

// Status returns the progress of the whole queue.
func (q *Queue) Status(ctx context.Context) (Status, error) {
	s := Status{Left: map[Model]int{}}
	counts := map[string]*int{done: &s.Done, running: &s.Running, waiting: &s.Waiting, failed: &s.Failed}
	var state string
	var model Model
	var n int
	err := q.each(ctx, `SELECT `+pageState+`, p.model_name, p.model, count(*) FROM `+allSources+` GROUP BY 1, 2, 3`,
		[]any{&state, &model.Name, &model.Digest, &n}, func() error {
			*counts[state] += n
			if state == running || state == waiting {
				s.Left[model] += n
			}
			return nil
		})
	return s, err
}

// Rate returns the pages finished in a minute, averaged over the results of the
// last ten minutes, or 0 if there are too few to say.
func (q *Queue) Rate(ctx context.Context) (float64, error) {
	var n, first, last float64
	err := q.db.QueryRowContext(ctx, `SELECT count(*), coalesce(min(finished), 0), coalesce(max(finished), 0) FROM protege_results WHERE finished > $1`,
		time.Now().Add(-10*time.Minute).UnixMilli()).Scan(&n, &first, &last)
	if err != nil || first == last {
		return 0, err
	}
	return (n - 1) / (last - first) * float64(time.Minute.Milliseconds()), nil
}

// A Failure is a source that was set aside.
type Failure struct{ Source, Cause string }

// Failures lists the sources that were set aside, in order.
func (q *Queue) Failures(ctx context.Context) ([]Failure, error) {
	var (
		failures []Failure
		ids      []sql.NullInt64
		source   []byte
		id       sql.NullInt64
	)
	err := q.each(ctx, `SELECT s.source, j.id FROM `+allSources+` WHERE `+pageState+` = 'failed' ORDER BY s.source`, []any{&source, &id}, func() error {
		failures, ids = append(failures, Failure{string(source), "its job was removed"}), append(ids, id)
		return nil
	})
	if err != nil {
		return nil, err
	}
	client, err := river.NewClient(q.driver, &river.Config{})
	if err != nil {
		return nil, err
	}
	for i, id := range ids {
		if !id.Valid {
			continue
		}
		job, err := client.JobGet(ctx, id.Int64)
		if err != nil {
			return nil, err
		}
		if n := len(job.Errors); n > 0 {
			failures[i].Cause = job.Errors[n-1].Error
		}
	}
	return failures, nil
}
