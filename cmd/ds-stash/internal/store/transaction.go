package store

import (
	"context"
	"database/sql"
	"math/rand/v2"
	"time"
)

// Statements take no context: an interrupted COMMIT would leave its outcome in doubt. Long work checks between them.

func (s *Store) exec(query string, args ...any) error {
	_, err := s.conn.ExecContext(context.Background(), query, args...)
	return err
}

func (s *Store) row(query string, args ...any) *sql.Row {
	return s.conn.QueryRowContext(context.Background(), query, args...)
}

// each calls scan for every row of a query.
func (s *Store) each(scan func(*sql.Rows) error, query string, args ...any) error {
	rows, err := s.conn.QueryContext(context.Background(), query, args...)
	if err != nil {
		return err
	}
	defer func() { _ = rows.Close() }()
	for rows.Next() {
		if err := scan(rows); err != nil {
			return err
		}
	}
	return rows.Err()
}

// write does all of work or none of it.
func (s *Store) write(ctx context.Context, work func() error) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	if err := retry(ctx, s.lockWait, func() error { return s.exec("BEGIN IMMEDIATE") }); err != nil {
		return err
	}
	return s.finish(work())
}

// read runs work on one state of the store, and again if a lock was in its way.
func (s *Store) read(work func() error) error {
	return retry(context.Background(), s.lockWait, func() error {
		if err := s.exec("BEGIN"); err != nil {
			return err
		}
		return s.finish(work())
	})
}

// finish commits the open transaction, or rolls it back if its work has failed with err.
func (s *Store) finish(err error) error {
	if err == nil {
		err = s.exec("COMMIT")
	}
	if err != nil {
		_ = s.exec("ROLLBACK") // after some errors SQLite has done so itself
	}
	return err
}

// retry repeats try while the store is locked: until ctx's deadline, or for lockWait if it has none. SQLite's own
// busy handler sleeps up to 100 ms at a time, which starves one of many writers, and some locks bypass it.
func retry(ctx context.Context, lockWait time.Duration, try func() error) error {
	deadline, ok := ctx.Deadline()
	if !ok {
		deadline = time.Now().Add(lockWait)
	}
	for {
		err := try()
		if Cause(err) != causeLocked || ctx.Err() != nil || time.Now().After(deadline) {
			return err
		}
		time.Sleep(time.Millisecond + rand.N(4*time.Millisecond))
	}
}
