package compact

import (
	"os"

	"downshift/cmd/ds-compact/internal/line"
	"downshift/cmd/ds-compact/internal/sieve"
	"downshift/cmd/ds-compact/internal/wrapper"
	"downshift/pkg/config"
	"downshift/pkg/config/once"
	"downshift/pkg/eventlog"
	"downshift/pkg/hook"
	"downshift/pkg/program"
)

// Hook answers one event.
func Hook(e hook.Event) hook.Reply {
	collect := func() { wrapper.Collect(e.Harness, e.Session) }
	if e.Kind == hook.SessionEnd {
		return hook.Reply{Then: collect}
	}
	if e.Shell == nil || e.Claimed(line.Wrapper) {
		return hook.Reply{}
	}
	switch {
	case e.Kind == hook.BeforeTool && e.Can.Wrap:
		reply := before(e)
		reply.Then = collect
		return reply
	case e.Kind == hook.AfterTool && e.Can.Replace && !e.Shell.Background:
		collect() // This may have been the session's last run.
		return after(e)
	}
	return hook.Reply{}
}

// turnedOff is the reply when the settings turn compaction off. If that is because of a mistake in them, the user is told.
func turnedOff(e hook.Event, mistake error) hook.Reply {
	if mistake == nil {
		return hook.Reply{}
	}
	return hook.Reply{Fault: mistake, Notice: once.InSession(e, "ds-compact shortens nothing until this is fixed: "+mistake.Error())}
}

func wrap(shell *hook.Shell) (Wrapping, error) {
	return Wrap(shell.Command, config.CompactCommands(), func() Prefix {
		path, name := program.Self(line.Wrapper)
		if shell.OwnPath {
			name = path
		}
		return Prefix{path, name}
	})
}

// before wraps a command that is about to run. It looks at the line before it reads any rule, because most lines
// run no test or build.
func before(e hook.Event) hook.Reply {
	if reply, prefixed := checkPrefixed(e); prefixed {
		return reply
	}
	w, whyNot := wrap(e.Shell)
	if whyNot != nil || Permit(w, e) != nil {
		return hook.Reply{} // These errors are no faults, only reasons for "explain" to show.
	}
	if offBy, err := config.SessionOf(e).Compaction(e.Dir); offBy != "" {
		return turnedOff(e, err)
	}
	if e.Shell.Substitute == nil {
		return hook.Reply{Command: w.Line}
	}
	substitution, whyNot := substitute(e.Shell)
	if whyNot != nil {
		return hook.Reply{}
	}
	return hook.Reply{Command: w.Line, Substitution: substitution}
}

// substitute prepares to run the wrapped line after the harness has permitted the original. No rule sees that line, so
// it names the wrapper by its path, which works whatever the shell's PATH is.
func substitute(shell *hook.Shell) (*hook.Substitution, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	quoted, _ := program.Self(line.Wrapper)
	w, err := Wrap(shell.Command, config.CompactCommands(), func() Prefix { return Prefix{quoted, quoted} })
	if err != nil {
		return nil, err
	}
	return shell.Substitute(w.Line, self)
}

// after filters the result of a command that was not wrapped, and says of any failure if the harness has cut it.
func after(e hook.Event) hook.Reply {
	bare, inner := line.Unwrap(e.Shell.Command)
	custom := config.CompactCommands()
	source, whyNot := Filterable(bare, custom)
	if whyNot != nil && (e.FailureSize() == 0 || !RunsKnown(bare, custom)) {
		return hook.Reply{}
	}
	if offBy, err := config.SessionOf(e).Compaction(e.Dir); offBy != "" {
		return turnedOff(e, err)
	}
	r := e.Result()
	if r == nil {
		return hook.Reply{}
	}
	var reply hook.Reply
	text, omitted := r.Text, sieve.Omitted{}
	wrapped := inner != nil || e.Shell.Substituted // The wrapper has shortened and logged such a run.
	filtered := whyNot == nil && !wrapped
	if filtered {
		text, omitted = Filter(source, r)
	}
	if r.Cut[1] > 0 {
		reply.Output = new(withLastLine(text, cutNotice(omitted, bare)))
	} else if omitted.Lines > 0 {
		reply.Output = new(withLastLine(text, wrapper.Footer(omitted, true)))
	}
	if filtered {
		reply.Then = eventlog.Later(record(e, source, r, reply.Output))
	}
	return reply
}

func record(e hook.Event, source Source, r *hook.Result, output *string) *eventlog.Compaction {
	c := &eventlog.Compaction{
		Header: eventlog.HeaderOf(e.Harness, e.Session), Call: eventlog.Hash(e.Session, e.Call),
		Family: source.Family.Name, How: eventlog.Filtered, Exit: int64(r.ExitCode),
		Before: r.Window.Shown(int64(len(r.Text)), false),
	}
	if r.Overflow != "" {
		c.Before = r.Window.Preview
	}
	c.After = c.Before
	if output != nil {
		c.After = int64(len(*output))
	}
	return c
}
