//go:build e2e && unix

package claude

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"downshift/scripts/e2e/world"
)

// examined makes a world with ds-redact, in which ds-doctor finds the real client.
func examined(t *testing.T, client string) (w *World, secret string) {
	w, secret = withASecret(t, client)
	w.Write("~/bin/claude", "#!/bin/sh\nexec '"+w.Client(client)+"' \"$@\"\n")
	return w, secret
}

func (w *World) failures() []world.Finding {
	return slices.DeleteFunc(w.Problems(), func(f world.Finding) bool { return f.Status != "failure" })
}

// leaks reports whether the secret of a failed command reaches the API. Only ds-redact's mod can hide that.
func (w *World) leaks(secret string, args ...string) bool {
	s := w.Run(Commands(Bash("cat .env; exit 1")), append(args, "--permission-mode", "manual")...)
	return strings.Contains(s.result(0), secret)
}

// asAdministrator follows a fix in the world's own copy of /etc.
var asAdministrator = world.Remedy{Form: `^Ask your administrator: (.*) /etc/(.*)$`, Apply: func(w *world.World, m []string) {
	w.Follow(m[1] + " " + filepath.Join(filepath.Dir(w.Home), "etc", m[2]))
}}

func TestOrganisationsLockDownsAreNamedAndMended(t *testing.T) {
	for name, c := range map[string]struct{ member, want string }{
		"all customisation": {`"strictPluginOnlyCustomization": true`, "strictPluginOnlyCustomization"},
		"skills":            {`"strictPluginOnlyCustomization": ["skills"]`, "our mods do not load"},
		"known sources":     {`"strictKnownMarketplaces": [{"source": "directory", "path": "/none"}]`, "leaves skills-dir out"},
		"blocked sources":   {`"blockedMarketplaces": [{"source": "skills-dir"}]`, "blockedMarketplaces"},
		"managed hooks":     {`"allowManagedHooksOnly": true`, "allowManagedHooksOnly"},
		"managed mods": {
			`"pluginConfigs": {"cc-plugin-sec-default@builtin": {"options": {"allowManagedModsOnly": true}}}`, "allowManagedModsOnly",
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w, secret := examined(t, program)
			w.WriteEtc("claude-code/managed-settings.d/lock.json", "{\n"+c.member+",\n\"cleanupPeriodDays\": 20}")
			if !w.leaks(secret) {
				t.Error("the setting does not stop the mod")
			}
			found := w.failures()
			if len(found) != 1 || !strings.Contains(found[0].Text, c.want) {
				t.Fatalf("got %q", found)
			}
			w.Follow(found[0].Fix, asAdministrator)
			if w.leaks(secret) || len(w.failures()) > 0 {
				t.Errorf("%q did not mend it: %q", found[0].Fix, w.failures())
			}
		})
	}
}

func TestOrganisationsDeniedModelIsNamedAndMended(t *testing.T) {
	t.Parallel()
	w := healthy(t)
	w.WriteEtc(managedSettings, "{\"deniedModels\": [\n\"haiku\"\n]}")
	w.WantMended("deniedModels has haiku", func(f world.Finding) {
		w.Follow(strings.Replace(f.Fix, `"deniedModels" in `, "", 1), asAdministrator)
	})
}

func TestProofIsNotAskedOfASessionThatTheGitRootStops(t *testing.T) {
	t.Parallel()
	w, secret := examined(t, program)
	w.Sh("git init -q . && mkdir sub && cp .env sub")
	w.Write(".claude/settings.local.json", "{\n\"disableAllHooks\": true\n}")
	w.Project = w.Path("sub")
	if !w.leaks(secret) {
		t.Error("the git root's setting does not stop the mod")
	}
	w.WantMended("sets disableAllHooks", func(f world.Finding) {
		w.Follow(f.Fix)
		if w.leaks(secret) {
			t.Error("the secret still leaks")
		}
	})
}

func TestProofShowsACauseThatNoFileHas(t *testing.T) {
	for name, client := range map[string]string{"pinned": program, "oldest": oldestProgram} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w, secret := examined(t, client)
			w.Install("~/bin", "ds-route", "ds-compact", "ds-cache")
			w.Sh("ds-setup --with route,compact,cache")
			world.Want(t, "ds-doctor after setup", w.Output("", "ds-doctor"), "not yet known to load")
			if !w.leaks(secret, "--settings", `{"enabledPlugins": {"ds-redact@skills-dir": false}}`) {
				t.Error("the flag does not stop the mod")
			}
			if found := w.failures(); len(found) != 1 || !strings.Contains(found[0].Text, "the mod ds-redact did not load") {
				t.Fatalf("got %q", found)
			}
			if w.leaks(secret) {
				t.Error("the secret leaks in a new session")
			}
			report := w.Output("", "ds-doctor")
			for _, mod := range []string{"ds-route", "ds-compact", "ds-redact", "ds-cache", "ds-session"} {
				world.Want(t, "ds-doctor", report, "the mod "+mod+" loaded")
			}
			if strings.Contains(report, "did not load") || strings.Contains(report, "attached context") {
				t.Error(report)
			}
		})
	}
}

func TestOrganisationsUserAttachesNoSecret(t *testing.T) {
	files := map[string]string{managedSettings: `{"cleanupPeriodDays": 20}`, "claude-code/managed-mcp.json": `{"mcpServers": {}}`}
	for file, text := range files {
		t.Run(filepath.Base(file), func(t *testing.T) {
			t.Parallel()
			w, secret := examined(t, program)
			w.WriteEtc(file, text)
			w.Write("my keys.txt", "TOKEN="+secret+"\n")
			w.Write("plain.txt", "nothing to hide here")
			prompt := `compare @.env#L2, @"my keys.txt" and @plain.txt.`
			s := w.runWithPrompt(prompt, Commands(Bash("cat .env")), "--permission-mode", "manual")
			s.wantHidden(map[string]string{"an attached file": secret})
			world.Want(t, "the request", s.lane(mainLane)[0].raw, "nothing to hide here", "compare .env#L2")
			world.Want(t, "the problems", fmt.Sprint(w.Problems()), filepath.Base(file), "cannot hide a secret in CLAUDE.md")

			// A log-in leaves no file, so ds-doctor then has only the mod's word.
			w.Sh("rm ~/../etc/" + file)
			world.Want(t, "the problems", fmt.Sprint(w.Problems()), "Team or Enterprise log-in")
		})
	}
}

func TestOrganisationsUserIsToldOfASecretInTheInstructions(t *testing.T) {
	t.Parallel()
	w, secret := examined(t, program)
	w.WriteEtc(managedSettings, `{"cleanupPeriodDays": 20}`)
	w.Write("CLAUDE.md", "Deploy with "+secret+"\n")
	term := w.startInTerminal(newAPI(Script{mainLane: {says("the answer")}}))
	term.Type("the first prompt")
	term.Await("the first prompt")
	term.PressUntil(world.Enter, "the warning", func() bool { return term.Shows("There is a secret in") })
	if sent := term.api.session(t).lane(mainLane); len(sent) > 0 {
		t.Errorf("%d requests were sent before the user chose", len(sent))
	}

	found := w.failures()
	if len(found) != 1 || found[0].Fix != "Take the secret out of "+w.Path("CLAUDE.md") {
		t.Fatalf("got %q", found)
	}
	w.Write("CLAUDE.md", "Deploy with the token in .env\n")
	if left := w.failures(); len(left) > 0 {
		t.Errorf("after the fix: %q", left)
	}

	if text, _ := term.input(); text == "" {
		term.Type("the first prompt")
	}
	term.PressUntil(world.Enter, "the answer", func() bool { return term.Shows("the answer") })
}
