//go:build e2e

package codex

import (
	"fmt"
	"strings"
	"testing"

	"downshift/scripts/e2e/world"
)

func TestCodexInBothScopesActsOnce(t *testing.T) {
	t.Parallel()
	for name, change := range map[string]func(*World){
		"both run": func(*World) {},
		"the user's hooks have changed since they were trusted": func(w *World) {
			w.edit("~/.codex/hooks.json", `"timeout": 10`, `"timeout": 11`)
			w.edit("~/.codex/hooks.json", `"timeout": 30`, `"timeout": 31`)
		},
		"the user's hooks are turned off": func(w *World) {
			for _, h := range w.hooks() {
				if strings.HasPrefix(h.Key, w.Path("~/.codex")) {
					table := "[hooks.state." + world.JSON(h.Key) + "]\n"
					w.edit("~/.codex/config.toml", table, table+"enabled = false\n")
				}
			}
		},
		"the user's file is ignored": func(w *World) {
			w.Write("~/.codex/hooks.json", strings.Replace(w.Read("~/.codex/hooks.json"), "{", `{"other": 1,`, 1))
		},
		"the project is not trusted": func(w *World) { w.edit("~/.codex/config.toml", `"trusted"`, `"untrusted"`) },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := newWorld(t, "sandbox_mode = \"workspace-write\"\napproval_policy = \"never\"")
			secret := world.NewSecret()
			w.Write(".env", "TOKEN="+secret+"\n")
			w.fakeGo()
			w.Install("~/bin", "ds-setup", "ds-route", "ds-compact", "ds-redact", "ds-guard")
			w.Sh("ds-setup --harness codex --with guard,redact && ds-setup --harness codex --scope project --with guard,redact")
			w.trust()
			change(w)
			steps := append(sealedSpawn("list_todos", ""), shellCall("./go test -v"), shellCall("cat .env"), shellCall("git push -f origin main"))
			requests, results := w.run(nil, steps...)
			w.wantChildren(requests, "gpt-6-luna low")
			world.Want(t, "the results", fmt.Sprint(results), "lines omitted", "ds-guard blocked this", "!"+secret)
			if strings.Count(results[3], "TOKEN=[REDACTED-SECRET-") != 1 {
				t.Errorf("the redacted result is %q", results[3])
			}
			for _, kind := range []string{"decision", "launch", "usage", "session", "compaction", "redaction", "guard"} {
				if records := w.Records(kind); len(records) != 1 {
					t.Errorf("%d records of the kind %q", len(records), kind)
				}
			}
		})
	}
}
