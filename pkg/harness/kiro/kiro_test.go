package kiro

import (
	"testing"
	"testing/synctest"
	"time"

	"downshift/pkg/harness/internal/harnesstest"
	"downshift/pkg/hook"
)

const namesAModel = `{"kiro":{"models":{"small":"small"}}}`

func TestKiroPlacement(t *testing.T) {
	//nolint:lll // a table
	for name, c := range map[string]struct{ input, agent, local, want string }{
		"the default":     {want: "claude-opus-5||"},
		"auto":            {local: `"model":"auto"`, want: "||"},
		"named":           {input: `"model":"deepseek-3.2"`, want: "deepseek-3.2|the call|"},
		"pinned":          {agent: `,"role_models":{"subagent":"claude-sonnet-5"}`, local: `"role_models":{}`, want: "claude-sonnet-5|KiroCrew's settings|"},
		"light":           {input: `"light":true`, agent: `,"subagent_light_tier":true`, want: "|KiroCrew's settings|"},
		"a named agent":   {input: `"agents":["x"]`, want: "|" + string(hook.Unseen) + "|"},
		"a list of one":   {input: `"task":null,"tasks":["a"]`, want: "claude-opus-5||"},
		"a batch":         {input: `"task":null,"tasks":["a","b"]`, want: "claude-opus-5||the call starts several"},
		"another backend": {agent: `,"acp_backend":"codex"`, want: "claude-opus-5||the subagent runs in another"},
	} {
		t.Run(name, func(t *testing.T) {
			harnesstest.Home(t, map[string]string{
				".downshift/config.json":       namesAModel,
				".kiro/crew/config.json":       `{"agent":{"model":"claude-opus-5"` + c.agent + `}}`,
				".kiro/crew/config.local.json": `{"agent":{` + c.local + `}}`,
			})
			p := harnesstest.WithMembers(harnesstest.Sample(t, "testdata/spawn"), "tool_input", c.input)
			harnesstest.CheckPlacement(t, Client{}, p, c.want)
		})
	}
}

func TestKiroNeverRefusesARetry(t *testing.T) {
	type step struct {
		after       time.Duration
		input, want string
	}
	const a, b, named = `"task":"a"`, `"task":"b"`, `,"model":"small"`
	first := step{0, a, "refused"}
	for name, steps := range map[string][]step{
		"as told":              {first, {0, a + named, "retry"}, {time.Minute, b, "held"}, {2 * time.Minute, b, "refused"}},
		"unchanged":            {first, {0, a, "retry"}, {time.Hour, a, "retry"}},
		"on another model":     {first, {0, b + `,"model":"large"`, "retry"}},
		"reworded hours later": {first, {3 * time.Hour, b, "retry"}},
		"behind its siblings":  {first, {0, b, "retry"}, {0, `"task":"c"`, "held"}, {time.Hour, `"task":"A"`, "held"}},
		"the model is missing": {first, {0, a + named, "retry"}, {time.Minute, `"task":"A"`, "held"}},
		"never sent":           {first, {25 * time.Hour, b, "refused"}},
	} {
		t.Run(name, func(t *testing.T) {
			harnesstest.Home(t, map[string]string{".downshift/config.json": namesAModel})
			synctest.Test(t, func(t *testing.T) {
				for i, s := range steps {
					time.Sleep(s.after)
					e, _ := Client{}.Decode(harnesstest.WithMembers(harnesstest.Sample(t, "testdata/spawn"), "tool_input", s.input))
					Client{}.Track("ds-route", e)
					got := "passed"
					switch {
					case e.Claimed("ds-redact"):
						t.Fatal("another binary took the retry")
					case e.Claimed("ds-route"):
						got = "retry"
					case e.Spawn.Placement().Fixed != "":
						got = "held"
					case Client{}.Refusal(e, hook.Reply{Move: &hook.Move{Model: "small"}}) != "":
						got = "refused"
					}
					if got != s.want {
						t.Errorf("step %d: %s, want %s", i, got, s.want)
					}
				}
			})
		})
	}
}

func TestKiroRefusesNothingWithoutAMemo(t *testing.T) {
	harnesstest.Home(t, map[string]string{".downshift/memos": "not a directory", ".downshift/config.json": namesAModel})
	e, _ := Client{}.Decode(harnesstest.Sample(t, "testdata/spawn"))
	if reason := (Client{}).Refusal(e, hook.Reply{Move: &hook.Move{Model: "small"}}); reason != "" || e.Spawn.Placement().Fixed == "" {
		t.Errorf("refused with %q, or not held", reason)
	}
}
