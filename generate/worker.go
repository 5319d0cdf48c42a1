package generate

import (
	"fmt"
	"runtime/debug"

	"github.com/protege-qg/protege/internal/t5"
	"github.com/protege-qg/protege/models"
)

// A worker takes turns from its queue, on one thread.
type worker struct {
	*queue
	runner *t5.Runner // made for its first turn
}

// A task is a job in progress.
type task struct {
	*job
	lane   *t5.Lane
	search *greedy
}

// A turn is one task to encode, or some to step together.
type turn struct {
	tasks  []*task
	encode bool
	rows   int // of those to step
}

func (w *worker) run(t turn) {
	for ; len(t.tasks) > 0; t = w.exchange(w, t) {
		if err := w.take(t); err != nil {
			if w.closed.Err() != nil {
				err = models.ErrClosed
			}
			for _, failed := range t.tasks {
				failed.call.finish(err)
			}
		}
	}
}

// take turns a panic into an error, since no caller could recover it on this goroutine.
func (w *worker) take(t turn) (err error) {
	defer func() {
		if r := recover(); r != nil {
			err = fmt.Errorf("the model panicked: %v\n%s", r, debug.Stack())
		}
	}()
	if w.runner == nil {
		if w.runner, err = w.model.NewRunner(); err != nil {
			return err
		}
	}
	if t.encode {
		return w.runner.Encode(t.tasks[0].call.ctx, t.tasks[0].lane)
	}
	return w.step(t.tasks)
}

// step writes the next token of each question, and records the tasks that this finishes.
func (w *worker) step(tasks []*task) error {
	lanes := make([]*t5.Lane, len(tasks))
	for i, t := range tasks {
		lanes[i] = t.lane
	}
	if err := w.runner.Step(w.closed, lanes); err != nil {
		return err
	}
	for _, t := range tasks {
		if t.lane.Extend(t.search.advance(t.lane.Logits, t.lane.Token)); t.lane.Rows() == 0 {
			t.record(w.model, t.search.hypotheses)
			t.grade()
		}
	}
	return nil
}

func (t *task) grade() {
	for i := range t.questions {
		if !t.questions[i].Unfinished {
			t.questions[i].Confidence = t.lane.Confidence[i]
		}
	}
}
