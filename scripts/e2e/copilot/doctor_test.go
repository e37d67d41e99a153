//go:build e2e

package copilot

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"downshift/scripts/e2e/world"
)

const managedSettings = "github-copilot/managed-settings.json"

// fixOf returns the fix of the problem that has a text, which ds-doctor must report.
func (w *World) fixOf(text string) string {
	w.T.Helper()
	problems := w.Problems()
	at := slices.IndexFunc(problems, func(f world.Finding) bool { return strings.Contains(f.Text, text) })
	if at < 0 {
		w.T.Fatalf("ds-doctor does not report %q: %+v", text, problems)
	}
	return problems[at].Fix
}

// Each fault keeps ds-guard from running in the client. ds-doctor must report it, and after its fix ds-guard runs.
func TestCopilotDoctorFindsWhatStopsOurHooks(t *testing.T) {
	write := func(name, text string) func(*World) { return func(w *World) { w.Write(name, text) } }
	const off = "{\n\"disableAllHooks\": true\n}"
	for name, c := range map[string]struct {
		scope   string
		spoil   func(*World)
		problem string
	}{
		"off for Claude Code":   {"user", write(claudeHooks, off), "turns off every hook"},
		"off in local settings": {"user", write(".github/copilot/settings.local.json", off), "turns off every hook"},
		"off in our file": {"user", func(w *World) {
			w.Replace(userHooks, "{", "{\n\"disableAllHooks\": true,")
		}, "runs no hook"},
		"a broken file": {"user", func(w *World) { w.Replace(userHooks, "{", "{\n<<<<<<<") }, "downshift.json"},
		"a comment":     {"user", func(w *World) { w.Replace(userHooks, "{", "{\n// mine") }, "runs no hook"},
		"an edited matcher": {"user", func(w *World) {
			w.Replace(userHooks, "bash|powershell|write_bash", "write_bash")
		}, "was edited"},
		"a project's missing binary": {"project", func(w *World) { w.uninstall("ds-guard") }, "ds-guard"},
		"an untrusted folder":        {"project", write("~/.copilot/config.json", "{}"), "not a trusted folder"},
	} {
		t.Run(name, func(t *testing.T) {
			w := newLoneWorld(t)
			w.nameSmallModel(smallModel)
			w.Sh("ds-setup --with guard --scope " + c.scope)
			c.spoil(w)
			if w.guards() {
				t.Fatal("ds-guard still runs")
			}
			trust := world.Remedy{Form: `^Start copilot here`, Apply: func(*world.World, []string) { w.trustInTerminal() }}
			w.Follow(w.fixOf(c.problem), trust)
			if problems := w.Problems(); len(problems) > 0 {
				t.Errorf("after the fix: %+v", problems)
			}
			if !w.guards() {
				t.Error("ds-guard does not run after the fix")
			}
		})
	}
}

// trustInTerminal starts the client, and takes the second answer to its question about the folder.
func (w *World) trustInTerminal() {
	_, env := w.serve(script{})
	term := w.StartInTerminal(env, w.Client(program))
	term.Await("remember this folder")
	term.PressUntil("2", "the folder is remembered", func() bool { return strings.Contains(w.Read("~/.copilot/config.json"), w.Project) })
}

func TestCopilotDoctorFindsAnAdministratorsLock(t *testing.T) {
	w := newLoneWorld(t)
	w.Sh("ds-setup --with guard --without route")
	w.WriteEtc(managedSettings, `{"allowManagedHooksOnly": true}`)
	if w.guards() {
		t.Fatal("ds-guard still runs")
	}
	world.Want(t, "ds-doctor's problems", world.JSON(w.Problems()), "none of your hooks runs", "/etc/github-copilot/policy.d")
	const managedHooks = "github-copilot/policy.d/downshift.json"
	w.WriteEtc(managedHooks, w.Read(userHooks))
	if w.guards() || len(w.Problems()) == 0 {
		t.Error("the client or ds-doctor takes a plain copy of our file")
	}
	innerList := regexp.MustCompile(`(?s)"hooks": \[\s*\{(.*?)\}\s*\]`)
	w.WriteEtc(managedHooks, innerList.ReplaceAllString(w.Read(userHooks), "$1"))
	if !w.guards() {
		t.Error("ds-guard does not run after the fix")
	}
	if problems := w.Problems(); len(problems) > 0 {
		t.Errorf("after the fix: %+v", problems)
	}
}

func TestCopilotLoadsAProjectsHooksFromTheTopOfTheRepository(t *testing.T) {
	w := newLoneWorld(t)
	w.nameSmallModel(smallModel)
	w.Sh("git init -q . && mkdir below")
	w.Project = w.Path("below")
	_, said, _ := w.Exec("", nil, w.Path("~/bin/ds-setup"), "--scope", "project", "--with", "guard")
	world.Want(t, "ds-setup's warnings", said, "Set up the top of the repository")
	if w.guards() {
		t.Fatal("ds-guard runs")
	}
	w.Follow(w.fixOf("not at the top of the repository"))
	if !w.guards() {
		t.Error("ds-guard does not run after the fix")
	}

	w.Replace("../.github/hooks/downshift.json", "bash|powershell|write_bash", "write_bash")
	w.Follow(w.fixOf("was edited"))
	if problems := w.Problems(); len(problems) > 0 {
		t.Errorf("after the fixes: %+v", problems)
	}
}

func TestCopilotDoctorSaysHowToNameAModel(t *testing.T) {
	w := newLoneWorld(t)
	w.Sh("ds-setup")
	subagentModel := func() string { return w.runAll(task("general-purpose", world.Lookup)).lane("parseConfig")[0].Model }
	if model := subagentModel(); model != bigModel {
		t.Errorf("with no name, the subagent ran on %s", model)
	}
	name := world.Remedy{Form: `: (ds-setup config set \S+) MODEL`, Apply: func(w *world.World, m []string) { w.Sh(m[1] + " " + smallModel) }}
	w.WantMended("ds-route moves no subagent", func(f world.Finding) { w.Follow(f.Fix, name) })
	if model := subagentModel(); model != smallModel {
		t.Errorf("after the fix, the subagent ran on %s", model)
	}
}

func TestCopilotDoctorFindsALineThatDenies(t *testing.T) {
	w := newLoneWorld(t)
	w.Sh("ds-setup --without route")
	w.Write("~/.copilot/hooks/own.json",
		`{"version": 1, "hooks": {"preToolUse": [{"type": "command", "bash": "ds-route hook --harness copilot-cli"}]}}`)
	w.uninstall("ds-route")
	w.runAll(bash("echo it ran")).want(0, "Denied by preToolUse hook")
	w.WantMended("denies calls when the binary is missing", func(f world.Finding) { w.Follow(f.Fix) })
	w.runAll(bash("echo it ran")).want(0, "it ran")
}
