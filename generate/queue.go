package generate

import (
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/protege-qg/protege/internal/t5"
	"github.com/protege-qg/protege/models"
)

// How many rows a worker takes for a step, if there are that many. With fewer than fewRows a step
// is no shorter, since it must read the weights anyway; with more than manyRows a row is no cheaper.
const (
	fewRows  = 6
	manyRows = 64
)

// A queue shares a few workers, one for each thread, among all callers. A worker encodes the next
// passage whenever the model has room for it, and otherwise steps its share of those that are
// encoded. It starts when there is work and ends when there is none, so an idle model has no goroutines.
type queue struct {
	model   *t5.Model
	threads int
	closed  context.Context
	stop    context.CancelFunc
	active  sync.WaitGroup

	mu       sync.Mutex
	waiting  []*call   // with jobs to encode, in the order of their turns
	ready    []*task   // encoded, and with no worker
	idle     []*worker // not running
	encoding int       // workers that are doing so
	stepping int       // rows that are with workers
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

func newQueue(model *t5.Model, threads int) *queue {
	q := &queue{model: model, threads: threads}
	for range threads {
		q.idle = append(q.idle, &worker{queue: q})
	}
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
		q.wake()
	}
}

// wake starts idle workers for as long as there are turns to give them.
func (q *queue) wake() {
	for len(q.idle) > 0 {
		t := q.nextTurn()
		if len(t.tasks) == 0 {
			return
		}
		w := q.idle[len(q.idle)-1] // the latest to stop, whose memory is in use already
		q.idle = q.idle[:len(q.idle)-1]
		q.active.Go(func() { w.run(t) })
	}
}

// exchange takes back the tasks of w's last turn and returns its next. With an empty one, w is idle.
func (q *queue) exchange(w *worker, last turn) turn {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.stepping -= last.rows; last.encode {
		q.encoding--
	}
	for _, t := range last.tasks {
		switch {
		case t.call.ctx.Err() != nil:
			t.lane.Close()
		case t.lane.Rows() > 0:
			q.ready = append(q.ready, t)
		default:
			t.lane.Close()
			if t.call.pending--; t.call.pending == 0 {
				t.call.finish(errDone)
			}
		}
	}
	next := q.nextTurn()
	if len(next.tasks) == 0 {
		q.idle = append(q.idle, w)
	}
	q.wake()
	return next
}

func (q *queue) nextTurn() turn {
	if q.closed.Err() != nil {
		return turn{}
	}
	if t := q.admit(); t != nil {
		q.encoding++
		return turn{tasks: []*task{t}, encode: true}
	}
	return q.share()
}

// admit starts the job whose turn it is, if the model has room for it.
func (q *queue) admit() *task {
	for len(q.waiting) > 0 && q.waiting[0].ctx.Err() != nil {
		q.waiting = slices.Delete(q.waiting, 0, 1)
	}
	if len(q.waiting) == 0 {
		return nil
	}
	c := q.waiting[0]
	j := c.jobs[0]
	lane := q.model.Admit(j.input)
	if lane == nil {
		return nil
	}
	j.call, c.jobs, q.waiting = c, c.jobs[1:], slices.Delete(q.waiting, 0, 1)
	if len(c.jobs) > 0 {
		q.waiting = append(q.waiting, c)
	}
	return &task{j, lane, newGreedy(len(j.questions), t5.MaxOutput, j.beams)}
}

// share takes the tasks that have waited longest, up to an equal part of all rows for each
// worker that is not encoding.
func (q *queue) share() (t turn) {
	all := q.stepping
	for _, ready := range q.ready {
		all += ready.lane.Rows()
	}
	wanted := min(max(all/(q.threads-q.encoding), fewRows), manyRows)
	for _, ready := range q.ready {
		if t.rows >= wanted {
			break
		}
		t.tasks, t.rows = append(t.tasks, ready), t.rows+ready.lane.Rows()
	}
	q.ready, q.stepping = slices.Delete(q.ready, 0, len(t.tasks)), q.stepping+t.rows
	return t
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
	for _, t := range q.ready {
		t.lane.Close()
	}
	for _, w := range q.idle {
		if w.runner != nil {
			err = errors.Join(err, w.runner.Close())
		}
	}
	return true, err
}
