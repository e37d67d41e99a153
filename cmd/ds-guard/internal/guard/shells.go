package guard

import (
	"fmt"

	"downshift/cmd/ds-guard/internal/assess/windows"
	"downshift/pkg/harness/claude"
	"downshift/pkg/hook"
)

// shellOf returns the event's command, or nil, as a Bash line. PowerShell becomes the line that starts pwsh with it,
// which also tells the judge its language.
func shellOf(e hook.Event, goos string) *hook.Shell {
	if e.PowerShell != "" {
		return &hook.Shell{Command: windows.PowerShellLine(e.PowerShell)}
	}
	if e.Shell == nil || goos != "windows" || e.Harness == (claude.Client{}).Name() {
		return e.Shell
	}
	// An event from Codex or Gemini CLI on Windows is marked as PowerShell, and does not get here.
	// The other clients do not say whether they have chosen PowerShell or Git Bash, so the line is read as both.
	return &hook.Shell{Command: windows.PowerShellLine(e.Shell.Command) + "\n" + e.Shell.Command}
}

// InShell returns the Bash line that has the named shell run a line.
func InShell(shell, line string) (string, error) {
	switch shell {
	case "bash":
		return line, nil
	case "powershell", "pwsh":
		return windows.PowerShellLine(line), nil
	case "cmd":
		return windows.CmdLine(line), nil
	}
	return "", fmt.Errorf("the shell %q is not one of bash, powershell and cmd", shell)
}
