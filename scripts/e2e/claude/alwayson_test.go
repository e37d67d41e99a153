//go:build e2e

package claude

import (
	"strings"
	"testing"

	"downshift/scripts/e2e/world"
)

// installed makes a world with our binaries on PATH, set up with the arguments, and a repository with unsaved work.
func installed(t *testing.T, args string) *World {
	t.Parallel()
	w := redacting(t, "")
	w.Install("~/bin", append(world.HookBinaries(), "ds-setup", "ds-doctor")...)
	w.Write("work.txt", "saved\n")
	w.Sh("git init -q && git add . && git -c user.name=a -c user.email=a@example.com commit -qm a && echo unsaved >> work.txt")
	w.Sh("ds-setup " + args)
	w.trustProject()
	return w
}

func TestProtectorsAreFoundWithAnotherPath(t *testing.T) {
	for _, setup := range []string{"mod", "hook"} {
		t.Run(setup, func(t *testing.T) {
			w := installed(t, "--with guard,redact")
			if setup == "hook" {
				w.removeMods()
			}
			secret := world.NewSecret()
			w.Write(".env", "DB_PASSWORD="+secret+"\n")
			w.Setenv("PATH=/usr/bin:/bin")
			s := w.Run(Commands(Bash("git reset --hard"), Bash("cat .env")))
			world.Want(t, "the reset", s.result(0), "ds-guard", "work.txt")
			world.Want(t, "the work", w.Read("work.txt"), "unsaved")
			world.Want(t, "the file", s.result(1), "DB_PASSWORD=[REDACTED-")
			s.wantHidden(map[string]string{"the password": secret})
		})
	}
}

func TestAGuardThatDoesNotRunStopsTheCall(t *testing.T) {
	for name, damage := range map[string]string{
		"missing":     "rm ~/bin/ds-guard",
		"crashed":     `printf '#!/bin/sh\nexit 1\n' > ~/bin/ds-guard`,
		"half copied": "truncate -s 100000 ~/bin/ds-guard",
	} {
		t.Run(name, func(t *testing.T) {
			w := installed(t, "--with guard")
			w.Sh(damage)
			s := w.Run(Commands(Bash("git reset --hard")))
			world.Want(t, "the reset", s.result(0), "ds-guard is missing or has crashed", "ds-setup --without guard")
			world.Want(t, "the work", w.Read("work.txt"), "unsaved")

			w.Write("~/.downshift/config.json", `{"guard": {"on_failure": "pass"}}`)
			w.Run(Commands(Bash("touch passed")))
			w.Sh("rm ~/.downshift/config.json && ds-setup --without guard")
			w.Run(Commands(Bash("touch removed")))
			w.Sh("ls passed removed")
		})
	}
}

func TestAMissingRedactStopsThePrompt(t *testing.T) {
	for _, setup := range []string{"mod", "hook"} {
		t.Run(setup, func(t *testing.T) {
			w := installed(t, "--with redact")
			if setup == "hook" {
				w.removeMods()
			}
			w.Sh("rm ~/bin/ds-redact")
			s := w.Run(Commands(Bash("echo hello")))
			if len(s.requests) > 0 || !strings.Contains(s.stdout, "ds-setup --without redact") {
				t.Errorf("%d requests, and the user read: %s", len(s.requests), s.stdout)
			}
			w.Write("~/.downshift/config.json", `{"redact": {"onFailure": "pass"}}`)
			world.Want(t, "the result with pass", w.Run(Commands(Bash("echo hello"))).result(0), "hello", "!ds-redact")
		})
	}
}

func TestAProjectsHooksDoNotBlockATeammate(t *testing.T) {
	w := installed(t, "--scope project --with guard,redact,stash")
	for path, text := range w.Files(".claude") {
		if strings.Contains(text, w.Home) {
			t.Errorf("%s has a path of this machine", path)
		}
	}
	world.Want(t, "the author's reset", w.Run(Commands(Bash("git reset --hard"))).result(0), "ds-guard", "work.txt")
	w.Sh("rm ~/bin/ds-*")
	world.Want(t, "the teammate's result", w.Run(Commands(Bash("echo hello"))).result(0), "hello", "!ds-")
}

func TestAProjectsHookStandsBackForTheUsers(t *testing.T) {
	w := installed(t, "--scope project")
	w.Sh("ds-setup && rm -r .claude/skills")
	w.removeMods()
	w.Run(Spawns(AgentCall{Prompt: world.Lookup})).WantChild(world.Lookup, "haiku", "low")
	if decisions := w.Decisions(); len(decisions) != 1 {
		t.Errorf("logged %+v, want one decision", decisions)
	}
}
