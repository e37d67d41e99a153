//go:build e2e

package copilot

import (
	"testing"

	"downshift/scripts/e2e/world"
)

const question = "Do you want to allow this tool call?"

// guarded makes a world with ds-guard, in which "npm publish" leaves the file "published".
func guarded(t *testing.T, f format) *World {
	w := newWorld(t)
	w.Write("~/bin/npm", "#!/bin/sh\ntouch published\n")
	w.registerOnPath(f, "guard")
	return w
}

// publishInTerminal starts the client with a script in which the main agent runs "npm publish".
func (w *World) publishInTerminal(rules ...string) (*session, *world.Terminal) {
	return w.startInTerminal(script{mainLane: {bash("npm publish")}}, rules...)
}

func (w *World) startInTerminal(script script, rules ...string) (*session, *world.Terminal) {
	run, env := w.serve(script)
	return run, w.StartInTerminal(env, w.Client(program), append(rules, "-i", "go")...)
}

// agree answers yes to the question of the named hook.
func agree(term *world.Terminal, asker string) {
	term.Await(question)
	term.Await(asker)
	term.PressUntil(world.Enter, "the last answer", func() bool { return term.Shows("Done.") })
}

func TestCopilotAsksInATerminal(t *testing.T) {
	t.Parallel()
	t.Run("a yes runs the command", func(t *testing.T) {
		w := guarded(t, ownFormat)
		run, term := w.publishInTerminal("--allow-all")
		agree(term, "ds-guard")
		if !w.Exists("published") {
			t.Error(run.result(mainLane, 0))
		}
	})
	t.Run("a subagent's edit is asked about, in Claude Code's format", func(t *testing.T) {
		w := guarded(t, claudeFormat)
		_, term := w.startInTerminal(script{
			mainLane:    {task("general-purpose", "Write it.")},
			"Write it.": {{"create", arguments{Path: ".claude/settings.local.json", Content: `{"disableAllHooks": true}`}}},
		}, "--allow-all")
		term.Await(question)
		term.Await("ds-guard")
		if w.Exists(".claude/settings.local.json") {
			t.Error("the file was written before the answer")
		}
	})
	t.Run("autopilot does not answer yes", func(t *testing.T) {
		w := guarded(t, ownFormat)
		run, term := w.publishInTerminal("--allow-all", "--autopilot")
		term.Await("Done.")
		run.want(0, "ds-guard asks first", "!exit code")
	})
	t.Run("ds-guard refuses where the user has a deny rule", func(t *testing.T) {
		run, term := guarded(t, ownFormat).publishInTerminal("--allow-all-tools", "--deny-tool", "shell(npm:*)")
		term.Await("Done.")
		run.want(0, "ds-guard", "cannot ask")
	})
	t.Run("because a yes overrides it", func(t *testing.T) {
		w := newWorld(t)
		w.addHook("preToolUse", `{"permissionDecision": "ask", "permissionDecisionReason": "another hook"}`)
		run, term := w.startInTerminal(script{mainLane: {bash("touch made")}}, "--deny-tool", "shell(touch)")
		agree(term, "another hook")
		if !w.Exists("made") {
			t.Errorf("the rule holds now, so ds-guard could ask: %s", run.result(mainLane, 0))
		}
	})
	t.Run("an organisation's rule holds after a yes", func(t *testing.T) {
		w := guarded(t, ownFormat)
		w.WriteEtc("github-copilot/managed-settings.json", `{"permissions": {"deny": ["Shell(npm *)"]}}`)
		run, term := w.publishInTerminal("--allow-all-tools")
		agree(term, "ds-guard")
		run.want(0, "denied due to the following rules")
	})
}
