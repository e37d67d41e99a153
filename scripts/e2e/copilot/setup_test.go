//go:build e2e

package copilot

import (
	"maps"
	"os"
	"regexp"
	"strings"
	"testing"

	"downshift/scripts/e2e/world"
)

const (
	userHooks   = "~/.copilot/hooks/downshift.json"
	claudeHooks = ".claude/settings.json"
	everyTool   = "route,compact,redact,stash,guard"
	forcedPush  = "git push --force origin main"
)

// install puts our binaries on the world's PATH, where a test can take them away again.
func (w *World) install() { w.Install("~/bin", world.Binaries()...) }

func (w *World) uninstall(names ...string) {
	for _, name := range names {
		if err := os.Remove(w.Path("~/bin/" + name)); err != nil {
			w.T.Fatal(err)
		}
	}
}

func (w *World) runAll(steps ...step) *session {
	w.T.Helper()
	return w.run(script{mainLane: steps, "parseConfig": nil}, "--allow-all-tools", "-p", "go")
}

// installPlugin installs our plugin for Claude Code, which the client takes from the same marketplace.
func (w *World) installPlugin() {
	w.T.Helper()
	w.run(script{}, "plugin", "marketplace", "add", world.InRepo("."))
	w.run(script{}, "plugin", "install", "downshift@downshift")
}

// guards reports whether ds-guard stops a call in a new session.
func (w *World) guards() bool {
	w.T.Helper()
	return strings.Contains(w.runAll(bash(forcedPush)).result(mainLane, 0), "ds-guard blocked this")
}

// newLoneWorld returns a world with our binaries, in which ds-setup and ds-doctor find no other client.
func newLoneWorld(t *testing.T) *World {
	w := newWorld(t)
	w.install()
	if err := os.Remove(w.Path("~/.claude")); err != nil {
		t.Fatal(err)
	}
	return w
}

func TestCopilotSetupAndUninstall(t *testing.T) {
	for scope, hooks := range map[string]string{"user": "~/.copilot/hooks", "project": ".github/hooks"} {
		t.Run(scope, func(t *testing.T) {
			w := newLoneWorld(t)
			w.nameSmallModel(smallModel)
			w.Write(hooks+"/own.json", `{"version": 1, "hooks": {"preToolUse": [{"type": "command", "bash": "touch ~/own-hook-ran"}]}}`)
			before := w.Files(hooks)
			w.Sh("ds-setup --with " + everyTool + " --scope " + scope)
			if !w.guards() {
				t.Error("ds-guard does not run")
			}
			if problems := w.Problems(); len(problems) > 0 {
				t.Errorf("ds-doctor reports %+v", problems)
			}

			w.Sh("ds-setup --uninstall; rm -f ~/own-hook-ran")
			w.uninstall(world.Binaries()...)
			if after := w.Files(hooks); !maps.Equal(before, after) {
				t.Errorf("the hooks are now %v", after)
			}
			w.runAll(bash("echo it ran")).want(0, "it ran")
			if !w.Exists("~/own-hook-ran") {
				t.Error("the user's own hook no longer runs")
			}
		})
	}
}

func TestCopilotOptionalToolsNeverDeny(t *testing.T) {
	for name, program := range map[string]string{
		"missing":         "",
		"crashing":        "#!/bin/sh\nprintf '{\"modif'\nkill -SEGV $$\n",
		"too old for it":  "#!/bin/sh\necho 'unknown harness' >&2\nexit 2\n",
		"past a deadline": "#!/bin/sh\nexec sleep 60\n",
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			w.install()
			w.Sh("ds-setup --harness copilot-cli --with route,compact,stash")
			w.Write(userHooks, regexp.MustCompile(`"timeout": \d+`).ReplaceAllString(w.Read(userHooks), `"timeout": 1`))
			for _, binary := range []string{"ds-route", "ds-compact", "ds-stash"} {
				w.uninstall(binary)
				if program != "" {
					w.Write("~/bin/"+binary, program)
				}
			}
			run := w.runAll(bash("echo it ran"), task("explore", world.Lookup))
			run.want(0, "it ran")
			run.want(1, "Done.")
		})
	}
}

func TestCopilotProjectFilesDenyNothingWithoutBinaries(t *testing.T) {
	w := newWorld(t)
	w.install()
	for _, client := range []string{"claude-code", "copilot-cli"} {
		w.Sh("ds-setup --scope project --with " + everyTool + " --harness " + client)
	}
	w.uninstall(world.Binaries()...)
	w.installPlugin()
	run := w.runAll(bash("echo it ran"), task("explore", world.Lookup), step{"create", arguments{Path: w.Path("new"), Content: "x"}})
	run.want(0, "it ran")
	run.want(1, "Done.")
	run.want(2, "Created file")
	world.Want(t, "the plugin's note", w.Read("~/.copilot/plugin-data/downshift/downshift/missing"), "ds-route")
}

func TestCopilotSetupFixesAReleasedProjectFile(t *testing.T) {
	w := newWorld(t)
	w.install()
	w.nameSmallModel(smallModel)
	w.Write(claudeHooks, `{"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": "ds-compact hook"}]}]}}`)
	w.uninstall("ds-compact")
	w.runAll(bash("echo it ran")).want(0, "Denied by preToolUse hook")

	w.Install("~/bin", "ds-compact")
	w.Follow(w.fixOf("teammate who lacks it"))
	w.uninstall("ds-compact", "ds-route")
	w.runAll(bash("echo it ran")).want(0, "it ran")
}

func TestCopilotMissingProtectorStopsAndNamesTheFix(t *testing.T) {
	t.Run("ds-guard", func(t *testing.T) {
		w := newWorld(t)
		w.install()
		w.Sh("ds-setup --harness copilot-cli --with guard")
		w.Setenv("PATH=/usr/bin:/bin")
		const pass = `echo '{"guard": {"on_failure": "pass"}}' >~/.downshift/config.json`
		w.runAll(bash(forcedPush)).want(0, "ds-guard blocked this")
		w.uninstall("ds-guard")
		w.runAll(bash("echo it ran")).want(0, "ds-guard is missing or has crashed", "ds-setup --without guard")
		w.Sh(pass)
		w.runAll(bash("echo it ran")).want(0, "it ran")
	})
	t.Run("ds-redact", func(t *testing.T) {
		w := newWorld(t)
		w.install()
		w.Sh("ds-setup --harness copilot-cli --with redact")
		secret := newSecret()
		w.Write(".env", "DB_PASSWORD="+secret+"\n")
		run := w.runAll(bash("rm ~/bin/ds-redact; cat .env"))
		run.want(0, "ds-redact is missing or has crashed")
		world.WantNoSecret(t, "the result", run.result(mainLane, 0), map[string]string{"password": secret})

		run, env := w.serve(script{})
		stdout, stderr, _ := w.Exec("", env, w.Client(program), "--no-color", "-p", "go")
		world.Want(t, "the client's output", stdout+stderr, "ds-redact is missing")
		if len(run.requests) > 0 {
			t.Error("the prompt reached the API unchecked")
		}
	})
}

func TestCopilotHandlesAnEventOnce(t *testing.T) {
	const (
		user    = "--harness copilot-cli"
		project = "--harness copilot-cli --scope project"
		claude  = "--harness claude-code --scope project"
	)
	for name, c := range map[string]struct {
		setups []string
		// forSession is set when the folder is trusted without an entry in the client's config.json.
		forSession bool
		plugin     bool
	}{
		"only Claude Code's project file": {setups: []string{claude}},
		"both project files":              {setups: []string{project, claude}},
		"all three":                       {setups: []string{user, project, claude}},
		"the user's and the plugin":       {setups: []string{user}, plugin: true},
		"Claude Code's and the plugin":    {setups: []string{claude}, plugin: true},
		"all three, trusted for once":     {setups: []string{user, project, claude}, forSession: true},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			w.install()
			w.FakeGo()
			w.nameSmallModel(smallModel)
			for _, args := range c.setups {
				w.Sh("ds-setup --with " + everyTool + " " + args)
			}
			if c.plugin {
				w.installPlugin()
			}
			if c.forSession {
				w.Write("~/.copilot/config.json", "{}")
				w.Setenv("GITHUB_COPILOT_PROMPT_MODE_REPO_HOOKS=true")
			}
			w.Write(".env", "DB_PASSWORD="+newSecret()+"\n")
			run := w.runAll(bash("go test -v pass"), task("general-purpose", world.Lookup), bash("cat .env"), bash(forcedPush))
			run.want(0, world.Footer)
			run.want(2, "[REDACTED-")
			run.want(3, "ds-guard blocked this")
			if model := run.lane("parseConfig")[0].Model; model != smallModel {
				t.Errorf("the subagent ran on %s", model)
			}
			// A subagent's usage is logged when it stops, and again at the session's end.
			for kind, want := range map[string]int{"decision": 1, "usage": 2, "session": 1, "compaction": 1, "redaction": 1, "guard": 1} {
				if records := w.Records(kind); len(records) != want {
					t.Errorf("%d records of the kind %s: %+v", len(records), kind, records)
				}
			}
		})
	}
}
