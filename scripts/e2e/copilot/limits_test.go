//go:build e2e

package copilot

import (
	"fmt"
	"strings"
	"testing"

	"downshift/scripts/e2e/world"
)

// These tests show the limits that the docs name. One that fails means that a newer client lets our tools do more.

// addHook registers a hook that is not ours, and that gives one reply to every event of a kind.
func (w *World) addHook(event, reply string) {
	w.Write("~/"+event, reply)
	command := world.JSON(`cat "$HOME/` + event + `"`)
	const file = `{"version": 1, "hooks": {%q: [{"type": "command", "command": %s}]}}`
	w.Write("~/.copilot/hooks/"+event+".json", fmt.Sprintf(file, event, command))
}

// This is why no command is wrapped and no value is restored.
func TestCopilotJudgesAndShowsARewrite(t *testing.T) {
	w := newWorld(t)
	w.addHook("preToolUse", `{"modifiedArgs": {"command": "true real-value", "description": "Run it"}}`)
	run := w.run(script{mainLane: {bash("touch made")}}, "--allow-all-tools", "--deny-tool", "shell(touch)", "-p", "go")
	run.want(0, "exit code 0>")
	world.Want(t, "the next request", run.lane(mainLane)[1].body, "real-value")
}

// newReplacingWorld returns a world in which hooks replace every text that they can.
func newReplacingWorld(t *testing.T) *World {
	w := newWorld(t)
	const replacement = `{"modifiedResult": {"resultType": "success", "textResultForLlm": "replaced"}}`
	w.addHook("postToolUse", replacement)
	w.addHook("postToolUseFailure", replacement)
	w.addHook("userPromptSubmitted", `{"modifiedPrompt": "replaced"}`)
	w.addHook("userPromptTransformed", `{"modifiedTransformedPrompt": "replaced"}`)
	return w
}

func TestCopilotLetsNoHookChangeSomeTexts(t *testing.T) {
	w := newReplacingWorld(t)
	w.Write(".github/skills/demo/SKILL.md", "---\nname: demo\ndescription: A demo.\n---\nThe text of a skill.\n")
	w.Write("AGENTS.md", "An instruction of the project.\n")
	w.Write("late.txt", "late output\n")
	run := w.run(script{mainLane: {
		{"view", arguments{Path: "missing.txt"}},
		{"bash", arguments{Command: "until [ -e go ]; do sleep 0.1; done; cat late.txt", Description: "Start it", Mode: "async"}},
		{"skill", arguments{Skill: "demo"}},
		bash("touch go"),
	}}, "--allow-all-tools", "-p", "go")
	run.want(0, "does not exist", "!replaced")
	run.want(1, "replaced")
	requests := run.lane(mainLane)
	last := requests[len(requests)-1]
	world.Want(t, "the results", strings.Join(last.Texts("tool"), "\n"), "late output")
	world.Want(t, "the last request", last.body, "An instruction of the project.", "The text of a skill.")
}
