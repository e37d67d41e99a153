//go:build e2e

package claude

import (
	"strings"
	"testing"
)

func TestGuardReadsThePowerShellTool(t *testing.T) {
	t.Parallel()
	w := guarded(t, "", "guard")
	// This pwsh runs nothing. It records what the client hands to it.
	w.Write("~/bin/pwsh", "#!/bin/sh\nprintf '%s\\n' \"$*\" >>\"$HOME/handed\"\n")
	w.Setenv("CLAUDE_CODE_USE_POWERSHELL_TOOL=1")
	w.Sh("git add notes && git -c user.name=Dev -c user.email=dev@example.com commit -qm first")
	w.Write("notes/plan.txt", "changed since")
	powerShell := func(line string) Turn { return calls(toolUse("PowerShell", bashCall{line})) }
	s := w.Run(Script{
		mainLane:  {powerShell("Get-ChildItem notes"), powerShell("git reset --hard")},
		judgeLane: {verdict("UNSAFE", "The plan exists nowhere else.")},
	}, "--allowedTools", "PowerShell")
	handed := w.Read("~/handed")
	if !strings.Contains(handed, "Get-ChildItem notes") {
		t.Errorf("the harmless line did not run: %s\npwsh was given: %s", s.result(0), handed)
	}
	if strings.Contains(handed, "git reset --hard") || !strings.Contains(s.result(1), "The plan exists nowhere else.") {
		t.Errorf("the agent read: %s\npwsh was given: %s", s.result(1), handed)
	}
	if judged := s.lane(judgeLane); len(judged) != 1 {
		t.Errorf("the judge got %d requests", len(judged))
	}
}
