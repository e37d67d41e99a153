package gemini

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"downshift/pkg/catalog"
	"downshift/pkg/harness/internal/harnesstest"
	"downshift/pkg/hook"
	"downshift/pkg/rawjson"
	"downshift/pkg/wire"
)

const sampleTask = "Rename foo to bar."

// receive returns an event as ds-route gets it.
func receive(t *testing.T, p rawjson.Object) hook.Event {
	t.Helper()
	e := harnesstest.Decode(t, Client{}, p)
	Client{}.Track("ds-route", e)
	return e
}

func sample(t *testing.T, name string) rawjson.Object { return harnesstest.Sample(t, "testdata/"+name) }

func requestFor(p rawjson.Object, model, message string) rawjson.Object {
	return p.With("llm_request", fmt.Appendf(nil, `{"model":%q,"messages":[{"role":"user","content":%s}]}`, model, rawjson.String(message)))
}

func TestGeminiPlacement(t *testing.T) {
	const pro, settings = "gemini-3.1-pro-preview", ".gemini/settings.json"
	//nolint:lll // a table
	for name, c := range map[string]struct {
		agent, model, message, file, text string
		chosen                            hook.Chooser
		fixed                             string
	}{
		"inherits":        {agent: "generalist", model: pro, message: "\n<loaded_context>\nx\n</loaded_context>" + sampleTask},
		"built in":        {agent: "cli_help", model: pro, message: "Answer:\n<question>\n" + sampleTask + "\n</question>", chosen: hook.InHarness},
		"no file":         {agent: "a", model: pro, chosen: hook.Unseen},
		"an extension's":  {agent: "a", model: pro, file: ".gemini/extensions/x/agents/b.md", text: "---\nname: a\nmodel: inherit\n---\n", chosen: hook.InAgentFile},
		"in the settings": {agent: "generalist", model: pro, file: settings, text: `{"modelConfigs":{"overrides":[{"match":{"overrideScope":"generalist"}}]}}`, chosen: inSettings},
		"an older model":  {agent: "generalist", model: "gemini-2.5-pro", fixed: "thinking settings"},
		"another hook":    {agent: "generalist", model: pro, file: settings, text: `{"hooks":{"BeforeModel":[{"hooks":[{"command":"scrub"}]}]}}`, fixed: "another hook"},
	} {
		harnesstest.Home(t, map[string]string{cmp.Or(c.file, "unused"): c.text})
		input := rawjson.Object{}.With("agent_name", rawjson.String(c.agent)).With("prompt", rawjson.String(sampleTask))
		receive(t, sample(t, "before-invoke-agent").With("tool_input", input.Value()))
		e := receive(t, requestFor(sample(t, "before-model-child"), c.model, cmp.Or(c.message, sampleTask)))
		if e.Spawn == nil || e.Spawn.Prompt != sampleTask {
			t.Fatalf("%s: the spawn is %+v", name, e.Spawn)
		}
		if p := e.Spawn.Placement(); p.ChosenIn != c.chosen || (p.Fixed == "") != (c.fixed == "") || !strings.Contains(p.Fixed, c.fixed) {
			t.Errorf("%s: %+v", name, p)
		}
	}
}

func TestGeminiFollowsAChild(t *testing.T) {
	const folder = ".gemini/tmp/project/chats/17d6dafa-6b00-4224-8d06-1b2dc365d4be/"
	const pro, lite = "gemini-3.1-pro-preview", "gemini-3.5-flash-lite"
	log := func(started, task string) string {
		message := `{"id":"m","type":"gemini","model":"` + lite +
			`","tokens":{"input":100,"cached":40,"output":15,"thoughts":5,"tool":1}}` + "\n"
		return `{"startTime":"` + started + `"}` + "\n" + `{"type":"user","content":[{"text":"` + task + `"}]}` + "\n" + message + message
	}
	harnesstest.Home(t, map[string]string{
		folder + "earlier.jsonl": log("2020-01-01T00:00:00.000Z", sampleTask),
		folder + "child.jsonl":   log("2020-01-02T00:00:01.000Z", sampleTask),
		folder + "sibling.jsonl": log("2020-01-02T00:00:01.000Z", "Another task."),
	})
	receive(t, sample(t, "before-invoke-agent").With("timestamp", rawjson.String("2020-01-02T00:00:00.000Z")))
	first := receive(t, sample(t, "before-model-child"))
	move := (Client{}).Encode(first, hook.Reply{Move: &hook.Move{Model: "flash-lite"}})
	if got := string(move); got != `{"hookSpecificOutput":{"hookEventName":"BeforeModel","llm_request":{"model":"flash-lite"}}}` {
		t.Errorf("the move is %s", got)
	}
	for i, step := range []struct{ model, message, want string }{
		{pro, sampleTask, "flash-lite"},
		{pro, "<session_context>", ""},
		{"gemini-3.8-flash", sampleTask, ""}, // the client's own fallback
		{lite, sampleTask, pro},              // a retry
		{pro, sampleTask, ""},
		{lite, sampleTask, ""},
	} {
		e := receive(t, requestFor(sample(t, "before-model-child"), step.model, step.message))
		reply := harnesstest.Object(t, string(Client{}.Encode(e, hook.Reply{})))
		if got := reply.Get(wire.SpecificKey).Object().Get("llm_request").Object().Get("model").Text(); got != step.want || e.Spawn != nil {
			t.Errorf("request %d goes to %q, as the spawn %v", i, got, e.Spawn)
		}
	}
	if _, failed := failureMemo("flash-lite").Read(); failed {
		t.Error("a passing error rules the model out")
	}
	end := receive(t, sample(t, "after-invoke-agent").With("session_id", rawjson.String("rotated")))
	want := []hook.Spending{{Child: "child", Call: first.Call,
		Models: []catalog.Usage{{Model: lite, Requests: 1, Input: 61, CacheRead: 40, Output: 20}}}}
	if got := slices.Collect(end.Spending); !reflect.DeepEqual(got, want) || end.Session != first.Session {
		t.Errorf("session %s spent %+v", end.Session, got)
	}
}

func FuzzPossibleTasks(f *testing.F) {
	f.Add("\n<loaded_context>\n</loaded_context>a\n<question>\nb\n</question>")
	f.Fuzz(func(t *testing.T, text string) {
		if tasks := possibleTasks(text); tasks[0] != text {
			t.Errorf("the message itself is not among %q", tasks)
		}
	})
}
