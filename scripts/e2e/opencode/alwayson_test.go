//go:build e2e

package opencode

import "testing"

func TestOpenCodeStopsACallWithoutItsGuard(t *testing.T) {
	for name, damage := range map[string]string{
		"missing": "rm ~/bin/ds-guard",
		"crashed": `printf '#!/bin/sh\nexit 1\n' > ~/bin/ds-guard`,
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, "")
			w.Install("~/bin", "ds-guard")
			w.register("--with guard")
			w.Sh(damage)
			w.run(script{mainLane: {bash("echo hello")}}, "Go").want(0, "ds-setup --without guard", "!hello")
			w.Write("~/.downshift/config.json", `{"guard": {"on_failure": "pass"}}`)
			w.run(script{mainLane: {bash("echo hello")}}, "Go").want(0, "hello")
		})
	}
}

func TestOpenCodeFindsItsGuardWithAnotherPath(t *testing.T) {
	w := newWorld(t, "")
	w.Install("~/bin", "ds-guard")
	w.register("--with guard")
	w.Setenv("PATH=/usr/bin:/bin")
	w.run(script{mainLane: {bash("git push --force origin main")}}, "Go").want(0, "ds-guard", "!is missing")
}

func TestOpenCodeDoesNotBlockATeammate(t *testing.T) {
	w := newWorld(t, "")
	w.SetUp("--harness", "opencode", "--scope", "project", "--with", "guard,redact")
	w.run(script{mainLane: {bash("echo hello")}}, "Go").want(0, "hello", "!ds-")
}
