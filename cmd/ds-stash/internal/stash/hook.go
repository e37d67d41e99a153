// Package stash is ds-stash's hook. [Hook] stores a big result and hands the model its summary, and looks after the
// store as sessions start and end.
package stash

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"downshift/cmd/ds-stash/internal/present"
	"downshift/cmd/ds-stash/internal/store"
	"downshift/cmd/ds-stash/internal/summary"
	"downshift/pkg/config"
	"downshift/pkg/config/once"
	"downshift/pkg/eventlog"
	"downshift/pkg/hook"
	"downshift/pkg/program"
	"downshift/pkg/shell"
	"downshift/pkg/smallfile"
)

const (
	name = "ds-stash"
	// storeTimeout leaves time, within the hook's deadline, to reply and to log why the store did not answer.
	storeTimeout = 1300 * time.Millisecond
)

// Hook answers one event.
func Hook(e hook.Event) hook.Reply {
	var handle func(hook.Event, config.Stash) hook.Reply
	switch e.Kind {
	case hook.AfterTool:
		if !e.Can.Replace {
			return hook.Reply{}
		}
		handle = afterTool
	case hook.SessionStart:
		handle = sessionStart
	case hook.BeforeCompaction:
		handle = checkpoint
	case hook.SessionEnd:
		handle = sessionEnd
	default:
		return hook.Reply{}
	}
	settings, err := config.SessionOf(e).Stash()
	if err != nil {
		return hook.Reply{Fault: err, Notice: once.InSession(e, name+" stores nothing until this is fixed: "+err.Error())}
	}
	if !settings.Enabled && e.Kind != hook.SessionEnd { // what was stored earlier must still expire
		return hook.Reply{}
	}
	return handle(e, settings)
}

// self returns the word by which the agent should run ds-stash. It is the one that the hook was registered with,
// because the agent's allow rules name that.
func self() string {
	if word := os.Args[0]; filepath.IsAbs(word) || filepath.Base(word) == word {
		return shell.Quote(filepath.ToSlash(word))
	}
	_, short := program.Self(name)
	return short
}

// canRetrieve reports whether the agent could read a stored result back without a question to the user.
func canRetrieve(e hook.Event) bool { return e.CanRun(self() + " get ds_0") }

func record(e hook.Event, r eventlog.Stash) func() {
	r.Header = eventlog.HeaderOf(e.Harness, e.Session)
	return eventlog.Later(&r)
}

// withStore opens the store for work, whose context ends after storeTimeout.
func withStore(work func(context.Context, *store.Store) error) error {
	ctx, cancel := context.WithTimeout(context.Background(), storeTimeout)
	defer cancel()
	s, err := store.Open()
	if err != nil {
		return err
	}
	return errors.Join(work(ctx, s), s.Close())
}

func afterTool(e hook.Event, settings config.Stash) hook.Reply {
	r := e.Result()
	shown := shownSize(e, r)
	if handles, own := retrieval(e); own {
		return hook.Reply{Then: func() { noteRetrieval(e, handles, shown) }}
	}
	if !Stores(e, r, settings) {
		return hook.Reply{}
	}
	text, err := put(e, r, settings)
	if err != nil {
		return hook.Reply{Fault: err, Then: record(e, eventlog.Stash{Action: eventlog.Passed, Cause: store.Cause(err)})}
	}
	if text == "" {
		return hook.Reply{}
	}
	return hook.Reply{
		Output: &text,
		Advice: present.Advice(text),
		Then:   record(e, eventlog.Stash{Action: eventlog.Stored, Before: shown, After: int64(len(text))}),
	}
}

// Stores reports whether the result of a call, which may be nil, is to be stored and replaced by its summary.
func Stores(e hook.Event, r *hook.Result, settings config.Stash) bool {
	if _, own := retrieval(e); own || r == nil {
		return false
	}
	isBig := len(r.Text) > settings.Threshold || r.Overflow != ""
	return isBig && !Verbatim(e, r) && canRetrieve(e)
}

// SummarySize returns how many bytes the model would get in place of a text. It stores nothing.
func SummarySize(text string) int {
	return len(present.Summary(store.Entry{Handle: "ds_0123456789"}, summary.Of([]byte(text), present.Budget), self()))
}

// shownSize returns how many bytes of a result the model would read if the hook did nothing.
func shownSize(e hook.Event, r *hook.Result) int64 {
	switch {
	case r == nil:
		return int64(e.FailureSize())
	case r.Overflow != "":
		return r.Window.Preview
	}
	return r.Window.Shown(int64(len(r.Text)), false)
}

// noteRetrieval logs that the agent has run ds-stash, and marks the entries that it named as used. The hook does this
// because the agent's sandbox may not have let that command write.
func noteRetrieval(e hook.Event, handles []string, shown int64) {
	record(e, eventlog.Stash{Action: eventlog.Retrieved, After: shown})()
	if store.Exists() && handles != nil {
		_ = withStore(func(_ context.Context, s *store.Store) error { return s.Touch(handles...) })
	}
}

// put stores a result and returns its summary. It returns "" if the overflow file is under the threshold after all.
func put(e hook.Event, r *hook.Result, settings config.Stash) (text string, err error) {
	var data []byte
	if r.Overflow == "" {
		data = []byte(r.Text)
	} else {
		data, err = smallfile.Read(r.Overflow, hook.ResultLimits().Bytes)
		if err != nil || len(data) <= settings.Threshold {
			return "", err
		}
		if r.Unpack != nil {
			data = r.Unpack(data)
		}
	}
	warning := ""
	if r.Unread > 0 {
		warning = fmt.Sprintf("This is only what Read returned: the file's last %d lines are missing here. Bash can read them.\n", r.Unread)
	}
	// The summary is made while the result is stored, because on a big one each takes a good part of the deadline.
	body := make(chan string, 1)
	go func() {
		defer close(body)
		defer func() { _ = recover() }() // a panic here would end the process with exit code 2
		body <- warning + summary.Of(data, present.Budget-len(warning))
	}()
	var entry store.Entry
	err = withStore(func(ctx context.Context, s *store.Store) (err error) {
		source := cmp.Or(e.Payload.Get(hook.OfKey).Text(), r.Of) // ds-redact knows secrets that no detector would find
		origin := store.Origin{Session: e.Session, Project: store.ProjectOf(e.Dir), Source: source}
		entry, err = s.Put(ctx, origin, data, store.LimitsOf(settings))
		return err
	})
	if err != nil {
		return "", err
	}
	described, ok := <-body
	if !ok {
		return "", errors.New("internal error in the summary; please report it")
	}
	return present.Summary(entry, described, self()), nil
}
