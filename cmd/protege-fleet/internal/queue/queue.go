// Package queue keeps documents, their jobs and their pairs in one database,
// SQLite or PostgreSQL. River hands out the jobs.
//
// A source names a page. A page is a title and a text with the model and the
// settings to ask with, and is keyed by a hash of them all. It has one job and
// at most one result, however many sources name it and however often it is run.
package queue

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/riverqueue/river/riverdriver"
	"github.com/riverqueue/river/riverdriver/riverdatabasesql"
	"github.com/riverqueue/river/riverdriver/riversqlite"
	"github.com/riverqueue/river/rivermigrate"
	_ "modernc.org/sqlite" // registers "sqlite"
)

// Users' text is stored as bytes, which sort alike and keep their value under
// every database's locale and encoding.
var schema = []string{
	`CREATE TABLE IF NOT EXISTS protege_pages (key TEXT PRIMARY KEY, model TEXT NOT NULL, model_name BYTEA NOT NULL, job BIGINT NOT NULL, content BYTEA NOT NULL)`,
	`CREATE TABLE IF NOT EXISTS protege_sources (source BYTEA PRIMARY KEY, key TEXT NOT NULL, meta BYTEA NOT NULL)`,
	`CREATE TABLE IF NOT EXISTS protege_results (key TEXT PRIMARY KEY, finished BIGINT NOT NULL, pairs BYTEA NOT NULL)`,
}

// Queue is an open database.
type Queue struct {
	db       *sql.DB
	driver   riverdriver.Driver[*sql.Tx]
	postgres bool
}

// Open connects to a PostgreSQL URL or a SQLite file. With create, it makes
// what is missing; without, it changes nothing. No error holds a password.
func Open(ctx context.Context, address string, create bool) (*Queue, error) {
	q, err := connect(address, create)
	if err != nil {
		return nil, err
	}
	switch err = q.db.PingContext(ctx); {
	case err != nil && q.postgres:
	case err != nil:
		err = fmt.Errorf("%s: %w", address, err)
	case create:
		err = q.migrate(ctx)
	default:
		if _, err = q.db.ExecContext(ctx, `SELECT 1 FROM protege_results WHERE false`); err != nil {
			err = fmt.Errorf("%w; has anything been submitted to it?", err)
		}
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("opening the database: %w", err), q.Close())
	}
	return q, nil
}

// Close closes the database.
func (q *Queue) Close() error { return q.db.Close() }

// notAPath matches other ways of naming a server. Taken for a file, one would
// give each machine a queue of its own, with a password in its name.
var notAPath = regexp.MustCompile(`://|^[^/\\]*:[^\\]*@|^[^/\\]*=`)

func connect(address string, create bool) (*Queue, error) {
	address = strings.TrimSpace(address)
	switch {
	case strings.HasPrefix(address, "postgres://"), strings.HasPrefix(address, "postgresql://"):
		return connectPostgres(address)
	case address == "", notAPath.MatchString(address):
		return nil, errors.New("the database must be a postgres:// URL or the path of a SQLite file")
	}
	if _, err := os.Stat(address); err != nil && !create {
		return nil, fmt.Errorf("no queue: %w; run submit first, or give --database", err)
	}
	return connectSQLite(address)
}

func connectPostgres(address string) (*Queue, error) {
	// Part of a password with a bare @, /, ? or # would be taken for the host or
	// the database, and so be looked up and shown in errors.
	_, rest, _ := strings.Cut(address, "://")
	ambiguous := strings.ContainsAny(rest[:max(0, strings.LastIndex(rest, "@"))], "@/?#")
	config, err := pgx.ParseConfig(address)
	if ambiguous || err != nil { // err is left out because it quotes the URL
		return nil, errors.New("cannot read the PostgreSQL URL; write postgres://USER:PASSWORD@HOST:PORT/DATABASE, " +
			"check its parameters, and percent-encode any @ / ? # or % in a value")
	}
	if config.ConnectTimeout == 0 {
		config.ConnectTimeout = 15 * time.Second
	}
	db := stdlib.OpenDB(*config)
	db.SetMaxOpenConns(2) // none is held while a model runs, and a server allows few
	return &Queue{db: db, driver: riverdatabasesql.New(db), postgres: true}, nil
}

func connectSQLite(path string) (*Queue, error) {
	// A transaction that starts as a reader fails, instead of waiting, when it comes to write.
	const settings = "?_pragma=busy_timeout(60000)&_txlock=immediate"
	db, err := sql.Open("sqlite", "file:"+url.PathEscape(filepath.ToSlash(path))+settings)
	if err != nil {
		return nil, err
	}
	db.SetMaxOpenConns(1) // as River's driver asks
	return &Queue{db: db, driver: riversqlite.New(db)}, nil
}

// migrate tries several times, since processes that start together on a new
// database trip over each other's tables. Each step is safe to repeat.
func (q *Queue) migrate(ctx context.Context) (err error) {
	for try := range 10 {
		if !pause(ctx, time.Duration(try)*rand.N(100*time.Millisecond)) {
			return ctx.Err()
		}
		if err = q.createTables(ctx); err == nil {
			return nil
		}
	}
	return err
}

func (q *Queue) createTables(ctx context.Context) error {
	if !q.postgres { // so that an export does not hold up the workers
		if _, err := q.db.ExecContext(ctx, `PRAGMA journal_mode = WAL`); err != nil {
			return err
		}
	}
	migrator, err := rivermigrate.New(q.driver, nil)
	if err != nil {
		return err
	}
	if _, err := migrator.Migrate(ctx, rivermigrate.DirectionUp, nil); err != nil {
		return err
	}
	for _, statement := range schema {
		if _, err := q.db.ExecContext(ctx, statement); err != nil {
			return err
		}
	}
	return nil
}

// transact commits what f does, unless it fails.
func (q *Queue) transact(ctx context.Context, f func(*sql.Tx) error) error {
	tx, err := q.db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }() // does nothing after Commit
	if err := f(tx); err != nil {
		return err
	}
	return tx.Commit()
}

// each scans every row of a query into dest and calls f.
func (q *Queue) each(ctx context.Context, query string, dest []any, f func() error) error {
	rows, err := q.db.QueryContext(ctx, query)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		if err := rows.Scan(dest...); err != nil {
			return err
		}
		if err := f(); err != nil {
			return err
		}
	}
	return rows.Err()
}

// pause waits for d, and reports whether ctx outlasted it.
func pause(ctx context.Context, d time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(d):
		return true
	}
}
