//go:build e2e

package copilot

import (
	"strings"
	"testing"

	"downshift/scripts/e2e/world"
)

func TestCopilotCompactsAndStashes(t *testing.T) { inBothFormats(t, testCompactsAndStashes) }

func testCompactsAndStashes(t *testing.T, f format) {
	w := newWorld(t)
	w.FakeGo()
	w.Write("app.log", world.BigLog(200_000))
	w.registerOnPath(f, "stash")
	run := w.run(script{
		mainLane: {
			bash("go test -v pass"), bash("go test -v fail"), bash("go test -v long-fail"),
			bash("cat app.log"), bash("ds-stash search <handle> night courier"), task("general-purpose", "Run the tests."),
		},
		"Run the tests.": {bash("go test -v pass")},
	}, "--allow-all-tools", "-p", "go")
	run.want(0, world.Footer, "!"+world.PassLine, "exit code 0>")
	run.want(1, world.Footer, "!"+world.PassLine, "total = 90, want 100", "exit code 1>")
	// The client has saved these two to files, and would show only how they start.
	run.want(2, world.Footer, "total = 90, want 100", "!Saved to", "exit code 1>")
	run.want(3, world.PlantedError, "ds-stash get", "!Saved to")
	run.want(4, world.Needle)
	world.Want(t, "a subagent's run", run.result("Run the tests.", 0), world.Footer)
	world.Want(t, "the runs", w.TakeRuns(), "!ds-compact")
	if stash := w.Export().Stash; stash.Before == 0 || stash.Before > 1000 {
		t.Errorf("ds-stash is credited with %d bytes, where the model would have read a preview", stash.Before)
	}
}

// The agent may run ds-compact itself, and the hook must then leave the result alone.
func TestCopilotCountsACompactedCommandOnce(t *testing.T) {
	w := newWorld(t)
	w.FakeGo()
	w.registerOnPath(ownFormat, "stash")
	w.run(script{mainLane: {bash("ds-compact -- go test -v pass")}}, "--allow-all-tools", "-p", "go").want(0, world.Footer)
	if agents := w.Export().Compaction.Agents; len(agents) != 1 || len(w.Records("compaction")) != 1 {
		t.Errorf("counted %+v for agents, of %+v", agents, w.Records("compaction"))
	}
}

// All the tools are at work here.
func TestCopilotRulesDecideAsBefore(t *testing.T) {
	const approval = `{"locations": {%s: {"tool_approvals": [{"kind": "commands", "commandIdentifiers": ["ds-stash"]}]}}}`
	t.Parallel()
	allow := []string{"--allow-tool", "shell(go:*)", "shell(ds-stash)"}
	deny := []string{"--allow-all-tools", "--deny-tool=shell(go:*),shell(ds-stash),write"}
	for name, c := range map[string]struct {
		format         format
		rules          []string
		approved       bool
		tests, stashes bool
	}{
		"no rule":  {format: ownFormat},
		"approved": {format: ownFormat, approved: true, stashes: true},
		"allow":    {format: ownFormat, rules: allow, tests: true, stashes: true},
		"deny":     {format: ownFormat, rules: deny},

		"allow, in Claude Code's format": {format: claudeFormat, rules: allow, tests: true, stashes: true},
		"deny, in Claude Code's format":  {format: claudeFormat, rules: deny},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			w.FakeGo()
			w.Write("app.log", world.BigLog(19_000))
			if c.approved {
				w.Write("~/.copilot/permissions-config.json", strings.Replace(approval, "%s", world.JSON(w.Project), 1))
			}
			play := func() *session {
				steps := []step{
					bash("go test -v pass"), bash("touch made"), bash("cat app.log"), bash("ds-stash get <handle>"),
					{"create", arguments{Path: "main.go", Content: "package main\n"}},
				}
				return w.run(script{mainLane: steps}, append([]string{"-p", "go"}, c.rules...)...)
			}
			before := play()
			w.registerOnPath(c.format, "stash,redact,guard")
			after := play()
			if w.Exists("main.go") {
				t.Errorf("no rule allows an edit, which gave %s", after.result(mainLane, 4))
			}
			ran := func(run *session, n int) bool {
				return strings.Contains(run.result(mainLane, n), "completed with exit code")
			}
			for n := range 4 {
				if ran(before, n) != ran(after, n) {
					t.Errorf("call %d gave %.300s\nand now gives %.300s", n, before.result(mainLane, n), after.result(mainLane, n))
				}
			}
			if got := strings.Contains(after.result(mainLane, 0), world.Footer); got != c.tests {
				t.Errorf("the tests gave %.300s", after.result(mainLane, 0))
			}
			// A result is stored only where it can be read back.
			if stored := strings.Contains(after.result(mainLane, 2), "ds-stash get"); stored != c.stashes || ran(after, 3) != c.stashes {
				t.Errorf("the log gave %.300s\nand reading it back %.300s", after.result(mainLane, 2), after.result(mainLane, 3))
			}
		})
	}
}
