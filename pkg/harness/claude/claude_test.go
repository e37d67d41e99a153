package claude

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"downshift/pkg/catalog"
	"downshift/pkg/harness/internal/harnesstest"
	"downshift/pkg/hook"
)

func decode(t *testing.T, payload string) hook.Event {
	t.Helper()
	return harnesstest.Decode(t, Client{}, harnesstest.Object(t, payload))
}

func TestClaudeSpawnRoundTrip(t *testing.T) {
	e := harnesstest.Decode(t, Client{}, harnesstest.Sample(t, "testdata/pre-tool-use-agent"))
	if e.Kind != hook.BeforeTool || e.Model != "claude-opus-5-6" || e.Effort != catalog.Medium || e.Spawn.Agent != "Explore" {
		t.Fatalf("%+v", e)
	}
	got := string(Client{}.Encode(e, hook.Reply{Move: &hook.Move{Model: "haiku", Effort: catalog.Low}}))
	const want = `{"hookSpecificOutput":{"hookEventName":"PreToolUse","updatedInput":{"description":"Find TODOs",` +
		`"prompt":"List the TODO comments","subagent_type":"Explore","run_in_background":false,"model":"haiku","effort":"low"}}}`
	if got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestClaudeClaims(t *testing.T) {
	t.Setenv("DOWNSHIFT_CLAIMED_ROUTE", "a bb")
	for fields, want := range map[string]bool{
		`"tool_use_id":"bb"`: true, `"tool_use_id":"b"`: false, `"tool_use_id":"a","downshift_mod":{}`: false, `"x":1`: false,
	} {
		e := decode(t, `{"hook_event_name":"PreToolUse","tool_name":"Task",`+fields+`}`)
		if e.Claimed("ds-route") != want || e.Claimed("ds-compact") {
			t.Errorf("%s: want claimed = %v, for ds-route alone", fields, want)
		}
	}
}

func TestClaudePlacement(t *testing.T) {
	agent := func(front string) string { return "---\n" + front + "\n---\nmodel: haiku\n" }
	type files = map[string]string
	//nolint:lll // a table
	for name, c := range map[string]struct {
		parent, input, env string
		files              files
		want               string // model | who chose it | effort | targets | fixed
	}{
		"inherits":            {want: "claude-opus-5-6|||haiku sonnet opus|"},
		"explore under fable": {parent: "claude-fable-5-2", input: `"subagent_type":"Explore"`, want: "opus|||haiku sonnet opus|"},
		"in the call":         {input: `"model":"sonnet","effort":"low"`, want: "sonnet|the call|low|haiku sonnet opus|"},
		"built in":            {input: `"subagent_type":"statusline-setup"`, want: "sonnet|the client itself||haiku sonnet opus|"},
		"fork":                {input: `"subagent_type":"fork","model":"haiku"`, want: "claude-opus-5-6|||haiku sonnet opus|fixed"},
		"remote":              {input: `"isolation":"remote"`, want: "claude-opus-5-6|||haiku sonnet opus|fixed"},
		"no definition":       {input: `"subagent_type":"../x"`, want: "|an agent definition that was not found||haiku sonnet opus|"},
		"free agent": {
			input: `"subagent_type":"scout"`, files: files{".claude/agents/scout.md": agent("name: scout\neffort: high\nhooks:\n  model: x")},
			want: "claude-opus-5-6||high|haiku sonnet opus|",
		},
		"found by name, in a parent's subfolder": {
			input: `"subagent_type":"My Scout"`, files: files{"work/.claude/agents/a/b.md": "\ufeff---\r\nname: 'my-scout'\r\nmodel : \"Sonnet\" # cheap\r\n---\r\n"},
			want: "Sonnet|the agent's file||haiku sonnet opus|",
		},
		"a value on the next line": {
			input: `"subagent_type":"scout"`, files: files{".claude/agents/x.md": agent("name: scout\nmodel:\n  sonnet")},
			want: "sonnet|the agent's file||haiku sonnet opus|",
		},
		"the project's file wins": {
			input: `"subagent_type":"scout"`,
			files: files{".claude/agents/x.md": agent("name: scout\nmodel: opus"), "work/app/.claude/agents/x.md": agent("name: scout")},
			want:  "claude-opus-5-6|||haiku sonnet opus|",
		},
		"an exact name beats a like one": {
			input: `"subagent_type":"a-b"`,
			files: files{".claude/agents/x.md": agent("name: a-b\nmodel: opus"), "work/app/.claude/agents/x.md": agent("name: a_b")},
			want:  "opus|the agent's file||haiku sonnet opus|",
		},
		"a mapped alias": {env: "ANTHROPIC_DEFAULT_SONNET_MODEL=claude-haiku-5-5", input: `"model":"sonnet"`, want: "claude-haiku-5-5|the call||haiku sonnet opus|"},
		"a built-in's name": {
			input: `"subagent_type":"Explore"`, files: files{".claude/agents/x.md": agent("name: Explore\nmodel: inherit")},
			want: "claude-opus-5-6|the agent's file||haiku sonnet opus|",
		},
		"a plugin's agent": {
			input: `"subagent_type":"kit:sub:scout"`,
			files: files{
				".claude/plugins/installed_plugins.json": `{"plugins":{"kit@shop":[{"installPath":"$HOME/cache/kit"}]}}`,
				"cache/kit/agents/sub/scout.md":          agent("model: sonnet"),
			},
			want: "sonnet|the agent's file||haiku sonnet opus|",
		},
		"variable":             {env: "CLAUDE_CODE_SUBAGENT_MODEL=sonnet", want: "sonnet|the environment||haiku sonnet opus|"},
		"variable and explore": {env: "CLAUDE_CODE_SUBAGENT_MODEL=sonnet", input: `"subagent_type":"Explore"`, want: "claude-opus-5-6|the environment||haiku sonnet opus|"},
		"variable inherits":    {env: "CLAUDE_CODE_SUBAGENT_MODEL=inherit", want: "claude-opus-5-6|||haiku sonnet opus|"},
		"forced":               {env: "CLAUDE_CODE_SUBAGENT_MODEL_FORCE=1", input: `"model":"haiku"`, want: "claude-opus-5-6|the environment||haiku sonnet opus|fixed"},
		"cloud account":        {env: "CLAUDE_CODE_USE_BEDROCK=1 ANTHROPIC_DEFAULT_SONNET_MODEL=x", want: "claude-opus-5-6|||sonnet|"},
		"available models": {
			files: files{".claude/settings.json": `{"availableModels":["opus"]}`, "work/app/.claude/settings.local.json": `{"availableModels":["claude-haiku-4-5"]}`},
			want:  "claude-opus-5-6|||haiku opus|",
		},
		"a rule on a target": {files: files{".claude/settings.json": `{"permissions":{"ask":["Agent(model:*k*)"],"deny":["Agent(Plan)"]}}`}, want: "claude-opus-5-6|||sonnet opus|"},
		"a rule on the call": {input: `"model":"opus"`, files: files{".claude/settings.json": `{"permissions":{"deny":["Task(model:opus)"]}}`}, want: "opus|the call||haiku sonnet|fixed"},
	} {
		t.Run(name, func(t *testing.T) {
			home := harnesstest.Home(t, c.files)
			for variable := range strings.FieldsSeq(c.env) {
				name, value, _ := strings.Cut(variable, "=")
				t.Setenv(name, value)
			}
			e := decode(t, fmt.Sprintf(`{"hook_event_name":"PreToolUse","tool_name":"Agent","model":%q,"cwd":%q,"tool_input":{%s}}`,
				cmp.Or(c.parent, "claude-opus-5-6"), filepath.Join(home, "work", "app"), c.input))
			p := e.Spawn.Placement()
			var targets []string
			for _, target := range p.Targets {
				targets = append(targets, target.Name)
			}
			got := fmt.Sprintf("%s|%s|%s|%s|%s", p.Model, p.ChosenIn, p.Effort, strings.Join(targets, " "), "fixed"[:min(5, len(p.Fixed))])
			if got != c.want {
				t.Errorf("got  %s\nwant %s", got, c.want)
			}
		})
	}
}
