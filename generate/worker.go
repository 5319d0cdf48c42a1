package generate

import (
	"slices"

	"github.com/protege-qg/protege/internal/t5"
)

// A worker runs the jobs in one batch.
type worker struct {
	*queue
	batch *t5.Batch // made for its first job
	tasks []task
}

// A task is a job in progress.
type task struct {
	*job
	lane   *t5.Lane
	search *greedy
}

// run fills the batch whenever it has room, and otherwise writes the next tokens.
func (w *worker) run() {
	for {
		switch j, retired := w.next(w); {
		case retired:
			return
		case j == nil:
			w.step()
		default:
			if err := w.start(j); err != nil {
				j.call.finish(err)
			}
		}
	}
}

func (w *worker) start(j *job) (err error) {
	if w.batch == nil {
		if w.batch, err = w.model.NewBatch(); err != nil {
			return err
		}
	}
	lane, err := w.batch.Add(j.call.ctx, j.input)
	if err != nil {
		return err
	}
	w.tasks = append(w.tasks, task{j, lane, newGreedy(len(j.questions), t5.MaxOutput, j.beams)})
	return nil
}

func (w *worker) step() {
	err := w.batch.Step(w.closed)
	w.tasks = slices.DeleteFunc(w.tasks, func(t task) bool {
		if err != nil && w.closed.Err() == nil {
			t.call.finish(err)
		}
		if err == nil && t.call.ctx.Err() == nil && w.advance(t) {
			return false
		}
		w.batch.Remove(t.lane)
		return true
	})
}

// advance chooses a task's next tokens, and reports whether it needs another step.
func (w *worker) advance(t task) bool {
	rows, tokens := t.search.advance(t.lane.Logits, t.lane.Token)
	if len(rows) == 0 {
		t.record(w.model, t.search.hypotheses)
		for i := range t.questions {
			if !t.questions[i].Unfinished {
				t.questions[i].Confidence = t.lane.Confidence[i]
			}
		}
		w.done(t.job)
		return false
	}
	t.lane.Extend(rows, tokens)
	return true
}
