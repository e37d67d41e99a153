//go:build unix

package cursor

import (
	"strings"
	"testing"

	"downshift/scripts/e2e/conformance"
	"downshift/scripts/e2e/world"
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

func TestOnlyANamedModelIsSent(t *testing.T) {
	w := world.New(t)
	wantSent := func(want string) {
		t.Helper()
		for _, args := range [][]string{{"hook", "--harness", "cursor"}, {"hook"}} { // the second is borrowed from Claude Code
			run := func(event string) (string, string, int) { return w.Exec(event, nil, w.Built("ds-route"), args...) }
			if got := conformance.Dialects["cursor"].Play(w, run, conformance.Scene{Task: world.RetryLookup}); got.Model != want {
				t.Errorf("%q sent %q, want %q", args, got.Model, want)
			}
		}
	}
	wantSent("")
	w.Output("", "ds-setup", "config", "set", "cursor.models.small", "fast")
	wantSent("fast")
}

func TestSetupAndDoctorSayHowToNameAModel(t *testing.T) {
	const command = "ds-setup config set cursor.models.small NAME"
	first := world.New(t)
	stdout, stderr, _ := first.Exec("", nil, first.Built("ds-setup"), "--harness", "cursor")
	world.Want(t, "ds-setup", strings.Join(strings.Fields(stdout+stderr), " "), command)

	w := conformance.SetUp(t, "cursor")
	w.Write("~/.downshift/config.json", `{"guard": {"judge": false}}`)
	w.WantMended("named no model", func(f world.Finding) {
		world.Want(t, "the fix", f.Fix, command)
		w.Sh(command)
	})
}
