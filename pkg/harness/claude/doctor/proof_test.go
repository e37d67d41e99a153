package doctor

import (
	"fmt"
	"path/filepath"
	"testing"
	"time"

	"downshift/pkg/harness/claude"
	"downshift/pkg/tools"
)

func TestAModMustHaveLoadedInTheLatestSession(t *testing.T) {
	const unknown, loaded = "not yet known to load", "ok: the mod ds-route loaded"
	for name, c := range map[string]struct {
		began, proved time.Duration // since setup; a proof at 0 is none
		lastRow, want string
	}{
		"a session from before setup":   {-time.Hour, 0, "assistant", unknown},
		"a session with no answer":      {time.Hour, 0, "user", unknown},
		"no proof":                      {time.Hour, 0, "assistant", "warning: the mod ds-route did not load"},
		"a proof of an earlier session": {time.Hour, time.Minute, "assistant", "on version 2.1.300, so each move"},
		"a later proof":                 {time.Hour, 2 * time.Hour, "assistant", loaded},
	} {
		t.Run(name, func(t *testing.T) {
			checker, state := newChecker(t), t.TempDir()
			t.Setenv("DOWNSHIFT_STATE_DIR", state)
			at := func(d time.Duration) string { return time.Now().Add(d).Format(time.RFC3339) }
			script := filepath.Join(claude.Dir(), "register.js")
			write(t, script, []byte("leaveProof(on)"))
			checker.ownMods = []ownMod{{"ds-route", tools.Route, script}}
			dir, _ := filepath.EvalSymlinks(checker.Dir)
			write(t, filepath.Join(claude.Dir(), "projects", notInFolderName.ReplaceAllString(dir, "-"), "s.jsonl"),
				fmt.Appendf(nil, `{"type":"user","timestamp":%q}`+"\n"+`{"type":%q,"version":"2.1.300"}`, at(c.began), c.lastRow))
			if c.proved != 0 {
				write(t, filepath.Join(state, "loaded", "ds-route.json"), fmt.Appendf(nil, `{"time":%q,"session":"other"}`, at(c.proved)))
			}
			checker.proofs()
			checkFindings(t, checker, c.want)
		})
	}
}
