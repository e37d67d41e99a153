//go:build e2e

package claude

import (
	"fmt"
	"slices"
	"testing"

	"downshift/scripts/e2e/world"
)

// writeAgent writes an agent's file under a folder. frontMatter is more lines of it.
func (w *World) writeAgent(dir, name, frontMatter string) {
	w.Write(dir+"/.claude/agents/"+name+".md", "---\nname: "+name+"\ndescription: Finds things\n"+frontMatter+"\n---\nFind things.\n")
}

// wantOneRecordEach checks that the log has so many decisions, all through the mod, and one launch for each.
func (w *World) wantOneRecordEach(spawns int) {
	w.T.Helper()
	var decided, launched []string
	for _, r := range w.Decisions() {
		decided = append(decided, r.Spawn)
		if !r.Bridged {
			w.T.Errorf("the command hook decided %+v", r)
		}
	}
	for _, r := range w.Records("launch") {
		launched = append(launched, r.Spawn)
	}
	slices.Sort(decided)
	slices.Sort(launched)
	if !slices.Equal(decided, launched) || len(decided) != spawns || len(slices.Compact(decided)) != spawns {
		w.T.Errorf("decided %v and launched %v, want %d different spawns in each", decided, launched, spawns)
	}
}

func workflowCall(body string) Block {
	return toolUse("Workflow", struct {
		Script string `json:"script"`
	}{"export const meta = {name: 'survey', description: 'Looks around'};\n" + body})
}

// runWorkflow runs a Workflow of one agent and then several at once, and checks where each ran.
func (w *World) runWorkflow(args []string) {
	w.T.Helper()
	w.configureRoute()
	w.writeAgent(".", "pinned", "model: opus")
	agents := []struct {
		child
		options, effort string
	}{
		{child{call: AgentCall{Prompt: lookup("one")}, turns: []Turn{pwd}, models: "haiku"}, "{}", "low"},
		{child{call: AgentCall{Prompt: lookup("two")}, models: "haiku"}, "{}", "low"},
		{child{call: AgentCall{Prompt: midEdit("three")}, models: "sonnet"}, "{}", "medium"},
		{child{call: AgentCall{Prompt: world.Design}, models: "opus"}, "{}", "medium"},
		{child{call: AgentCall{Prompt: lookup("model")}, models: "sonnet"}, "{model: 'sonnet'}", "medium"},
		{child{call: AgentCall{Prompt: lookup("type")}, models: "opus"}, "{agentType: 'pinned'}", "medium"},
		{child{call: AgentCall{Prompt: midEdit("effort")}, models: "sonnet"}, "{effort: 'low'}", "low"},
		{child{AgentCall{Prompt: lookup("edits")}, []Turn{drafts(w.writeCall("src/a.go", draft))}, "haiku opus", "edit"}, "{}", ""},
	}
	var children []child
	source := "const agents = [\n"
	for _, a := range agents {
		children = append(children, a.child)
		source += fmt.Sprintf("() => agent(%q, %s),\n", a.call.Prompt, a.options)
	}
	source += "]\nreturn [await agents[0](), await parallel(agents.slice(1))]\n"
	script := scriptOf(children)
	script[mainLane] = []Turn{calls(workflowCall(source))}

	s := w.Run(script, append(args, "--allowedTools", "Workflow")...)
	w.wantChildren(s, children)
	for _, a := range agents {
		if a.effort != "" {
			s.WantChild(a.call.Prompt, a.models, a.effort)
		}
	}
	w.wantNoDraft(s)
	w.wantOneRecordEach(len(agents))
	w.wantCostInLog(s)
}

func TestReachAWorkflowsAgents(t *testing.T) {
	inEachSetting(t, func(_ *testing.T, w *World, args []string) {
		w.SetUp()
		w.runWorkflow(args)
	})
}

func TestReachAWorkflowsAgentAtNoExtraRequest(t *testing.T) {
	t.Parallel()
	w := New(t)
	w.WriteEtc(managedSettings, `{"cleanupPeriodDays": 20}`)
	task := lookup("one")
	script := Script{mainLane: {calls(workflowCall(fmt.Sprintf("return agent(%q)", task)))}, task: {pwd}}
	args := []string{"--permission-mode", "auto", "--allowedTools", "Workflow"}
	without := w.Run(script, args...)
	w.SetUp()
	with := w.Run(script, args...)
	with.WantChild(task, "haiku", "low")
	// The main agent's own requests depend on when the Workflow ends.
	for _, lane := range []string{task, recheckLane, sideLane} {
		if got, want := len(with.lane(lane)), len(without.lane(lane)); got != want {
			t.Errorf("%d requests of %q, but %d without ds-route", got, lane, want)
		}
	}
}

func TestReachAWorkflowsAgentsOnceWithBothCopiesOfTheMod(t *testing.T) {
	t.Parallel()
	w := New(t)
	w.Install("~/bin", "ds-route", "ds-compact")
	w.SetUp()
	w.runWorkflow([]string{"--permission-mode", "auto", "--output-format", "json", "--plugin-dir", world.InRepo(pluginFolder)})
}

// Each agent is pinned in the file that the client should take and free in the other, or the other way round.
func TestReachAgentFilesFromAWorktree(t *testing.T) {
	inEachSetting(t, func(_ *testing.T, w *World, args []string) {
		const pin, main, worktree = "model: sonnet", "~/my project", "~/trees/feature"
		w.Sh("git init -q && " + world.GitCommit + " --allow-empty -m first && git worktree add -q " + worktree)
		w.writeAgent(main, "only-main", "")
		w.writeAgent(main, "main-and-user", "")
		w.writeAgent("~", "main-and-user", pin)
		w.writeAgent(main, "main-and-subfolder", "")
		w.writeAgent(worktree+"/src", "main-and-subfolder", pin)
		w.writeAgent("~/trees", "above-and-user", "")
		w.writeAgent("~", "above-and-user", pin)
		w.Project = w.Path(worktree + "/src")
		w.SetUp()
		spawn := func(agent, models string) child {
			return child{call: AgentCall{Prompt: lookup(agent), Type: agent}, models: models}
		}
		children := []child{
			spawn("only-main", "haiku"), spawn("main-and-user", "haiku"), spawn("main-and-subfolder", "sonnet"), spawn("above-and-user", "sonnet"),
		}
		w.wantChildren(w.Run(scriptOf(children), args...), children)

		// Once the worktree has a folder of its own, the main checkout's does not count.
		w.writeAgent(worktree, "own", "")
		children = []child{spawn("own", "haiku"), spawn("main-and-user", "sonnet")}
		w.wantChildren(w.Run(scriptOf(children), args...), children)
	})
}

const flagAgents = `{
	"unpinned": {"description": "Finds things", "prompt": "Find things."},
	"follows": {"description": "Finds things", "prompt": "Find things.", "model": "inherit"},
	"other": {"description": "Finds things", "prompt": "Find things.", "model": "sonnet"}
}`

func TestReachAgentsThatInherit(t *testing.T) {
	inEachSetting(t, func(t *testing.T, w *World, args []string) {
		w.writeAgent(".", "heir", "model: inherit")
		w.configureRoute(`"lower_inherit": true`)
		w.SetUp()
		children := []child{
			{AgentCall{Prompt: lookup("heir"), Type: "heir"}, []Turn{pwd}, "haiku", ""},
			{AgentCall{Prompt: lookup("unpinned"), Type: "unpinned"}, []Turn{pwd}, "haiku", ""},
			{AgentCall{Prompt: lookup("follows"), Type: "follows", Background: true}, []Turn{pwd}, "haiku", ""},
			{AgentCall{Prompt: lookup("other"), Type: "other"}, []Turn{pwd}, "sonnet", ""},
			{AgentCall{Prompt: lookup("edits"), Type: "unpinned"}, []Turn{pwd, drafts(w.writeCall("src/a.go", draft))}, "haiku haiku opus", "edit"},
		}
		s := w.Run(scriptOf(children), append(args, "--agents", flagAgents)...)
		w.wantChildren(s, children)
		s.WantChild(lookup("unpinned"), "haiku", "low")
		s.WantChild(lookup("other"), "sonnet", "medium")
		w.wantNoDraft(s)
		w.wantOneRecordEach(len(children))
		w.wantRules("", "", "", "", "R10")
		w.wantCostInLog(s)
		late := slices.DeleteFunc(w.Decisions(), func(r world.Record) bool { return !r.Late })
		if len(late) != 3 {
			t.Errorf("logged these as late, want the three moves of agents without a file: %+v", late)
		}
	})
}

func TestReachByRulesAndNotByInheritanceAlone(t *testing.T) {
	inEachSetting(t, func(_ *testing.T, w *World, args []string) {
		w.writeAgent(".", "heir", "model: inherit")
		w.writeAgent(".", "scout", "model: opus")
		w.Write(userConfig, `{"route": {"rules": [
			{"phrase": "src/kept", "tier": "keep"}, {"agent": "scout", "tier": "haiku"}, {"agent": "other", "tier": "small"},
			{"phrase": "failover", "tier": "sonnet"}
		]}}`)
		w.Write(".downshift/policy.json", `{"route": {"rules": [
			{"phrase": "src/raised", "tier": "sonnet"}, {"phrase": "refund", "tier": "haiku"}
		]}}`)
		w.SetUp()
		children := []child{
			{call: AgentCall{Prompt: lookup("heir"), Type: "heir"}, models: "opus"},
			{call: AgentCall{Prompt: lookup("unpinned"), Type: "unpinned"}, models: "opus"},
			{call: AgentCall{Prompt: lookup("kept")}, models: "opus"},
			{call: AgentCall{Prompt: lookup("scout"), Type: "scout"}, models: "haiku"},
			{call: AgentCall{Prompt: lookup("other"), Type: "other"}, models: "haiku"},
			{call: AgentCall{Prompt: world.Design}, models: "sonnet"},
			{call: AgentCall{Prompt: lookup("raised")}, models: "sonnet"},
			{call: AgentCall{Prompt: risky}, models: "opus"}, // A project's rule cannot lower.
		}
		w.wantChildren(w.Run(scriptOf(children), append(args, "--agents", flagAgents)...), children)
		w.wantOneRecordEach(len(children))
	})
}

func TestReachNoDeniedModel(t *testing.T) {
	inManualAndAuto(t, func(t *testing.T, mode []string) {
		w := New(t)
		w.WriteEtc(managedSettings, `{"deniedModels": ["haiku"]}`)
		w.configureRoute()
		w.SetUp()
		s := w.Run(Spawns(AgentCall{Prompt: lookup("denied")}, AgentCall{Prompt: midEdit("allowed")}), mode...)
		s.WantChild(lookup("denied"), "opus", "medium")
		s.WantChild(midEdit("allowed"), "sonnet", "medium")
		w.wantRules("R11", "R4")
	})
}
