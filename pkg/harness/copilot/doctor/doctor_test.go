package doctor

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"downshift/pkg/install/checkup"
)

func TestFindings(t *testing.T) {
	start := func(day, version string) string {
		return `{"type":"session.start","data":{"copilotVersion":"` + version + `"},"timestamp":"2026-12-` + day + `T10:00:00.000Z"}` + "\n{}\n"
	}
	served := func(model string, custom bool) string {
		return fmt.Sprintf(`{"type":"session.usage_record","data":{"usage":{"model":%q,"isByok":%v}}}`+"\n", model, custom)
	}
	opus := served("claude-opus-4.6", false)
	hook := func(key, line string) string { return `{"hooks":{"preToolUse":[{"` + key + `":"` + line + `"}]}}` }
	const (
		first, second = "session-state/a/events.jsonl", "session-state/b/events.jsonl"
		route         = "ds-route hook --harness copilot-cli"
	)
	type files map[string]string
	for name, c := range map[string]struct {
		check func(*checkup.Exam)
		files files
		want  string
	}{
		"no session":         {checkVersion, nil, ""},
		"an old version":     {checkVersion, files{first: start("02", "1.0.66-1")}, "failure: the latest session ran version 1.0.66-1"},
		"updated since":      {checkVersion, files{first: start("03", "1.0.102"), second: start("02", "1.0.9")}, "ok: version 1.0.102"},
		"one model":          {checkModels, files{first: served("claude-sonnet-4.6", false)}, "no cheaper model is known"},
		"a cheaper one":      {checkModels, files{first: opus, second: served("claude-haiku-4.5", false)}, ""},
		"one with no price":  {checkModels, files{first: opus, second: served("claude-haiku-0.1", false)}, "no cheaper model is known"},
		"another provider's": {checkModels, files{first: opus, second: served("claude-haiku-4.5", true)}, "no cheaper model is known"},
		"a model is named":   {checkModels, files{"state/config.json": `{"copilot":{"models":{"mid":"mine"}}}`}, ""},
		"all hooks off":      {checkTurnedOff, files{"settings.json": `{"disableAllHooks":true}`}, "asks the client to run no hook"},
		"some hooks off":     {checkTurnedOff, files{"settings.json": `{"disabledHooks":["0a1b"]}`}, "ours may be among them"},
		"a line by hand":     {checkOtherFiles, files{"hooks/own.json": hook("bash", route+"; exit 0")}, ""},
		"one that denies":    {checkOtherFiles, files{"hooks/own.json": hook("bash", route)}, "denies calls when the binary is missing"},
		"a duplicate": {
			checkOtherFiles, files{"hooks/downshift.json": hook("command", route), "settings.json": hook("command", route)}, "acts twice",
		},
	} {
		t.Run(name, func(t *testing.T) {
			home := t.TempDir()
			t.Setenv("COPILOT_HOME", home)
			t.Setenv("COPILOT_PROVIDER_BASE_URL", "")
			t.Setenv("DOWNSHIFT_STATE_DIR", filepath.Join(home, "state"))
			for name, text := range c.files {
				path := filepath.Join(home, name)
				if err := cmp.Or(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600)); err != nil {
					t.Fatal(err)
				}
			}
			x := &checkup.Exam{Dir: t.TempDir()}
			c.check(x)
			var got string
			for _, f := range x.Findings {
				got += string(f.Status) + ": " + f.Text + "\n"
			}
			if !strings.Contains(got, c.want) || c.want == "" && got != "" {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}
