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
	"downshift/pkg/config"
	"downshift/pkg/eventlog"
	"downshift/pkg/hook"
	"downshift/pkg/secrets"
)

// Name is the name of the binary.
const Name = "ds-guard"

// gitPatience is how long git has for one call's questions. It is generous, so that a busy machine does not turn a
// routine command into a question.
const gitPatience = 3 * time.Second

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
	settings, settingsErr := config.LoadGuard(e.Dir, e.Project)
	a := assessCall(e, settings)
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
		reply.Objection = onFailure(settings, a, "It could not check this: "+a.Fault.Error()+".")
	case a.Verdict == report.Routine:
		record = nil
	case !settings.Judge || settingsErr != nil: // Settings that cannot be read may be the ones that turn the judge off.
		record.Judge = "off"
		reply.Objection = question(a, "")
	default:
		reply.Objection = askJudge(e, a, settings, record)
	}
	reply.Objection = e.Can.Enforce(reply.Objection)
	if settingsErr != nil {
		reply.Notice = Name + " is using only the rules that it could read: " + settingsErr.Error()
	}
	if record != nil {
		record.Outcome = outcome(reply.Objection)
		reply.Then = eventlog.Later(record)
	}
	return reply
}

// assessCall applies the rules to a command or to an edit. It asks no judge.
func assessCall(e hook.Event, settings config.Guard) report.Assessment {
	ctx, cancel := context.WithTimeout(context.Background(), gitPatience)
	defer cancel()
	if e.Shell == nil {
		return edits.CheckAll(ctx, e.Changes(), governs)
	}
	home, _ := os.UserHomeDir()
	dir, _ := filepath.Abs(e.Dir)
	return assess.Line(ctx, e.Shell.Command, assess.Setting{
		Dir: dir, Home: home, Rules: settings.Rules, Exempt: settings.Exempt, MustParse: settings.OnFailure == "deny",
		Guarded: func(path string) bool { _, ok := governs(path); return ok },
	})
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

// secretOptions finds secrets as strictly as by default, and also by the user's and the project's own prefixes.
func secretOptions(e hook.Event) *secrets.Options {
	o := secrets.DefaultOptions()
	own, _ := config.LoadRedact(e.Dir, e.Project)
	o.Emails, o.IPs = false, false
	o.DenyPrefixes = own.DenyPrefixes
	o.ExtraPrefixes = own.ProjectPrefixes
	return &o
}

// askJudge returns the objection that follows from the judge's verdict, or nil, and fills in the record.
func askJudge(e hook.Event, a report.Assessment, settings config.Guard, record *eventlog.Guard) *hook.Objection {
	opinion, err := judge.Ask(caseOf(e, a), settings, secretOptions(e))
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
		return onFailure(settings, a, "It got no verdict from its judge: "+err.Error()+".")
	case opinion.Safe:
		record.Judge = "safe"
		return nil
	}
	record.Judge = "unsafe"
	return refusal(a, sentences("Its judge found it unsafe.", opinion.Reason), askTheUser)
}

// onFailure returns the objection that the user's on_failure setting asks for, or nil.
func onFailure(settings config.Guard, a report.Assessment, cause string) *hook.Objection {
	switch settings.OnFailure {
	case "pass":
		return nil
	case "deny":
		return refusal(a, cause, askTheUser)
	}
	return question(a, cause)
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
	settings, _ := config.LoadGuard()
	o := e.Can.Enforce(onFailure(settings, report.Assessment{}, "It could not check this: "+fault.Error()+"."))
	record := &eventlog.Guard{Header: eventlog.HeaderOf(e.Harness, e.Session), Rule: "fault", Outcome: outcome(o)}
	return hook.Reply{Objection: o, Then: eventlog.Later(record)}
}
