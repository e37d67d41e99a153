// Package guard is ds-guard's hook. [Hook] assesses a call, and puts what is unclear to the judge. It never allows a
// call and never changes one: a call that passes is still subject to the user's own rules.
package guard

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"downshift/cmd/ds-guard/internal/assess"
	"downshift/cmd/ds-guard/internal/assess/report"
	"downshift/cmd/ds-guard/internal/edits"
	"downshift/cmd/ds-guard/internal/judge"
	"downshift/cmd/ds-guard/internal/session"
	"downshift/pkg/config"
	"downshift/pkg/config/once"
	"downshift/pkg/eventlog"
	"downshift/pkg/hook"
	"downshift/pkg/secrets"
)

// Name is the name of the binary.
const Name = "ds-guard"

// gitPatience is how long git has for one call's questions. It is generous, so that a busy machine does not turn a
// routine command into a question.
const gitPatience = 3 * time.Second

// memoryPatience is how long git has for a question that can only spare a review.
const memoryPatience = 500 * time.Millisecond

// needsCheck reports whether the event is an edit that is about to be made, or a command that is about to run and has not
// been checked already.
func needsCheck(e hook.Event) bool {
	if e.Kind != hook.BeforeTool {
		return false
	}
	if e.Shell != nil {
		return !e.Shell.Repeated
	}
	return len(e.Changes()) > 0
}

// Limits leave room for git and for the longest time that a judge can be given. They count from the start, because
// a client kills the hook after 30 s and then runs the call.
func Limits() hook.Limits {
	const deadline = 28 * time.Second
	return hook.Limits{Bytes: hook.ResultLimits().Bytes, Wait: deadline, Decide: deadline, FromStart: true}
}

// Hook answers one event.
func Hook(e hook.Event) hook.Reply {
	e.Shell = shellOf(e, runtime.GOOS)
	if !needsCheck(e) {
		return hook.Reply{}
	}
	settings, settingsErr := config.SessionOf(e).Guard(e.Dir, e.Project)
	if !settings.Enabled {
		return hook.Reply{}
	}
	c := newCall(e, settings)
	a := c.assessment
	first := true
	routine := a.Verdict == report.Routine && a.Fault == nil
	if !routine && !judge.IsCaller() {
		var done func()
		first, done = c.memory.TakeTurn(c.identity(), time.Duration(settings.JudgeSeconds+1)*time.Second)
		defer done()
	}
	var reply hook.Reply
	record := &eventlog.Guard{Header: eventlog.HeaderOf(e.Harness, e.Session)}
	if len(a.Findings) > 0 {
		record.Rule = a.Findings[0].Rule
	}
	switch {
	case a.Verdict == report.Deny:
		reply.Objection = hardDenial(a)
	case a.Fault != nil:
		record.Rule = "fault"
		reply.Objection = onFailure(e.Can, settings, a, "It could not check this: "+a.Fault.Error()+".")
	case a.Verdict == report.Routine:
		record = nil
	case c.isApproved():
		record.Judge = "approved"
	case !settings.Judge || settingsErr != nil: // Settings that cannot be read may be the ones that turn the judge off.
		record.Judge = "off"
		reply.Objection = question(e.Can, a, "")
	default:
		reply.Objection = c.askJudge(record)
	}
	c.remember(reply.Objection)
	if settingsErr != nil {
		reply.Notice = once.InSession(e, Name+" is using only the rules that it could read: "+settingsErr.Error())
	}
	// A call is logged once, unless the second ds-guard also had to run the judge.
	if record != nil && (first || record.Millis > 0) {
		record.Outcome = outcome(reply.Objection)
		reply.Then = eventlog.Later(record)
	}
	return reply
}

// A call is a command or an edit, with what the rules and the session's memory make of it.
type call struct {
	event      hook.Event
	settings   config.Guard
	memory     *session.Memory
	assessment report.Assessment
	// line is what a command would write, and guarded lists the guarded files that the rules met in it.
	line    session.Line
	guarded []string
	// scope is set for a call that is under review.
	scope scope
}

// newCall applies the rules to a command or to an edit. It asks no judge.
func newCall(e hook.Event, settings config.Guard) *call {
	c := &call{event: e, settings: settings, memory: session.Open(e)}
	if e.Shell != nil {
		c.assessLine()
	} else {
		ctx, cancel := context.WithTimeout(context.Background(), gitPatience)
		defer cancel()
		c.assessment = edits.CheckAll(ctx, e.Changes(), governs)
	}
	if c.assessment.Verdict == report.Review && c.assessment.Fault == nil {
		c.scope = c.findScope()
	}
	return c
}

func (c *call) assessLine() {
	home, _ := os.UserHomeDir()
	dir, _ := filepath.Abs(c.event.Dir)
	lineCtx, cancelLine := context.WithTimeout(context.Background(), memoryPatience)
	defer cancelLine()
	c.line = c.memory.ReadLine(lineCtx, c.event.Shell.Command, dir, home)

	ctx, cancel := context.WithTimeout(context.Background(), gitPatience)
	defer cancel()
	c.assessment = assess.Line(ctx, c.event.Shell.Command, assess.Setting{
		Dir: dir, Home: home, Rules: c.settings.Rules, Exempt: c.settings.Exempt, MustParse: c.settings.OnFailure == "deny",
		Guarded: c.isGuarded, Own: c.memory.Owns,
	})
}

// isGuarded is the [assess.Setting.Guarded] that also lists the files.
func (c *call) isGuarded(path string) bool {
	_, ok := governs(path)
	if ok {
		c.guarded = append(c.guarded, path)
	}
	return ok
}

// remember notes what a call that may yet run would write, and any question about it. The objection may be nil.
func (c *call) remember(o *hook.Objection) {
	if o != nil && o.Verdict == hook.Deny {
		return
	}
	if o != nil {
		c.noteQuestion(o)
	}
	c.memory.NoteLine(c.line)
	c.memory.NoteChanges(c.event.Changes())
}

// caseOf returns what the judge is told of a call.
func caseOf(e hook.Event, a report.Assessment) judge.Case {
	c := judge.Case{Directory: e.Dir, Branch: cmp.Or(a.Branch, assess.BranchOf(e.Dir)), Facts: a.Facts}
	if e.Shell != nil {
		c.Command = e.Shell.Command
	}
	var paths []string
	for _, change := range e.Changes() {
		paths = append(paths, change.Path)
		c.Identity += fmt.Sprintf("%q %q %q", change.Old, change.New, change.Hunks)
	}
	c.File = strings.Join(paths, ", ")
	for _, f := range a.Findings[:min(len(a.Findings), 20)] {
		c.Concerns = append(c.Concerns, f.Reason)
	}
	return c
}

// identity returns a text that is the same when the agent repeats the call.
func (c *call) identity() string {
	judged := caseOf(c.event, c.assessment)
	return fmt.Sprintf("%q %q %q %q", judged.Directory, judged.Command, judged.File, judged.Identity)
}

// secretOptions finds secrets as strictly as by default, and also by the user's and the project's own prefixes.
func secretOptions(e hook.Event) *secrets.Options {
	o := secrets.DefaultOptions()
	own, _ := config.SessionOf(e).Redact(e.Dir, e.Project)
	o.Emails, o.IPs = false, false
	o.DenyPrefixes = own.DenyPrefixes
	o.ExtraPrefixes = own.ProjectPrefixes
	return &o
}

// askJudge returns the objection that follows from the judge's verdict, or nil, and fills in the record.
func (c *call) askJudge(record *eventlog.Guard) *hook.Objection {
	opinion, err := judge.Ask(caseOf(c.event, c.assessment), c.settings, secretOptions(c.event))
	record.Cached = opinion.Cached
	record.Millis = opinion.Took.Milliseconds()
	// The cost is the judge's own claim, so it is kept within reason.
	dollars := max(0, min(opinion.USD, 1000))
	record.Micros = int64(math.Round(dollars * 1e6))
	switch {
	case err != nil:
		record.Judge = "failed"
		if errors.Is(err, judge.ErrCapped) {
			record.Judge = "capped"
		}
		return onFailure(c.event.Can, c.settings, c.assessment, "It got no verdict from its judge: "+err.Error()+".")
	case opinion.Safe:
		record.Judge = "safe"
		return nil
	}
	record.Judge = "unsafe"
	return c.onUnsafe(sentences("Its judge found it unsafe.", opinion.Reason))
}

// onUnsafe refuses a call the first time, so that the agent can choose a safer way. After that the user decides.
func (c *call) onUnsafe(cause string) *hook.Objection {
	a := c.assessment
	if !c.event.Can.Ask {
		return refusal(a, cause, sentences(askTheUser, cannotAsk(a)))
	}
	identity := c.identity()
	if c.settings.OnUnsafe == "ask" || c.memory.Refused(identity) {
		return question(c.event.Can, a, cause)
	}
	if c.memory.NoteRefusal(identity) {
		return refusal(a, cause, repeatToAsk)
	}
	if c.event.Session == "" {
		return refusal(a, cause, askTheUser)
	}
	// A refusal that cannot be remembered would be repeated for ever.
	return question(c.event.Can, a, cause)
}

// onFailure returns the objection that the user's on_failure setting asks for, or nil.
func onFailure(can hook.Capabilities, settings config.Guard, a report.Assessment, cause string) *hook.Objection {
	switch settings.OnFailure {
	case "pass":
		return nil
	case "deny":
		return refusal(a, cause, askTheUser)
	}
	return question(can, a, cause)
}

// outcome names an objection for the log.
func outcome(o *hook.Objection) string {
	switch {
	case o == nil:
		return "passed"
	case o.Verdict == hook.Ask:
		return "asked"
	}
	return "denied"
}

// Fallback answers an event that could not be read or decided in time.
func Fallback(e hook.Event, fault error) hook.Reply {
	if e.Readable() && e.Kind != hook.BeforeTool {
		return hook.Reply{}
	}
	settings, _ := config.SessionOf(e).Guard()
	if !settings.Enabled {
		return hook.Reply{}
	}
	o := onFailure(e.Can, settings, report.Assessment{}, "It could not check this: "+fault.Error()+".")
	record := &eventlog.Guard{Header: eventlog.HeaderOf(e.Harness, e.Session), Rule: "fault", Outcome: outcome(o)}
	return hook.Reply{Objection: o, Then: eventlog.Later(record)}
}
