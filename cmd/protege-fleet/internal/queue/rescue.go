package queue

import (
	"context"
	"encoding/json"
	"fmt"
	"sync"
	"time"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver"
	"github.com/riverqueue/river/rivertype"
)

// River can tell a dead worker's job from a long one only by its age. Here a
// running job counts up in its output, and every worker watches those counts.
// No two machines' clocks are compared.

// missedBeats is how long a job may show no sign of life.
const missedBeats = 6

// keepAlive shows that a job is being worked on, until stop is called.
func (r *runner) keepAlive(ctx context.Context, id int64) (stop func()) {
	alive, cancel := context.WithCancel(ctx)
	var beating sync.WaitGroup
	beating.Go(func() {
		for count := 1; pause(alive, r.Beat); count++ {
			try, cancel := context.WithTimeout(ctx, missedBeats*r.Beat/2)
			_, _ = r.client.JobUpdate(try, id, &river.JobUpdateParams{Output: count}) // the next beat makes up for it
			cancel()
		}
	})
	return func() { cancel(); beating.Wait() }
}

// rescueLost gives back the jobs whose workers have gone silent, until ctx ends.
func (r *runner) rescueLost(ctx context.Context) {
	var silence map[string]int // for how many beats each sign of life has been the latest
	for pause(ctx, r.Beat) {
		try, cancel := context.WithTimeout(ctx, missedBeats*r.Beat)
		// After an error it is nil: nobody could show life while the database was away.
		silence = r.watch(try, silence)
		cancel()
	}
}

func (r *runner) watch(ctx context.Context, before map[string]int) map[string]int {
	// A lost job soon is among the oldest, and watching all would not scale with the fleet.
	running, err := r.client.JobList(ctx, river.NewJobListParams().States(rivertype.JobStateRunning).Queues(r.Model.Digest).First(200))
	if err != nil {
		return nil
	}
	silence := map[string]int{}
	for _, job := range running.Jobs {
		sign := fmt.Sprint(job.ID, job.AttemptedAt, string(job.Output()))
		if silence[sign] = before[sign] + 1; silence[sign] > missedBeats {
			if err := r.rescue(ctx, job); err != nil {
				return nil
			}
		}
	}
	return silence
}

// rescue counts a lost attempt as a failure, so that a page that kills its workers is set aside too.
func (r *runner) rescue(ctx context.Context, job *rivertype.JobRow) error {
	now, worker := time.Now(), job.AttemptedBy[len(job.AttemptedBy)-1]
	r.Log.Warn("taking back a document from a silent worker", "worker", worker, "attempt", job.Attempt)
	cause, err := json.Marshal(rivertype.AttemptError{At: now, Attempt: job.Attempt, Error: "worker " + worker + " died or was cut off while it held this document"})
	if err != nil {
		return err
	}
	state, finalized := rivertype.JobStateAvailable, (*time.Time)(nil)
	if job.Attempt >= job.MaxAttempts {
		state, finalized = rivertype.JobStateDiscarded, &now
	}
	_, err = r.driver.GetExecutor().JobRescueMany(ctx, &riverdriver.JobRescueManyParams{
		ID:           []int64{job.ID},
		Error:        [][]byte{cause},
		State:        []string{string(state)},
		FinalizedAt:  []*time.Time{finalized},
		ScheduledAt:  []time.Time{r.retryAt(job)},
		StuckHorizon: job.AttemptedAt.Add(time.Millisecond), // not a later attempt
	})
	return err
}
