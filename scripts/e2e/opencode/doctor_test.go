//go:build unix

package opencode

import (
	"strings"
	"testing"

	"downshift/scripts/e2e/world"
)

func TestOpenCodeDoctorsFixesMendEachFault(t *testing.T) {
	const plugin, settings = "~/.config/opencode/plugins/ds-bridge.js", "~/.config/opencode/opencode.jsonc"
	afterColon := func(fix string) string { _, text, _ := strings.Cut(fix, ": "); return text }
	for name, c := range map[string]struct {
		plant func(*world.World)
		want  string // the status, then part of the text
		mend  func(w *world.World, fix string)
	}{
		"no plugin":        {func(w *world.World) { w.Sh("rm " + plugin) }, "warning has none of our hooks", nil},
		"an edited plugin": {func(w *world.World) { w.Replace(plugin, "export const", "const") }, "failure was edited", nil},
		"a deleted binary": {func(w *world.World) { w.Sh("rm ~/bin/ds-redact") }, "failure ds-redact is registered, but is not found", nil},
		"an idle binary": {
			func(w *world.World) {
				w.Write("~/bin/ds-guard", "#!/bin/sh\n[ $1 = hook ] && echo {} || echo ds-guard version 1")
			}, "failure fails on a sample event", nil,
		},
		"plugins off": {func(w *world.World) { w.Setenv("OPENCODE_PURE=1") }, "failure turns every plugin off", nil},
		"version 2": {func(w *world.World) {
			w.Write("~/bin/opencode", "#!/bin/sh\necho 2.0.1")
			w.Write("~/bin/npm", "#!/bin/sh\nprintf '#!/bin/sh\\necho %s.19.5' \"${3#*@}\" >~/bin/opencode")
		}, "failure does not run plugins", nil},
		"no judge": {
			func(w *world.World) { w.Write("~/.downshift/config.json", "{}") }, "warning every doubtful call is refused",
			func(w *world.World, fix string) { w.Write("~/.downshift/config.json", "{"+afterColon(fix)+"}") },
		},
		"a rule that covers ds-stash": {
			func(w *world.World) { w.Write(settings, "// mine\n"+`{"permission": {"bash": {"*": "ask",}}}`) }, "warning nothing is stashed",
			func(w *world.World, fix string) { w.Replace(settings, `"ask",`, `"ask",`+afterColon(fix)) },
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := world.New(t)
			w.Install("~/bin", append([]string{"ds-doctor", "ds-setup"}, world.HookBinaries()...)...)
			w.Write("~/bin/opencode", "#!/bin/sh\necho 1.19.5")
			w.Write("~/.downshift/config.json", `{"guard": {"judge": false}}`)
			w.Sh("rmdir ~/.claude; chmod 700 ~/.downshift; ds-setup --with redact,stash,guard")
			if problems := w.Problems(); len(problems) > 0 {
				t.Fatalf("before the fault: %+v", problems)
			}
			c.plant(w)
			status, text, _ := strings.Cut(c.want, " ")
			problems := w.Problems()
			if len(problems) == 0 || problems[0].Status != status || !strings.Contains(problems[0].Text, text) {
				t.Fatalf("%+v", problems)
			}
			if c.mend == nil {
				c.mend = func(w *world.World, fix string) { w.Follow(fix) }
			}
			c.mend(w, problems[0].Fix)
			if problems := w.Problems(); len(problems) > 0 {
				t.Errorf("after the fix: %+v", problems)
			}
		})
	}
}
