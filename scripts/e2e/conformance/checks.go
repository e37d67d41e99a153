package conformance

import (
	"encoding/json"
	"path/filepath"
	"strings"
	"testing"

	"downshift/scripts/e2e/world"
)

// This file has the checks that are shared by the clients that we cannot run and know only from their documents.

// SetUp returns a world in which only this client is set up. The binaries are in a folder whose path every client takes.
func SetUp(t *testing.T, client string) *world.World {
	w := world.New(t)
	tools := filepath.Join(filepath.Dir(w.Home), "tools")
	w.Setenv("PATH=" + tools + ":" + w.Path("~/bin") + ":/usr/bin:/bin")
	w.Install(tools, "ds-setup", "ds-route", "ds-guard")
	w.Install("~/bin", "ds-doctor")
	w.Write("~/.downshift/config.json", `{"guard": {"judge": false}}`)
	Dialects[client].Prepare(w)
	w.Sh("chmod -R go= ~/.downshift && rmdir ~/.claude && ds-setup --with guard --harness " + client)
	return w
}

// WantEditMended checks that ds-doctor tries the client's hooks, notices a changed matcher in the file that has them,
// and names a fix that works.
func WantEditMended(t *testing.T, client, file, matcher string) {
	t.Run(client, func(t *testing.T) {
		w := SetUp(t, client)
		stdout, _, _ := w.Exec("", nil, w.Path("~/bin/ds-doctor"))
		if strings.Count(stdout, "answers a sample event") != 2 || !strings.Contains(stdout, "unconfirmed") {
			t.Error(stdout)
		}
		w.Replace(file, matcher, `"other"`)
		w.WantMended("was edited", func(f world.Finding) { w.Follow(f.Fix) })
	})
}

// WantOneDecision is for a client that also runs the hooks of other clients, from all the files that it loads. It checks
// that a call gets one decision and one record after ds-setup has run for a comma-separated list of clients.
func WantOneDecision(t *testing.T, client string, loads []string, setUpFor string) {
	t.Run(client+" with "+setUpFor, func(t *testing.T) {
		w := world.New(t)
		dialect := Dialects[client]
		dialect.Prepare(w)
		w.Install("~/my tools", "ds-setup", "ds-route", "ds-guard")
		w.Sh(`~/'my tools'/ds-setup --with guard --harness ` + setUpFor)
		for binary, s := range map[string]Scene{
			"ds-route": {Task: world.RetryLookup},
			"ds-guard": {Command: "git push --force origin main"},
		} {
			var decisions []Outcome
			for _, line := range linesBeforeATool(w, binary, loads) {
				run := func(event string) (string, string, int) { return w.Exec(event, nil, "/bin/sh", "-c", line) }
				if got := dialect.Play(w, run, s); got != (Outcome{}) {
					decisions = append(decisions, got)
				}
			}
			if len(decisions) != 1 {
				t.Errorf("%s: %+v", binary, decisions)
			}
		}
		if spawns, guarded := w.Decisions(), w.Records("guard"); len(spawns) != 1 || len(guarded) != 1 {
			t.Errorf("logged %+v and %+v", spawns, guarded)
		}
	})
}

// linesBeforeATool returns a binary's command lines in hooks files, in Cursor's layout or Claude Code's.
func linesBeforeATool(w *world.World, binary string, files []string) (lines []string) {
	type entry struct {
		Command string
		Hooks   []struct{ Command string }
	}
	for _, name := range files {
		var file struct{ Hooks struct{ PreToolUse []entry } }
		_ = json.Unmarshal([]byte(w.Read(name)), &file)
		for _, e := range file.Hooks.PreToolUse {
			for _, h := range append(e.Hooks, struct{ Command string }{e.Command}) {
				if strings.Contains(h.Command, binary) {
					lines = append(lines, h.Command)
				}
			}
		}
	}
	return lines
}
