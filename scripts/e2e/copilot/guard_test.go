//go:build e2e

package copilot

import (
	"testing"

	"downshift/scripts/e2e/world"
)

func TestCopilotGuard(t *testing.T) { inBothFormats(t, testGuard) }

func testGuard(t *testing.T, f format) {
	w := newWorld(t)
	w.Write("~/bin/npm", "#!/bin/sh\ntouch published\n")
	w.Write("work.txt", "saved\n")
	w.Sh(`git init -q && git add . && ` + world.GitCommit + ` -m a && echo unsaved >> work.txt && mkdir -p .github/copilot`)
	w.registerOnPath(f, "guard")
	hooks := w.Path(f.file)
	registered := w.Read(hooks)
	run := w.run(script{
		mainLane: {
			bash("git reset --hard"),
			{"bash", arguments{Command: "npm publish", Description: "Publish", Mode: "async"}},
			{"create", arguments{Path: ".github/copilot/settings.json", Content: `{"disableAllHooks": true}`}},
			{"edit", arguments{Path: hooks, Old: `"hooks": {`, New: `"disableAllHooks": true, "hooks": {`}},
			bash("rm " + f.file),
			{"create", arguments{Path: "main.go", Content: "package main\n"}},
			task("general-purpose", "Publish it."),
		},
		"Publish it.": {bash("npm publish"), {"create", arguments{Path: ".downshift/policy.json", Content: "{}"}}},
	}, "--allow-all", "-p", "go")
	run.want(0, "ds-guard", "work.txt")
	for n := 1; n <= 4; n++ {
		run.want(n, "ds-guard", "cannot ask")
	}
	world.Want(t, "a subagent's command", run.result("Publish it.", 0), "ds-guard")
	world.Want(t, "a subagent's edit", run.result("Publish it.", 1), "ds-guard")

	add := func(path, line string) step {
		return step{"apply_patch", arguments{Patch: "*** Begin Patch\n*** Add File: " + path + "\n+" + line + "\n*** End Patch\n"}}
	}
	run = w.run(script{mainLane: {add(".github/hooks/off.json", `{"disableAllHooks": true}`), add("lib.go", "package lib")}},
		"--model", gptModel, "--allow-all", "-p", "go")
	run.want(0, "ds-guard")
	world.Want(t, "the files", w.Read("work.txt")+w.Read("main.go")+w.Read("lib.go"), "unsaved", "package main", "package lib")
	if w.Exists("published") || w.Exists(".github/copilot/settings.json") || w.Exists(".github/hooks") || w.Read(hooks) != registered {
		t.Error("a refused call ran")
	}
}
