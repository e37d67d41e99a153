package assess

import (
	"strings"
	"testing"

	"downshift/cmd/ds-guard/internal/assess/report"
	"downshift/cmd/ds-guard/internal/assess/windows"
)

// Each line of the file has a verdict, a shell and a command, with ⏎ for a line break.
func TestPowerShellAndCmd(t *testing.T) {
	s := newProject(t)
	verdicts := map[string]report.Verdict{"routine": report.Routine, "review": report.Review, "deny": report.Deny}
	for row := range strings.Lines(read(t, "windows.txt")) {
		fields := strings.SplitN(strings.TrimSpace(row), " ", 3)
		line := strings.ReplaceAll(fields[2], "⏎", "\n")
		switch fields[1] {
		case "powershell":
			line = windows.PowerShellLine(line)
		case "cmd":
			line = windows.CmdLine(line)
		}
		expect(t, s, verdicts[fields[0]], line)
	}
}
