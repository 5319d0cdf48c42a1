package queue

import (
	"context"
	"crypto/sha256"
	"database/sql"
	"encoding/hex"
	"encoding/json"
	"errors"

	"github.com/riverqueue/river"

	"github.com/protege-qg/protege/document"
)

// maxAttempts is how often a page may fail, or lose its worker, before it is set aside.
const maxAttempts = 4

// Model identifies the weights that write the questions.
type Model struct {
	Name   string // as the user gave it
	Digest string // of its adapter; only workers with the same one take its jobs
}

// Settings say which pairs to keep; see protege.Request.
type Settings struct {
	K     int      `json:"k,omitempty"`
	Eta   *float64 `json:"eta,omitempty"`
	Floor *float64 `json:"floor,omitempty"`
}

// A page is all that a result depends on.
type page struct {
	Model    string   `json:"model"`
	Settings Settings `json:"settings"`
	Title    string   `json:"title"`
	Text     string   `json:"text"`
}

// A task is the arguments of a job.
type task struct {
	Key string `json:"key"`
}

func (task) Kind() string { return "protege_ask" }

// Submitted counts documents by what became of them.
type Submitted struct {
	Queued   int // new work
	Known    int // done or queued already
	Retried  int // set aside before, and queued again
	Replaced int // of all those, the ones whose source named another page before
}

// Submit queues docs in one transaction and adds them to counts.
func (q *Queue) Submit(ctx context.Context, model Model, settings Settings, docs []document.Document, counts *Submitted) error {
	client, err := river.NewClient(q.driver, &river.Config{MaxAttempts: maxAttempts})
	if err != nil {
		return err
	}
	s := submission{client: client, model: model, settings: settings, counts: *counts}
	err = q.transact(ctx, func(tx *sql.Tx) error {
		if q.postgres { // take turns, as SQLite's writers do, so that what is looked up stays true
			if _, err := tx.ExecContext(ctx, `LOCK TABLE protege_sources IN EXCLUSIVE MODE`); err != nil {
				return err
			}
		}
		for _, doc := range docs {
			if err := s.add(ctx, tx, doc); err != nil {
				return err
			}
		}
		return nil
	})
	if err == nil {
		*counts = s.counts
	}
	return err
}

type submission struct {
	client   *river.Client[*sql.Tx]
	model    Model
	settings Settings
	counts   Submitted
}

func (s *submission) add(ctx context.Context, tx *sql.Tx, doc document.Document) error {
	content, err := json.Marshal(page{s.model.Digest, s.settings, doc.Title, doc.Text})
	if err != nil {
		return err
	}
	sum := sha256.Sum256(content)
	key := hex.EncodeToString(sum[:])
	if err := s.addPage(ctx, tx, key, content); err != nil {
		return err
	}
	return s.addSource(ctx, tx, key, doc)
}

func (s *submission) addPage(ctx context.Context, tx *sql.Tx, key string, content []byte) error {
	var state string
	err := tx.QueryRowContext(ctx, `SELECT `+pageState+` FROM protege_pages p `+pageJoins+` WHERE p.key = $1`, key).Scan(&state)
	switch {
	case errors.Is(err, sql.ErrNoRows):
		s.counts.Queued++
	case err != nil:
		return err
	case state == failed:
		s.counts.Retried++
	default:
		s.counts.Known++
		return nil
	}
	inserted, err := s.client.InsertTx(ctx, tx, task{key}, &river.InsertOpts{Queue: s.model.Digest})
	if err != nil {
		return err
	}
	_, err = tx.ExecContext(ctx, `INSERT INTO protege_pages VALUES ($1, $2, $3, $4, $5) ON CONFLICT (key) DO UPDATE SET job = excluded.job`,
		key, s.model.Digest, []byte(s.model.Name), inserted.Job.ID, content)
	return err
}

func (s *submission) addSource(ctx context.Context, tx *sql.Tx, key string, doc document.Document) error {
	before := key
	err := tx.QueryRowContext(ctx, `SELECT key FROM protege_sources WHERE source = $1`, []byte(doc.ID)).Scan(&before)
	if err != nil && !errors.Is(err, sql.ErrNoRows) {
		return err
	}
	if before != key {
		s.counts.Replaced++
	}
	meta, err := json.Marshal(doc.Meta)
	if err != nil {
		return err
	}
	_, err = tx.ExecContext(ctx, `INSERT INTO protege_sources VALUES ($1, $2, $3) ON CONFLICT (source) DO UPDATE SET key = excluded.key, meta = excluded.meta`,
		[]byte(doc.ID), key, meta)
	return err
}
