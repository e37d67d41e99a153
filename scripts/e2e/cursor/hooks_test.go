//go:build unix

package cursor

import (
	"testing"

	"downshift/scripts/e2e/conformance"
)

// Cursor also runs the hooks in Claude Code's settings.
func TestBorrowedHooksMakeOneDecision(t *testing.T) {
	loads := []string{"~/.cursor/hooks.json", "~/.claude/settings.json"}
	for _, clients := range []string{"claude-code", "cursor", "claude-code,cursor"} {
		conformance.WantOneDecision(t, "cursor", loads, clients)
	}
}

func TestDoctorMendsUnconfirmedClients(t *testing.T) {
	conformance.WantEditMended(t, "cursor", "~/.cursor/hooks.json", `"Task"`)
}
