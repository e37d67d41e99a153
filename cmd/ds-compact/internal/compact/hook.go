package compact

import (
	"downshift/cmd/ds-compact/internal/line"
	"downshift/cmd/ds-compact/internal/wrapper"
	"downshift/pkg/config"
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
		return after(e)
	}
	return hook.Reply{}
}

func wrap(shell *hook.Shell) (Wrapping, error) {
	return Wrap(shell.Command, func() Prefix {
		path, name := program.Self(line.Wrapper)
		if shell.OwnPath {
			name = path
		}
		return Prefix{path, name}
	})
}

// before wraps a command that is about to run. It looks at the line before it reads any file, because most lines
// run no test or build.
func before(e hook.Event) hook.Reply {
	if reply, prefixed := checkPrefixed(e); prefixed {
		return reply
	}
	w, whyNot := wrap(e.Shell)
	if whyNot != nil || Permit(w, e) != nil {
		return hook.Reply{} // These errors are no faults, only reasons for "explain" to show.
	}
	if offBy, err := config.Compaction(e.Dir); offBy != "" {
		return hook.Reply{Fault: err}
	}
	return hook.Reply{Command: w.Line}
}

// after filters the result of a command that was not wrapped.
func after(e hook.Event) hook.Reply {
	source, whyNot := Filterable(e.Shell.Command)
	if whyNot != nil {
		return hook.Reply{}
	}
	if offBy, err := config.Compaction(e.Dir); offBy != "" {
		return hook.Reply{Fault: err}
	}
	r := e.Result()
	if r == nil {
		return hook.Reply{}
	}
	record := &eventlog.Compaction{
		Header: eventlog.HeaderOf(e.Harness, e.Session), Call: eventlog.Hash(e.Session, e.Call),
		Family: source.Family.Name, How: eventlog.Filtered, Exit: int64(r.ExitCode),
		Before: r.Window.Shown(int64(len(r.Text)), false),
	}
	if r.Overflow != "" {
		record.Before = r.Window.Preview
	}
	record.After = record.Before
	reply := hook.Reply{Then: eventlog.Later(record)}
	if text, shorter := Filter(source, r); shorter {
		reply.Output = &text
		record.After = int64(len(text))
	}
	return reply
}
