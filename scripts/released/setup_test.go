package released

import (
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"downshift/scripts/released/oldhome"
)

const upgrade = "ds-setup --harness claude-code,codex,opencode,gemini-cli,cursor,kirocrew,grok"

// isScript reports whether a text names one of Claude Code's mods or OpenCode's plugin.
func isScript(text string) bool {
	return regexp.MustCompile(`\.claude/skills|'s mod in |opencode/plugins/`).MatchString(text)
}

// problems returns the text of each warning and failure of ds-doctor.
func (u updated) problems() []string {
	u.t.Helper()
	// The old release guessed a model for these clients. Today ds-doctor warns until the user has named one.
	u.output("ds-setup config set cursor.models.small fast && ds-setup config set kiro.models.small claude-haiku-4.5", "")
	result, err := u.Run("ds-doctor --json", "")
	check(u.t, err)
	var report struct {
		Findings []struct{ Topic, Status, Text string }
	}
	u.decode(result.Stdout, &report)
	var problems, topics []string
	for _, finding := range report.Findings {
		topics = append(topics, finding.Topic)
		if finding.Status != "ok" {
			problems = append(problems, finding.Text)
		}
	}
	for _, client := range []string{"Claude Code", "Codex", "OpenCode", "Gemini CLI", "Cursor", "KiroCrew", "Grok"} {
		if !slices.Contains(topics, client) {
			u.t.Errorf("ds-doctor says nothing of %s", client)
		}
	}
	return problems
}

// clientFiles returns all files in the home but the binaries and their data.
func (u updated) clientFiles() oldhome.Files {
	u.t.Helper()
	files, err := oldhome.ReadFiles(os.DirFS(u.Dir), "bin", "run", ".downshift")
	check(u.t, err)
	return files
}

func (u updated) wantClientFiles(want oldhome.Files) {
	u.t.Helper()
	got := u.clientFiles()
	all := maps.Clone(got)
	maps.Copy(all, want)
	for path := range all {
		if got[path] != want[path] {
			u.t.Errorf("%s is:\n%s\nwant:\n%s", path, got[path], want[path])
		}
	}
}

func TestTheDoctorFindsOnlyOldScriptsAndProtectorLines(t *testing.T) {
	forEachRelease(t, func(t *testing.T, u updated) {
		for _, problem := range u.problems() {
			lacksMonitor := strings.Contains(problem, ".grok/hooks/downshift.json")
			oldScript := (isScript(problem) || lacksMonitor) && strings.Contains(problem, "another release")
			lacksNewMod := strings.Contains(problem, "the mod ds-session is missing")
			if !oldScript && !lacksNewMod && !strings.Contains(problem, "by a line that lets calls run unchecked") {
				t.Error(problem)
			}
		}
	})
}

// protectorCode matches a protector's line up to the end of the shell code around its command.
var protectorCode = regexp.MustCompile(`if command -v ds-(?:guard|redact) >/dev/null; then (.*?); else .*?(?:\|\| exit 0|exit 2; \})`)

// withoutNewTools takes out of ds-guard's matchers the tools that the release did not guard.
var withoutNewTools = strings.NewReplacer("Bash|PowerShell|Edit", "Bash|Edit", "|monitor|", "|")

// preCompact matches ds-stash's hook before a compaction in Claude Code, which that client announces on the screen.
var preCompact = regexp.MustCompile(`(?s),"PreCompact":\[.*?\n {8}\]`)

// Codex's trust covers a hook's line, matcher, timeout and place, and that client skips a hook in which one has changed.
// So an upgrade only puts shell code around the protectors' commands, and gives ds-guard two more tools in other clients.
// It removes one hook, in Claude Code: see preCompact.
func TestAnUpgradeChangesNoHook(t *testing.T) {
	forEachRelease(t, func(t *testing.T, u updated) {
		files := u.clientFiles()
		then, err := u.Hooks()
		check(t, err)
		u.output(upgrade, "")
		now, err := u.Hooks()
		check(t, err)
		for i, hook := range now {
			now[i].Command = protectorCode.ReplaceAllString(hook.Command, "$1")
			now[i].Matcher = withoutNewTools.Replace(hook.Matcher)
		}
		for _, hook := range then {
			wantKept := hook.Client != "claude-code" || hook.Event != "PreCompact"
			if kept := slices.Contains(now, hook); kept != wantKept {
				t.Errorf("kept is %v, want %v, for the hook %+v", kept, wantKept, hook)
			}
		}
		upgraded := u.clientFiles()
		files[".claude/settings.json"] = preCompact.ReplaceAllString(files[".claude/settings.json"], "")
		for path, text := range files {
			if !isScript(path) && protectorCode.ReplaceAllString(withoutNewTools.Replace(upgraded[path]), "$1") != text {
				t.Errorf("%s was changed to:\n%s", path, upgraded[path])
			}
		}
		for _, problem := range u.problems() {
			_, untrusted, inCodex := strings.Cut(problem, ".codex/hooks.json that you have not trusted as they are now: ")
			if !inCodex || !regexp.MustCompile(`^(ds-(guard|redact) at \w+(, )?)+$`).MatchString(untrusted) {
				t.Error(problem)
			}
		}
	})
}

func TestUndoGoesBackThroughTheOldJournal(t *testing.T) {
	forEachRelease(t, func(t *testing.T, u updated) {
		runs, err := os.ReadDir(u.Path(".downshift/backups"))
		check(t, err)
		for range runs {
			// ds-setup warns of a file that does not have the sum in the journal.
			if result, err := u.Run("ds-setup --undo", ""); err != nil || result.Exit != 0 || strings.Contains(result.Stderr, "has changed") {
				t.Fatalf("%+v, %v", result, err)
			}
		}
		u.wantClientFiles(u.recorded.Before)
	})
}

func TestUninstallLeavesTheUsersFilesAsTheyWere(t *testing.T) {
	for name, line := range map[string]string{"at once": "true", "after an upgrade": upgrade} {
		t.Run(name, func(t *testing.T) {
			forEachRelease(t, func(_ *testing.T, u updated) {
				u.output(line+" && ds-setup --uninstall", "")
				u.wantClientFiles(u.recorded.Before)
			})
		})
	}
}
