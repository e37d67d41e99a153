//go:build e2e

package codex

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"downshift/scripts/e2e/world"
)

// sealedSpawn is a spawn whose task is encrypted, as in the client's second protocol, and the wait for its end.
func sealedSpawn(name, more string) []step {
	return []step{
		toolCall("collaboration", "spawn_agent", `{"task_name":"`+name+`","message":"gAAAAAsealed"`+more+`}`),
		toolCall("collaboration", "wait_agent", `{"timeout_ms":60000}`),
	}
}

// plainSpawn is a spawn whose task is plain text, as in the client's first protocol, and the wait for its end.
func plainSpawn(task, more string) []step {
	return []step{
		toolCall("multi_agent_v1", "spawn_agent", `{"message":`+world.JSON(task)+more+`}`),
		toolCall("multi_agent_v1", "wait_agent", `{"targets":["LAST_CHILD"],"timeout_ms":60000}`),
	}
}

// wantChildren checks each request of a child, so that an extra one fails too.
func (w *World) wantChildren(requests []request, want ...string) {
	w.T.Helper()
	var got []string
	for _, r := range requests {
		if r.child {
			got = append(got, r.Model+" "+r.Reasoning.Effort)
		}
	}
	if !slices.Equal(got, want) {
		w.T.Errorf("children ran on %q, want %q; decisions: %+v", got, want, w.Decisions())
	}
}

func (w *World) wantStats(parts ...string) {
	w.T.Helper()
	world.Want(w.T, "ds-stats", strings.Join(strings.Fields(w.Output("", "ds-stats", "--export")), ""), parts...)
}

func TestCodexRoutesSealedTasksByName(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "")
	const role = "description = \"x\"\ndeveloper_instructions = \"\"\"\nmodel = 'none'\n\"\"\"\n"
	w.Write("~/.codex/agents/a.toml", role+"name = \"pinned\"\nmodel = \"gpt-6.1-sol\"\n")
	w.Write(".codex/agents/b.toml", role+"name = \"deep\"\nmodel_reasoning_effort = \"ultra\"\n")
	w.Write(".codex/agents/c.toml", role+"name = \"plain\"\n")
	w.start()
	const fresh = `,"fork_turns":"none"`
	requests, _ := w.run(nil, slices.Concat(
		sealedSpawn("find_config_loader", fresh),
		sealedSpawn("list_todos", ""), // a fork
		sealedSpawn("find_routes", fresh+`,"agent_type":"plain"`),
		sealedSpawn("config", fresh),
		sealedSpawn("find_api_keys", fresh),
		sealedSpawn("find_callers", fresh+`,"model":"gpt-6-sol"`),
		sealedSpawn("find_tests", fresh+`,"agent_type":"pinned"`),
		sealedSpawn("find_docs", fresh+`,"agent_type":"deep"`), // the small model lacks this effort
	)...)
	const small, parent = "gpt-6-luna low", "gpt-6.2-sol high"
	// The client sends the effort "ultra" as "xhigh".
	w.wantChildren(requests, small, small, small, parent, parent, "gpt-6-sol medium", "gpt-6.1-sol high", "gpt-6.2-sol xhigh")
	child := slices.IndexFunc(requests, func(r request) bool { return r.child })
	if !strings.Contains(requests[child].raw, `"encrypted_content":"gAAAAAsealed"`) {
		t.Error("the child did not get its task")
	}
	w.wantStats(`"honoured":3`, `"no_usage":0`, `"undecided":0`)
	log := fmt.Sprint(w.Files("~/.downshift"))
	world.Want(t, "the log", log,
		`"model":"gpt-6-luna","requests":1,"input":60,"output":20,"cache_read":40`, `"requests":17`, "!find_", "!pinned")
}

func TestCodexRoutesPlainTasks(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "")
	w.start()
	const feature = "Add pagination to the orders endpoint and write tests for it."
	requests, _ := w.run([]string{"-m", "gpt-5.5"}, slices.Concat(
		plainSpawn(world.RetryLookup, ""),
		plainSpawn(feature, ""),
		plainSpawn("Design the architecture of a multi-region failover system.", ""),
		plainSpawn(world.RetryLookup, `,"fork_context":true`), // any other model would need the history summarised first
	)...)
	w.wantChildren(requests, "gpt-6-luna low", "gpt-6.1-terra medium", "gpt-5.5 high", "gpt-5.5 high")
	w.wantStats(`"honoured":2`, `"no_usage":0`, `"undecided":0`)

	w.edit("~/.codex/config.toml", `model_reasoning_effort = "high"`, `model_reasoning_effort = "low"`)
	requests, _ = w.run([]string{"-m", "gpt-5.5"}, plainSpawn(feature, "")...)
	w.wantChildren(requests, "gpt-6.1-terra low")
}

func TestCodexCountsAChildThatFails(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "")
	w.api.failChildren = true
	w.start()
	requests, _ := w.run(nil, sealedSpawn("list_todos", "")...)
	w.wantChildren(requests, "gpt-6-luna low", "gpt-6-luna low")
	w.wantStats(`"honoured":1`, `"no_usage":0`)
}

func TestCodexRoutesOnlyToListedModels(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "")
	w.start()
	spawn := func(want string, doctor ...string) {
		t.Helper()
		requests, _ := w.run(nil, sealedSpawn("list_todos", "")...)
		w.wantChildren(requests, want)
		world.Want(t, "ds-doctor", w.Output("", "ds-doctor"), doctor...)
	}
	// Without its catalog's address the provider is another one, and the list of models that the client cached is void.
	w.edit("~/.codex/config.toml", "model_catalog_url", "# model_catalog_url")
	spawn("gpt-6.2-sol high", "no subagent is moved", "model_catalog_json")

	listed, _, _ := w.Exec("", nil, w.program, "debug", "models")
	w.Write("~/.codex/mine.json", strings.ReplaceAll(listed, `"gpt-6-luna"`, `"gpt-7-luna"`))
	w.edit("~/.codex/config.toml", "[analytics]", "model_catalog_json = \"mine.json\"\n[analytics]")
	spawn("gpt-7-luna low", "!no subagent is moved", "encrypt a subagent's task")

	w.edit("~/.codex/config.toml", "[analytics]", "[agents]\ndefault_subagent_model = \"gpt-6.1-sol\"\n[analytics]")
	spawn("gpt-6.1-sol low", "subagents stay on gpt-6.1-sol")
}

func TestCodexNeverMovesToADearerModel(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "")
	w.Write("~/.downshift/config.json", `{"route": {"min_tier": "mid"}}`)
	w.start()
	// This leaves gpt-5.6-terra as the account's only mid model.
	w.api.models = strings.ReplaceAll(w.api.models, `"gpt-6.1-terra"`, `"unknown"`)
	w.Sh("rm -f ~/.codex/models_cache.json")
	spawn := sealedSpawn("list_todos", `,"fork_turns":"none"`)
	requests, _ := w.run(nil, spawn...)
	w.wantChildren(requests, "gpt-6.2-sol high")
	requests, _ = w.run([]string{"-m", "gpt-5.6-sol"}, spawn...)
	w.wantChildren(requests, "gpt-5.6-terra medium")
}
