//go:build unix

package kiro

import (
	"strings"
	"testing"

	"downshift/scripts/e2e/conformance"
	"downshift/scripts/e2e/world"
)

var dialect = conformance.Dialects["kirocrew"]

// hookRun starts a binary as the client does, with no arguments.
func hookRun(w *world.World, binary string) conformance.HookRun {
	return func(event string) (string, string, int) { return w.Exec(event, nil, w.Built(binary)) }
}

func TestKiroLogsAMoveOnceWithItsCost(t *testing.T) {
	w := world.New(t)
	dialect.Prepare(w)
	got := dialect.Play(w, hookRun(w, "ds-route"), conformance.Scene{Task: world.RetryLookup})
	if logged := w.Decisions(); got.Model == "" || len(logged) != 1 || logged[0].To != got.Model || !logged[0].Rechecked {
		t.Errorf("%+v, logged as %+v", got, logged)
	}
}

func TestKiroAsksOnlyForANamedModel(t *testing.T) {
	w := conformance.SetUp(t, "kirocrew")
	w.Write("~/.downshift/config.json", `{"guard": {"judge": false}}`)
	if got := dialect.Play(w, hookRun(w, "ds-route"), conformance.Scene{Task: world.RetryLookup}); got.Model+got.Verdict != "" {
		t.Errorf("%+v", got)
	}
	w.WantMended("named no model", func(f world.Finding) {
		world.Want(t, "the fix", f.Fix, "ds-setup config set kiro.models.small NAME")
		w.Sh("ds-setup config set kiro.models.small mine")
	})
}

func TestKiroIsNotBlockedByAFault(t *testing.T) {
	for name, text := range map[string]string{
		"~/.downshift/memos": "not a directory", "~/.downshift/config.json": "{", ".downshift/policy.json": "{", "~/.kiro/crew/config.json": "{",
	} {
		w := world.New(t)
		dialect.Prepare(w)
		w.Write(name, text)
		event := `{"hook_event_name":"preToolUse","cwd":` + world.JSON(w.Project) +
			`,"tool_name":"spawn_run","tool_input":{"task":"` + world.RetryLookup + `"}}`
		if _, stderr, code := hookRun(w, "ds-route")(event); code != 0 {
			t.Errorf("%s: exit %d, %s", name, code, stderr)
		}
		for _, d := range w.Decisions() {
			if d.Verdict != "hold" {
				t.Errorf("%s: logged %+v", name, d)
			}
		}
	}
}

func TestKiroGuardRefusesWhatItCannotRead(t *testing.T) {
	const event = `{"hook_event_name":"preToolUse","tool_name":"shell","tool_input":{"command":["ls"]}}`
	_, stderr, code := hookRun(world.New(t), "ds-guard")(event)
	if code != 2 || !strings.Contains(stderr, "could not check") {
		t.Errorf("exit %d, %s", code, stderr)
	}
}

func TestKiroDoctor(t *testing.T) {
	w := conformance.SetUp(t, "kirocrew")
	w.Replace("~/.kiro/crew/config.json", "claude-opus-5", "auto")
	w.WantMended("agent.model is auto", func(world.Finding) { w.Replace("~/.kiro/crew/config.json", "auto", "claude-opus-5") })

	w.Write("~/.kiro/crew/config.local.json", `{"agent": {"model": "mine"}}`)
	w.WantMended("no known tier", func(world.Finding) {
		w.Replace("~/.downshift/config.json", "{", `{"models": {"mine": {"tier": "frontier"}},`)
	})

	w.Write("~/.kiro/crew/config.local.json", `{"agent": {"kiro_hooks": {"preToolUse": []}}}`)
	w.WantMended("replace ours", func(world.Finding) { w.Write("~/.kiro/crew/config.local.json", "{}") })

	w.Sh("mv ~/../tools/ds-route ~/bin && ds-setup --harness kirocrew")
	w.WantMended("a character in its path", func(f world.Finding) {
		_, command, _ := strings.Cut(f.Fix, "Then run: ")
		w.Sh("mv ~/bin/ds-route ~/../tools && " + command)
	})
}

func TestDoctorMendsUnconfirmedClients(t *testing.T) {
	conformance.WantEditMended(t, "kirocrew", "~/.kiro/crew/config.json", `"fs_write"`)
}
