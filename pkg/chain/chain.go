// Package chain starts the later binaries of a shared hook, but only for a result that may be their business. Most
// results are small, and a process costs more than all else that the hook does with them.
package chain

import (
	"strings"
	"sync/atomic"
	"time"

	"downshift/pkg/config"
	"downshift/pkg/hook"
	"downshift/pkg/program"
	"downshift/pkg/tools"
)

// A Chain remembers the event of the binary that starts it. The zero value is ready to use.
type Chain struct{ event atomic.Pointer[hook.Event] }

// Watch returns a function that decides as decide does, and shows the chain the event.
func (c *Chain) Watch(decide func(hook.Event) hook.Reply) func(hook.Event) hook.Reply {
	return func(e hook.Event) hook.Reply {
		c.event.Store(&e)
		return decide(e)
	}
}

// Link is [program.Link], but gives an empty reply in place of a binary that would have nothing to do.
func (c *Chain) Link(path string, flags ...string) hook.Link {
	start := program.Link(path, flags...)
	tool, _ := tools.Of(path)
	return func(payload []byte, limit time.Duration) ([]byte, error) {
		if e := c.event.Load(); e != nil && isIdle(tool, *e, len(payload)) {
			return []byte("{}"), nil
		}
		return start(payload, limit)
	}
}

// isIdle reports whether a tool is sure to do nothing. The size is that of the whole event as the tool would get it,
// with the changes of the tools before it, which may have lengthened the result.
func isIdle(tool tools.Tool, e hook.Event, size int) bool {
	if e.Kind != hook.AfterTool {
		return false
	}
	if tool == tools.Compact {
		return e.Shell == nil
	}
	return tool == tools.Stash && isTooSmallToStash(e, size)
}

func isTooSmallToStash(e hook.Event, size int) bool {
	if e.Shell != nil && strings.Contains(e.Shell.Command, tools.Stash.Binary()) {
		return false // ds-stash logs what the agent reads back, however little it is.
	}
	settings, err := config.SessionOf(e).Stash()
	if err != nil || size > settings.Threshold { // It is for ds-stash to report a mistake in its settings.
		return false
	}
	r := e.Result()
	return r == nil || (r.Overflow == "" && len(r.Text) <= settings.Threshold)
}
