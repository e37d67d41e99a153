package guard

import (
	"testing"

	"downshift/pkg/hook"
)

func TestALineIsReadInTheShellThatMayRunIt(t *testing.T) {
	line := &hook.Shell{Command: "rm x"}
	for _, c := range []struct {
		event      hook.Event
		goos, want string
	}{
		{hook.Event{Harness: "claude-code", PowerShell: "rm x"}, "linux", "pwsh -Command 'rm x'"},
		{hook.Event{Harness: "claude-code", Shell: line}, "windows", "rm x"},
		{hook.Event{Harness: "codex", Shell: line, PowerShell: "rm x"}, "windows", "pwsh -Command 'rm x'"},
		{hook.Event{Harness: "cursor", Shell: line}, "windows", "pwsh -Command 'rm x'\nrm x"},
		{hook.Event{Harness: "cursor", Shell: line}, "darwin", "rm x"},
	} {
		if got := shellOf(c.event, c.goos).Command; got != c.want {
			t.Errorf("%s on %s: got %q, want %q", c.event.Harness, c.goos, got, c.want)
		}
	}
}
