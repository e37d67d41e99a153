package stash

import (
	"context"
	"errors"
	"fmt"

	"downshift/cmd/ds-stash/internal/store"
	"downshift/pkg/cmdline/console"
	"downshift/pkg/config"
	"downshift/pkg/eventlog"
	"downshift/pkg/hook"
)

const (
	// guidanceLimit is the most bytes of guidance, which every session pays for.
	guidanceLimit = 600
	// relisted is how many handles are named again after a compaction.
	relisted = 10
	// GuidanceOpening is how the guidance starts, wherever ds-stash is installed.
	GuidanceOpening = "Big tool results are replaced by a summary and a handle (ds_...). "
)

// Guidance returns what an agent is told at the start of a session, and again after a compaction.
func Guidance() string { return guidance(self()) }

func guidance(program string) string {
	text := fmt.Sprintf(GuidanceOpening+
		"Use the handle instead of running the command again: "+
		"`%s search HANDLE WORDS`, or `get HANDLE --lines A-B`. Think in code: to count, filter or compare, pipe `get HANDLE --raw`, "+
		"or many files, through a short script and print only the answer.", program)
	if len(text) > guidanceLimit && program != name { // each summary has the long path anyway
		return guidance(name)
	}
	return text
}

// sessionStart tells the agent how to use handles. After a compaction it also names those that the agent has lost.
func sessionStart(e hook.Event, _ config.Stash) hook.Reply {
	if e.Cause == hook.Resumed {
		return hook.Reply{} // the conversation still has the guidance
	}
	// Nothing is stored for an agent that cannot read it back. Only a plugin knows that for certain at this point.
	if e.Bridged && !canRetrieve(e) {
		return hook.Reply{}
	}
	note := Guidance()
	var entries []store.Entry
	if e.Cause == hook.Compacted && store.Exists() {
		_ = withStore(func(_ context.Context, s *store.Store) (err error) {
			_ = s.Checkpoint(e.Session) // Claude Code runs no hook of ours before a compaction.
			entries, err = s.Checkpointed(e.Session)
			return err
		})
	}
	if len(entries) > 0 {
		note += "\nStored earlier in this session:"
	}
	for _, entry := range entries[:min(len(entries), relisted)] {
		note += fmt.Sprintf("\n%s (%d lines): %.60s", entry.Handle, entry.Lines, console.Plain(entry.Source))
	}
	if len(entries) > relisted {
		note += fmt.Sprintf("\nand %d more; `list` shows them.", len(entries)-relisted)
	}
	return hook.Reply{Note: note, Then: record(e, eventlog.Stash{Action: eventlog.Guided, After: int64(len(note))})}
}

func checkpoint(e hook.Event, _ config.Stash) hook.Reply {
	if !store.Exists() {
		return hook.Reply{}
	}
	return hook.Reply{Fault: withStore(func(_ context.Context, s *store.Store) error { return s.Checkpoint(e.Session) })}
}

// sessionEnd deletes the entries of a session that the user has cleared, and any that have expired.
func sessionEnd(e hook.Event, settings config.Stash) hook.Reply {
	if !store.Exists() {
		return hook.Reply{}
	}
	err := withStore(func(ctx context.Context, s *store.Store) (err error) {
		if e.Cause == hook.Cleared {
			err = s.DeleteSession(ctx, e.Session)
		}
		pruneErr := s.Prune(ctx, store.LimitsOf(settings))
		if ctx.Err() != nil { // running out of time is no fault, because the next session's end prunes the rest
			return err
		}
		return errors.Join(err, pruneErr)
	})
	return hook.Reply{Fault: err}
}
