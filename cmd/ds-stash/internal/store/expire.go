package store

import (
	"context"
	"database/sql"
	"errors"
	"math"
	"time"

	"downshift/pkg/config"
)

const (
	// emptySize is at least the size of a file with no entries.
	emptySize = 64 << 10
	// remembered is how long an expired handle is reported as expired, and not as unknown.
	remembered = 30 * 24 * time.Hour
	// rememberedCount is the most expired handles that are remembered.
	rememberedCount = 1000
)

// Limits bound a store.
type Limits struct {
	// Keep is how long an entry lives after its last use.
	Keep time.Duration
	// MaxBytes caps the file's size.
	MaxBytes int64
}

// LimitsOf returns the limits that the user has set.
func LimitsOf(settings config.Stash) Limits {
	return Limits{Keep: time.Duration(settings.KeepDays) * 24 * time.Hour, MaxBytes: int64(settings.MaxMB) << 20}
}

// footprint is a bound on how much the file grows for a text: its pages, their headers, and the entry's rows.
func footprint(size int64) int64 { return size + size/50 + 16<<10 }

// Touch marks entries as used now. It ignores handles that it does not know.
func (s *Store) Touch(handles ...string) error {
	return explain(s.write(context.Background(), func() error {
		for _, handle := range handles {
			if err := s.exec("UPDATE entries SET used = ? WHERE handle = ?", s.now().UnixNano(), handle); err != nil {
				return err
			}
		}
		return nil
	}))
}

// TryTouch marks entries as used if the store can be written at once, for a reader that must not wait or fail.
func TryTouch(handles ...string) {
	if s, err := open(20 * time.Millisecond); err == nil {
		_ = s.Touch(handles...)
		_ = s.Close()
	}
}

// Prune removes the entries that have gone unused for too long, then the least recently used until the store is
// within its cap. The file shrinks with each, so what is done before ctx ends is kept.
func (s *Store) Prune(ctx context.Context, l Limits) error {
	defer s.emptyLog()
	for more := true; more; {
		err := s.write(ctx, func() (err error) {
			if more, err = s.expireOldest(s.now().Add(-l.Keep).UnixNano()); err != nil || more {
				return err
			}
			if more, err = s.evict(l.MaxBytes); err != nil || more {
				return err
			}
			return s.exec("DELETE FROM expired WHERE at < ?", s.now().Add(-remembered).UnixNano())
		})
		if err != nil {
			return explain(err)
		}
	}
	return nil
}

// evict expires one entry if the file is larger than size, and reports whether it did.
func (s *Store) evict(size int64) (bool, error) {
	var have int64
	if err := s.row("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size").Scan(&have); err != nil || have <= size {
		return false, err
	}
	return s.expireOldest(math.MaxInt64)
}

// expireOldest expires the least recently used entry if that use was before a time, and reports whether it did.
func (s *Store) expireOldest(before int64) (bool, error) {
	var handle string
	err := s.row("SELECT handle FROM entries WHERE used < ? ORDER BY used, id LIMIT 1", before).Scan(&handle)
	if errors.Is(err, sql.ErrNoRows) {
		return false, nil
	}
	if err != nil {
		return false, err
	}
	// An entry that DeleteSession has marked, with used = 0, must leave no trace.
	err = s.exec(`INSERT OR REPLACE INTO expired (handle, session, source, at)
		SELECT handle, session, source, ? FROM entries WHERE handle = ? AND used != 0`, s.now().UnixNano(), handle)
	if err != nil {
		return false, err
	}
	const forgetOldest = "DELETE FROM expired WHERE handle IN (SELECT handle FROM expired ORDER BY at DESC LIMIT -1 OFFSET ?)"
	if err := s.exec(forgetOldest, rememberedCount); err != nil {
		return false, err
	}
	return true, s.remove(handle)
}
