package generate

import (
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/protege-qg/protege/internal/t5"
	"github.com/protege-qg/protege/models"
)

// A queue shares a few workers among all callers. Each worker has one thread and one batch,
// which it refills as passages finish. A worker starts when there is work and ends when there
// is none, so an idle model has no goroutines.
type queue struct {
	model  *t5.Model
	closed context.Context
	stop   context.CancelFunc
	active sync.WaitGroup

	mu      sync.Mutex
	waiting []*call     // in the order of their turns
	idle    int         // workers that could still start
	spare   []*t5.Batch // left by workers that ended
}

// A call is the jobs of one caller.
type call struct {
	ctx     context.Context
	finish  context.CancelCauseFunc
	jobs    []*job // not yet started
	pending int    // not yet finished
}

// errDone ends a call that succeeded.
var errDone = errors.New("done")

func newQueue(model *t5.Model, workers int) *queue {
	q := &queue{model: model, idle: workers}
	q.closed, q.stop = context.WithCancel(context.Background())
	return q
}

// run returns when all jobs are done, one has failed, ctx has ended or the queue is closed.
func (q *queue) run(ctx context.Context, jobs []*job) error {
	c := &call{jobs: jobs, pending: len(jobs)}
	c.ctx, c.finish = context.WithCancelCause(ctx)
	defer context.AfterFunc(q.closed, func() { c.finish(models.ErrClosed) })()
	q.submit(c)
	<-c.ctx.Done()
	if err := context.Cause(c.ctx); !errors.Is(err, errDone) {
		return err
	}
	return nil
}

func (q *queue) submit(c *call) {
	q.mu.Lock()
	defer q.mu.Unlock()
	switch {
	case q.closed.Err() != nil:
		c.finish(models.ErrClosed)
	case len(c.jobs) == 0:
		c.finish(errDone)
	default:
		q.waiting = append(q.waiting, c)
		for range min(q.idle, len(c.jobs)) {
			q.idle--
			w := &worker{queue: q}
			if n := len(q.spare); n > 0 {
				w.batch, q.spare = q.spare[n-1], q.spare[:n-1]
			}
			q.active.Go(w.run)
		}
	}
}

// next returns the job whose turn it is, or nil if there is none that w has room for.
// If w has nothing else to do either, it is retired.
func (q *queue) next(w *worker) (j *job, retired bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	for len(q.waiting) > 0 && q.waiting[0].ctx.Err() != nil {
		q.waiting = slices.Delete(q.waiting, 0, 1)
	}
	if len(q.waiting) == 0 || q.closed.Err() != nil {
		if len(w.tasks) == 0 {
			q.idle++
			if w.batch != nil {
				q.spare = append(q.spare, w.batch)
			}
		}
		return nil, len(w.tasks) == 0
	}
	c := q.waiting[0]
	if len(w.tasks) > 0 && !w.batch.Fits(c.jobs[0].input) {
		return nil, false
	}
	j, c.jobs = c.jobs[0], c.jobs[1:]
	j.call, q.waiting = c, slices.Delete(q.waiting, 0, 1)
	if len(c.jobs) > 0 {
		q.waiting = append(q.waiting, c)
	}
	return j, false
}

func (q *queue) done(j *job) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if j.call.pending--; j.call.pending == 0 {
		j.call.finish(errDone)
	}
}

// close ends all calls and waits for the workers. It reports whether it was the first to do so.
func (q *queue) close() (first bool, err error) {
	q.mu.Lock()
	first = q.closed.Err() == nil
	q.stop()
	q.mu.Unlock()
	if !first {
		return false, nil
	}
	q.active.Wait()
	for _, batch := range q.spare {
		err = errors.Join(err, batch.Close())
	}
	return true, err
}
