package kiro

import (
	"cmp"
	"fmt"
	"time"

	"downshift/pkg/harness/internal/memo"
	"downshift/pkg/hook"
)

// pauseAfterRetry is how long no spawn of a session is refused after a retry. Other spawns of the same turn may come again
// with it, and the retry itself comes once more if the model that we named was not available.
const pauseAfterRetry = 2 * time.Minute

// A retryState keeps the promise that the retry of a refused spawn is not refused, and is not decided again.
//
// Nothing ties a retry to its first call, and the agent may reword it. So after a refusal no spawn of the session is
// refused until one arrives that is surely the retry: it has the same task, or the model that we named.
type retryState struct {
	session memo.Memo // holds the session's stage, as in type waiting
	task    memo.Memo // exists once the task has been refused
}

// waiting is where a session stands since its last refusal.
type waiting struct {
	stage stage
	since int64
	model string
}

type stage int

const (
	idle     stage = iota // no retry is expected
	refused               // a spawn was refused, and the next one is taken for its retry
	presumed              // a spawn was taken for the retry, but it may have been another of the same turn
	retried               // the retry has surely come
)

func retryOf(e hook.Event) retryState {
	session := cmp.Or(e.Session, e.Dir) // the oldest engine names no session
	return retryState{memo.Of(e.Harness, session), memo.Of(e.Harness, session, e.Call)}
}

func (r retryState) read() (w waiting) {
	text, _ := r.session.Read()
	_, _ = fmt.Sscan(text, &w.stage, &w.since, &w.model)
	if age := time.Since(time.Unix(w.since, 0)); age > memo.Life || w.stage == retried && age > pauseAfterRetry {
		return waiting{}
	}
	return w
}

func (r retryState) write(next stage, model string) error {
	return r.session.Write(fmt.Sprintln(next, time.Now().Unix(), model))
}

// expect writes down that a spawn is being refused, and which model its retry should have.
func (r retryState) expect(model string) error {
	if err := r.write(refused, model); err != nil {
		return err
	}
	return r.task.Write("")
}

// classify reports whether a spawn that names the model is a retry, and to which stage that takes the session.
func (r retryState) classify(w waiting, model string) (isRetry bool, next stage) {
	_, sameTask := r.task.Read()
	switch {
	case w.stage == idle:
		return sameTask, idle
	case sameTask || model == w.model:
		return true, retried
	case w.stage == refused:
		return true, presumed
	}
	return false, w.stage
}

// isRetry reports whether a spawn that names the model is the retry of a refused one.
func (r retryState) isRetry(model string) bool {
	isRetry, _ := r.classify(r.read(), model)
	return isRetry
}

// noteArrival moves the session on if a spawn is a retry. A failed write only keeps the session waiting.
func (r retryState) noteArrival(model string) {
	w := r.read()
	if isRetry, next := r.classify(w, model); isRetry && next != idle {
		_ = r.write(next, w.model)
	}
}

// obstacle says why a spawn must not be refused, or is "".
func (r retryState) obstacle() string {
	switch {
	case r.read().stage != idle:
		return "a subagent was just sent back, and this may be its retry"
	case !r.session.Writable():
		return "the state directory cannot be written, so a retry could not be told from a new subagent"
	}
	return ""
}
