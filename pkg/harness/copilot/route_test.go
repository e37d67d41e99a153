package copilot

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"downshift/pkg/catalog"
	"downshift/pkg/harness/copilot/transcript"
	"downshift/pkg/harness/internal/harnesstest"
	"downshift/pkg/hook"
	"downshift/pkg/rawjson"
)

// The recorded session has a subagent, which starts one of its own.
const (
	recordedSession       = "d70b3f9f-c81d-406d-af1c-9e1406aedeed"
	recordedLog           = ".copilot/session-state/" + recordedSession + "/events.jsonl"
	firstCall, nestedCall = "e90091e9-2c96-40d4-a923-7a83ff591ec9 call_1", "ba456fda-d2d4-4252-b832-dc33adb9770a call_2"
	// The log has so many lines at the first spawn, at the nested one, and at its end.
	atSpawn, atNestedSpawn, atEnd = 3, 6, 15
)

// onGitHub makes the recorded requests look like those of an account that is billed in AI credits.
var onGitHub = []string{`"isByok":true`, `"isByok":false`, `"unavailable"`, `"complete"`}

// logUpTo returns the first lines of the recorded log, with pairs of texts replaced.
func logUpTo(t *testing.T, lines int, pairs ...string) string {
	text, err := os.ReadFile("testdata/events.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	return strings.NewReplacer(pairs...).Replace(strings.Join(strings.SplitAfter(string(text), "\n")[:lines], ""))
}

// routedHome makes a home at the first spawn, whose user has named a small model. The files replace or add to its own.
func routedHome(t *testing.T, files map[string]string) string {
	all := map[string]string{
		recordedLog:              logUpTo(t, atSpawn),
		".downshift/config.json": `{"copilot": {"models": {"small": "qwen3:8b"}}}`,
		"project/.git/HEAD":      "",
	}
	maps.Copy(all, files)
	t.Setenv("COPILOT_HOME", "")
	return harnesstest.Home(t, all)
}

func recorded(t *testing.T, name string) hook.Event {
	return harnesstest.Decode(t, Client{}, harnesstest.Sample(t, "testdata/"+name))
}

func TestPlacement(t *testing.T) {
	const opus, agent = "claude-opus-4.6", "---\ndescription: Looks.\n%s---\n"
	type files = map[string]string
	hosted := func(pairs ...string) files {
		return files{recordedLog: logUpTo(t, atSpawn, append(pairs, onGitHub...)...)}
	}
	for name, c := range map[string]struct {
		args  string
		files files
		want  string
	}{
		"inherits":                  {``, nil, opus + "||"},
		"named in the call":         {`"model":"gpt-5.4"`, nil, "gpt-5.4|the call|"},
		"explore, custom provider":  {`"agent_type":"explore"`, nil, opus + "||"},
		"explore, GitHub":           {`"agent_type":"explore"`, hosted(), "|the client itself|"},
		"explore, mixed providers":  {`"agent_type":"explore"`, files{".copilot/providers.json": "{}"}, "|the client itself|"},
		"an agent with no file":     {`"agent_type":"mine"`, nil, "|" + string(hook.Unseen) + "|"},
		"a long context":            {`"context_tier":"long_context"`, nil, opus + "||the call asks for a long context"},
		"Auto":                      {``, hosted(`"isAuto":false`, `"isAuto":true`), opus + "||the session is on Auto"},
		"premium requests":          {``, hosted(`"unavailable"`, `"unavailable"`), opus + "||the account is not billed"},
		"no model to move to":       {``, files{".downshift/config.json": "{}"}, opus + "||no other model is known"},
		"a log that cannot be read": {``, files{recordedLog: "{\"type\":\"assistant.message\",\x00"}, "||the session's log"},
		"a file without a model": {
			`"agent_type":"mine"`, files{"project/.claude/agents/mine.md": fmt.Sprintf(agent, "")}, opus + "||",
		},
		"a file with a model": {
			`"agent_type":"mine"`, files{".copilot/agents/mine.agent.md": fmt.Sprintf(agent, "model: gpt-5.4\n")},
			"gpt-5.4|the agent's file|",
		},
		"a list of models at the margin": {
			`"agent_type":"mine"`, files{".copilot/agents/mine.md": fmt.Sprintf(agent, "model:\n- gpt-5.4\n- gpt-5.5\n")},
			"gpt-5.4|the agent's file|",
		},
		"a file with a name and an effort": {
			`"agent_type":"Mine"`, files{".copilot/agents/x.md": fmt.Sprintf(agent, "name: Mine\nreasoning-effort: high\n")},
			opus + "|the agent's file|",
		},
		"an effort in the call": {`"reasoning_effort":"high"`, nil, opus + "|the call|"},
		"an effort in the settings": {
			``, files{".copilot/settings.json": `{"subagents":{"agents":{"general-purpose":{"effortLevel":"high"}}}}`},
			opus + "|the client's settings|",
		},
		"a log that is behind": {``, files{recordedLog: logUpTo(t, atSpawn-1)}, "||the session's log"},
		"inherit in the settings": {
			``, files{".copilot/settings.json": `{"subagents":{"agents":{"general-purpose":{"model":"inherit"}}}}`},
			opus + "|the client's settings|",
		},
	} {
		t.Run(name, func(t *testing.T) {
			routedHome(t, c.files)
			p := harnesstest.WithMembers(harnesstest.Sample(t, "testdata/spawn"), "toolArgs", c.args)
			harnesstest.CheckPlacement(t, Client{}, p, c.want)
		})
	}
}

func TestOnlyAnAgentsRequestToGitHubProvesAModel(t *testing.T) {
	past := func(model string, pairs ...string) string {
		return logUpTo(t, atSpawn, slices.Concat(pairs, onGitHub, []string{"claude-opus-4.6", model})...)
	}
	files := map[string]string{
		".downshift/config.json":                      "{}",
		".copilot/session-state/served/events.jsonl":  past("claude-haiku-4.5", `"reasoningEffort":"medium",`, ""),
		".copilot/session-state/noprice/events.jsonl": past("gpt-99-luna"),
		".copilot/session-state/auto/events.jsonl":    past("gpt-6-luna", `"isAuto":false`, `"isAuto":true`),
		".copilot/session-state/summary/events.jsonl": past("gpt-5-nano", "conversation-agent", "conversation-compaction"),
		".copilot/session-state/custom/events.jsonl":  past("gpt-5.6-luna", `"isByok":true`, `"isByok":true`),
		".copilot/session-state/old/events.jsonl":     past("gpt-5.4-nano"),
	}
	for log, want := range map[string][]string{
		logUpTo(t, atSpawn):              nil,
		logUpTo(t, atSpawn, onGitHub...): {"claude-opus-4.6 [low medium high]", "claude-haiku-4.5 []"},
	} {
		files[recordedLog] = log
		old, longAgo := filepath.Join(routedHome(t, files), ".copilot/session-state/old/events.jsonl"), time.Now().AddDate(0, -2, 0)
		if err := os.Chtimes(old, longAgo, longAgo); err != nil {
			t.Fatal(err)
		}
		var got []string
		for _, target := range recorded(t, "spawn").Spawn.Placement().Targets {
			if !target.NoSaving {
				got = append(got, fmt.Sprint(target.Name, " ", target.Efforts))
			}
		}
		if !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestAMoveChangesOnlyModelAndEffort(t *testing.T) {
	routedHome(t, nil)
	p := harnesstest.WithMembers(harnesstest.Sample(t, "testdata/spawn"), "toolArgs", `"later":[1.0, "\u00e9"]`)
	e := harnesstest.Decode(t, Client{}, p)
	got := Client{}.Encode(e, hook.Reply{Move: &hook.Move{Model: "qwen3:8b", Effort: catalog.Low}})
	want := `{"modifiedArgs":` + strings.TrimSuffix(string(p.Get("toolArgs")), "}") + `,"model":"qwen3:8b","reasoning_effort":"low"}}`
	if string(got) != want || e.Call != firstCall || e.Effort != catalog.Medium {
		t.Errorf("call %q at effort %v got %s", e.Call, e.Effort, got)
	}
}

// The log may still end with the first call when the agent has made the second.
func TestASecondTryIsNotTakenForTheMovedFirst(t *testing.T) {
	routedHome(t, nil)
	Client{}.Encode(recorded(t, "spawn"), hook.Reply{Move: &hook.Move{Model: "qwen3:8b"}})
	if second := recorded(t, "spawn"); second.Call == firstCall || second.Spawn.Placement().Fixed == "" {
		t.Errorf("the second try is the call %q, and may move", second.Call)
	}
}

func TestOnlyAMovedCallersSubagentGetsTheOriginalModel(t *testing.T) {
	routedHome(t, map[string]string{recordedLog: logUpTo(t, atNestedSpawn)})
	if e := recorded(t, "spawn-nested"); e.Spawn.Watchable || e.Session != recordedSession || e.Call != nestedCall {
		t.Errorf("got %+v", e)
	}
	if err := moveMemo(recordedSession, firstCall).Write("high gpt-5.5"); err != nil {
		t.Fatal(err)
	}
	e := recorded(t, "spawn-nested")
	reply := Client{}.Encode(e, hook.Reply{Unmoved: e.Spawn.Placement().Model})
	if !e.Spawn.Watchable || !strings.Contains(string(reply), `"model":"gpt-5.5","reasoning_effort":"high"`) {
		t.Errorf("got %s", reply)
	}
}

func TestADeepSubagentsEventsBelongToTheUsersSession(t *testing.T) {
	routedHome(t, map[string]string{recordedLog: logUpTo(t, atEnd)})
	if got := sessionOf(harnesstest.Sample(t, "testdata/stop-turn-nested").Without("transcriptPath")); got != recordedSession {
		t.Errorf("got %q", got)
	}
}

func TestSpending(t *testing.T) {
	log := logUpTo(t, atEnd, `"cacheWriteTokens":0`, `"cacheWriteTokens":25`)
	const one, two = "1 35 40 25 20", "2 70 80 50 40"
	for _, c := range []struct{ event, log, want string }{
		{"stop-nested", log, nestedCall + " " + one + ";"},
		{"end", log, firstCall + " " + two + ";" + nestedCall + " " + one + "; " + two + ";"},
		{"end", strings.Replace(log, `"sourceSessionId":"`+recordedSession, `"sourceSessionId":"forked`, 1),
			firstCall + " " + two + ";" + nestedCall + " " + one + "; " + one + ";"},
	} {
		routedHome(t, map[string]string{recordedLog: c.log})
		got := ""
		for spent := range recorded(t, c.event).Spending {
			u := spent.Models[0]
			got += fmt.Sprintf("%s %d %d %d %d %d;", spent.Call, u.Requests, u.Input, u.CacheRead, u.CacheWrite5m, u.Output)
		}
		if got != c.want {
			t.Errorf("%s: got %q, want %q", c.event, got, c.want)
		}
	}
}

func TestASpawnReadsOnlyTheEndOfALongLog(t *testing.T) {
	early := logUpTo(t, atSpawn, "claude-opus-4.6", "gpt-5.5", "call_1", "call_0")
	filler := `{"type":"tool.execution_complete","data":` + string(rawjson.String(strings.Repeat("x", transcript.EndSize))) + "}\n"
	home := routedHome(t, map[string]string{recordedLog: early + filler + logUpTo(t, atSpawn)})
	if log := transcript.ReadEnd(filepath.Join(home, recordedLog), transcript.EndSize); len(log.Requests) != 1 {
		t.Errorf("read %+v", log.Requests)
	}
	if e := recorded(t, "spawn"); e.Model != "claude-opus-4.6" || e.Call != firstCall {
		t.Errorf("got %q and %q", e.Model, e.Call)
	}
}

func TestACallsIDMayBeUsedAgain(t *testing.T) {
	routedHome(t, map[string]string{recordedLog: logUpTo(t, atEnd, "e90091e9", "00000000") + logUpTo(t, atSpawn)})
	if e := recorded(t, "spawn"); e.Call != firstCall {
		t.Errorf("got %q", e.Call)
	}
}

func TestASubagentHasAnsweredOnlyWithItsLastMessage(t *testing.T) {
	const outer, atItsAnswer = "22b4ccf2-96fb-495f-b1a3-ff12c1c05717", 12
	for lines := atSpawn; lines <= atEnd; lines++ {
		home := routedHome(t, map[string]string{recordedLog: logUpTo(t, lines)})
		log := transcript.Read(filepath.Join(home, recordedLog))
		if got := log.Child(outer).Answered; got != (lines >= atItsAnswer) {
			t.Errorf("after %d lines: %v", lines, got)
		}
	}
}
