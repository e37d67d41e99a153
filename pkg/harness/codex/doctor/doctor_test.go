package doctor

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"downshift/pkg/harness/codex"
	"downshift/pkg/install/checkup"
	"downshift/pkg/jsonfile"
	"downshift/pkg/rawjson"
)

const hooksFile = `{"hooks": {
	"PreToolUse": [
		{"hooks": [{"type": "command", "command": "lint"}]},
		{"matcher": "^Bash$", "hooks": [
			{"type": "command", "command": "ds-compact hook --harness codex", "timeout": 10},
			{"timeout": 30, "command": "'/caf\u00e9 & <co>/ds-guard' hook --harness codex", "type": "command"}
		]}
	],
	"SessionEnd": [{"hooks": [{"type": "command", "command": "ds-route hook --harness codex", "timeout": 3}]}]
}}`

// listed has the places and hashes that Codex 0.177.3 gives for hooksFile, in the app server's answer to "hooks/list".
var listed = []trustedHook{
	{"ds-compact at PreToolUse", ":pre_tool_use:1:0", "sha256:1cf818c84285f7fb94b23addd4afdf1bafeac5484cb3c7fd2028b626ab93199d"},
	{"ds-guard at PreToolUse", ":pre_tool_use:1:1", "sha256:3f0315e068a99807eb9bc6498a0212df5eeb58d3395e209cd6f25e6356bbe71f"},
	{"ds-route at SessionEnd", ":session_end:0:0", "sha256:393fcb5cf42140948516757c85dca6eaacf7d76a6f867ed447dc15215654f60d"},
}

// A trustedHook is a hook of ours as the client lists it.
type trustedHook struct{ label, place, hash string }

func TestAHookThatTheClientWouldCompleteHasNoHash(t *testing.T) {
	for _, timeout := range []string{`"timeout": 3, "async": true`, `"timeout": 4`, `"statusMessage": "no timeout"`} {
		groups := rawjson.Value(`[{"hooks": [{"type": "command", "command": "ds-route hook", ` + timeout + `}]}]`)
		if hash := codex.HooksOf("hooks.json", "SessionEnd", groups)[0].Hash; hash != "" {
			t.Errorf("%s: got %s", timeout, hash)
		}
	}
}

func TestPlacesAndHashesAreTheClients(t *testing.T) {
	home := newHome(t)
	write(t, filepath.Join(home, "config.toml"), trustIn("hooks.json"))
	settings, _ := codex.UserSettings()
	events := jsonfile.At(rawjson.Value(hooksFile).Object(), "hooks").Object()
	ours := slices.Concat(
		codex.HooksOf("hooks.json", "PreToolUse", events.Get("PreToolUse"))[1:],
		codex.HooksOf("hooks.json", "SessionEnd", events.Get("SessionEnd")))
	for i, want := range listed {
		if h := ours[i]; h.Hash != want.hash || h.State(settings, "trusted_hash") != want.hash {
			t.Errorf("%s: got %+v", want.label, h)
		}
	}
}

// newHome makes a throwaway folder the client's, and returns it.
func newHome(t *testing.T) string {
	home := t.TempDir()
	t.Setenv("CODEX_HOME", home)
	return home
}

func write(t *testing.T, path, text string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

// trustIn returns the settings that trust every listed hook in a file.
func trustIn(file string) (settings string) {
	for _, h := range listed {
		settings += fmt.Sprintf("[hooks.state.%q]\ntrusted_hash = %q\n", file+h.place, h.hash)
	}
	return settings
}

func checkFinding(t *testing.T, x checkup.Exam, status checkup.Status, text string) {
	t.Helper()
	if len(x.Findings) != 1 || x.Findings[0].Status != status || !strings.Contains(x.Findings[0].Text, text) {
		t.Errorf("got %q, want one %s with %q", x.Findings, status, text)
	}
}

func TestCheckTrust(t *testing.T) {
	home := newHome(t)
	file := filepath.Join(home, "hooks.json")
	trust := trustIn(file)
	for name, c := range map[string]struct {
		hooks, settings string
		status          checkup.Status
		text            string
	}{
		"trusted":           {hooksFile, trust, checkup.OK, "you trust our hooks"},
		"never trusted":     {hooksFile, "", checkup.Failure, ": ds-compact at PreToolUse, ds-guard at PreToolUse, ds-route at SessionEnd"},
		"changed since":     {strings.Replace(hooksFile, "30", "31", 1), trust, checkup.Failure, "now: ds-guard at PreToolUse"},
		"an unknown hash":   {strings.Replace(hooksFile, "30", `30, "async": false`, 1), trust, checkup.OK, "you trust"},
		"one turned off":    {hooksFile, trust + "enabled = false\n", checkup.Failure, "turned off: ds-route at SessionEnd"},
		"all turned off":    {hooksFile, "features.hooks = false\n" + trust, checkup.Failure, "hooks are turned off"},
		"broken settings":   {hooksFile, trust + "[", checkup.Failure, "cannot be read"},
		"a byte order mark": {"\ufeff" + hooksFile, trust, checkup.Failure, "runs no hook"},
	} {
		t.Run(name, func(t *testing.T) {
			write(t, file, c.hooks)
			write(t, filepath.Join(home, "config.toml"), c.settings)
			var x checkup.Exam
			checkTrust(&x, "")
			checkFinding(t, x, c.status, c.text)
		})
	}
}

func TestTrustedHooksDoNotRunInAnUntrustedProject(t *testing.T) {
	home, project := newHome(t), t.TempDir()
	file := filepath.Join(project, ".codex", "hooks.json")
	write(t, file, hooksFile)
	for level, status := range map[string]checkup.Status{"trusted": checkup.OK, "untrusted": checkup.Failure} {
		write(t, filepath.Join(home, "config.toml"), trustIn(file)+fmt.Sprintf("[projects.%q]\ntrust_level = %q\n", project, level))
		var x checkup.Exam
		checkTrust(&x, project)
		checkFinding(t, x, status, "trust")
	}
}

func TestOnlyAProjectsLineThatLooksLikeTheUsersRunsTwice(t *testing.T) {
	project := t.TempDir()
	write(t, filepath.Join(newHome(t), "hooks.json"), hooksFile)
	write(t, filepath.Join(project, ".codex", "hooks.json"), strings.ReplaceAll(hooksFile, ` codex", "timeout"`, `=codex", "timeout"`))
	var x checkup.Exam
	checkTwice(&x, project)
	checkFinding(t, x, checkup.Warning, "ds-guard runs twice")
}
