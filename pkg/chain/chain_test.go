package chain

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"downshift/pkg/hook"
	"downshift/pkg/tools"
)

func result(command string, r hook.Result) *hook.Event {
	e := &hook.Event{Kind: hook.AfterTool, Result: func() *hook.Result { return &r }}
	if command != "" {
		e.Shell = &hook.Shell{Command: command}
	}
	return e
}

func TestALinkStartsUnlessItIsSureToDoNothing(t *testing.T) {
	small := hook.Result{Text: "hello"}
	for _, c := range []struct {
		name, program, config string
		event                 *hook.Event
		size                  int
		starts                bool
	}{
		{"a small result", "ds-stash", "{}", result("echo", small), 3000, false},
		{"a result that an earlier tool has lengthened", "ds-stash", "{}", result("echo", small), 13000, true},
		{"the user's own threshold", "ds-stash", `{"stash": {"threshold": 5000}}`, result("echo", small), 6000, true},
		{"broken settings", "ds-stash", "{", result("echo", small), 100, true},
		{"a result in an overflow file", "ds-stash", "{}", result("cat log", hook.Result{Overflow: "file"}), 100, true},
		{"a retrieval", "ds-stash", "{}", result("ds-stash get ds_1", small), 100, true},
		{"an event that was not seen", "ds-stash", "{}", nil, 100, true},
		{"a result of no command", "ds-compact", "{}", result("", small), 100, false},
		{"a command's result", "ds-compact", "{}", result("make", small), 100, true},
		{"another's program", "tidy", "{}", result("", small), 100, true},
	} {
		t.Run(c.name, func(t *testing.T) {
			dir := t.TempDir()
			t.Setenv("DOWNSHIFT_STATE_DIR", dir)
			if err := os.WriteFile(filepath.Join(dir, "config.json"), []byte(c.config), 0o600); err != nil {
				t.Fatal(err)
			}
			var links Chain
			if c.event != nil {
				links.Watch(func(hook.Event) hook.Reply { return hook.Reply{} })(*c.event)
			}
			// The program is missing, so an attempt to start it fails.
			_, err := links.Link(filepath.Join(dir, c.program))(make([]byte, c.size), time.Second)
			if started := err != nil; started != c.starts {
				t.Errorf("started: %t, want %t", started, c.starts)
			}
		})
	}
}

func TestTheThresholdIsThatOfTheSessionsProject(t *testing.T) {
	state, project := t.TempDir(), t.TempDir()
	t.Setenv("DOWNSHIFT_STATE_DIR", state)
	settings := fmt.Sprintf(`{"projects": {%q: {"stash": {"threshold": 5000}}}}`, project)
	if err := os.WriteFile(filepath.Join(state, "config.json"), []byte(settings), 0o600); err != nil {
		t.Fatal(err)
	}
	e := result("echo", hook.Result{Text: "hello"})
	e.Root = project
	e.Dir = t.TempDir() // The agent has left the project.
	if isIdle(tools.Stash, *e, 6000) {
		t.Error("ds-stash is not started for a result past the project's threshold")
	}
}
