package store

import "context"

// Checkpoint notes a session's live handles, before its conversation is compacted.
func (s *Store) Checkpoint(session string) error {
	return explain(s.write(context.Background(), func() error {
		return s.exec("UPDATE entries SET checkpointed = 1 WHERE session = ?", session)
	}))
}

// Checkpointed returns the entries that Checkpoint noted and that still exist, newest first.
func (s *Store) Checkpointed(session string) ([]Entry, error) {
	return s.list("session = ? AND checkpointed", session)
}

// DeleteSession removes every trace of a session's entries, or of as many as it can before ctx ends.
func (s *Store) DeleteSession(ctx context.Context, session string) error {
	if session == "" { // what came from stdin belongs to no session
		return nil
	}
	defer s.emptyLog()
	// The entries are first marked as long unused, so that a later Prune finishes what the deadline cuts short.
	err := s.write(ctx, func() error {
		if err := s.exec("DELETE FROM expired WHERE session = ?", session); err != nil {
			return err
		}
		return s.exec("UPDATE entries SET used = 0, source = '', checkpointed = 0 WHERE session = ?", session)
	})
	if err != nil {
		return explain(err)
	}
	entries, err := s.list("session = ?", session)
	if err != nil {
		return err
	}
	for _, e := range entries {
		if err := s.write(ctx, func() error { return s.remove(e.Handle) }); err != nil {
			return explain(err)
		}
	}
	return nil
}
