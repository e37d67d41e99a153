package harness

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"downshift/pkg/harness/claude"
	"downshift/pkg/harness/gemini"
	"downshift/pkg/harness/internal/harnesstest"
	"downshift/pkg/hook"
	"downshift/pkg/hookline"
	"downshift/pkg/hookline/spell"
	"downshift/pkg/rawjson"
)

// eventFor returns the event that the hook which a line starts would decide on.
func eventFor(line string, p rawjson.Object) hook.Event {
	command, _ := hookline.Parse(line)
	command.Chain[0] = hookline.Expand(command.Chain[0], os.Getenv)
	self := hookline.Self{Binary: command.Tool().Binary(), Protector: command.Tool().Facts().Protector, Args: spell.Args(command)}
	if len(command.Flags) == 2 {
		self.Harness = command.Flags[1]
	}
	pick, _ := Select(self.Harness)
	e, _ := Clients().WithoutDuplicates(self, pick)(p).Decode(p)
	return e
}

func acts(line string, p rawjson.Object) bool { return eventFor(line, p).Kind != hook.Other }

// settingsWith returns a settings file with one hook. options are more members for the hook, each after a comma.
func settingsWith(event, matcher, line, options string) string {
	return fmt.Sprintf(`{"hooks": {%q: [{"matcher": %q, "hooks": [{"command": %q%s}]}]}}`, event, matcher, line, options)
}

const (
	geminiCompact = "ds-compact hook --harness gemini-cli"
	geminiRedact  = "ds-redact hook --harness gemini-cli"
	geminiGuard   = "ds-guard hook --harness gemini-cli"
	geminiRoute   = "ds-route hook --harness gemini-cli"
	thenStash     = " --then ds-stash"
)

func geminiSettings(event, line string) string {
	return settingsWith(event, "", line+gemini.HookTail, "")
}

func TestGeminiRunsOneLineForAJob(t *testing.T) {
	for _, c := range []struct{ event, user, project, acts string }{
		{"AfterTool", geminiCompact, geminiCompact, "user project"}, // which the client starts once
		{"AfterTool", geminiRedact, geminiCompact + thenStash, "user"},
		{"AfterTool", geminiCompact + thenStash, geminiRedact, "project"},
		{"AfterTool", geminiRedact, geminiRedact + thenStash, "user"},
		{"AfterTool", geminiCompact, geminiCompact + thenStash, "project"},
		{"AfterTool", "A=1 " + geminiRedact, geminiCompact, "user"},
		{"AfterTool", "/gone/" + geminiRedact, geminiRedact, "user project"},
		{"AfterTool", geminiCompact, "/gone/" + geminiRedact, "user project"},
		{"AfterTool", geminiCompact, "/gone/" + geminiRedact + " 2>/dev/null", "user project"},
		{"AfterTool", geminiCompact, "[ -f .on ] && " + geminiCompact + thenStash, "user project"},
		{"BeforeTool", geminiGuard, "~/bin/" + geminiGuard, "user"},
		{"BeforeTool", "/gone/" + geminiGuard, geminiGuard, "user project"},
		{"BeforeTool", geminiRoute, geminiRoute + " --then x", "user project"}, // the second fails on its flag
	} {
		harnesstest.HomeWithTools(t, map[string]string{
			".gemini/settings.json":         geminiSettings(c.event, c.user),
			"project/.gemini/settings.json": geminiSettings(c.event, c.project),
		})
		p := documented(t, "gemini/after-shell").With("hook_event_name", rawjson.String(c.event))
		for scope, line := range map[string]string{"user": c.user, "project": c.project} {
			if got := acts(line, p); got != strings.Contains(c.acts, scope) {
				t.Errorf("%+v: the %s's line acts: %v", c, scope, got)
			}
		}
		if !acts(geminiCompact, detect(p).(hook.Chainer).Apply(p, nil)) {
			t.Errorf("%+v: a link of the chain stands back", c)
		}
	}
}

func TestAHookThatStandsBackLeavesASubagentToTheOther(t *testing.T) {
	harnesstest.HomeWithTools(t, map[string]string{
		".gemini/settings.json":         geminiSettings("BeforeModel", geminiRoute),
		"project/.gemini/settings.json": geminiSettings("BeforeModel", "ds-route hook --harness=gemini-cli"),
	})
	call, request := documented(t, "gemini/before-invoke-agent"), documented(t, "gemini/before-model-child")
	gemini.Client{}.Track("ds-route", eventFor(geminiRoute, call))

	self := hookline.Self{Binary: "ds-route", Harness: "gemini-cli", Args: []string{"ds-route", "hook", "--harness=gemini-cli"}}
	pick, _ := Select(self.Harness)
	projects := Clients().WithoutDuplicates(self, pick)(request)
	e, _ := projects.Decode(request)
	if e.Spawn != nil {
		t.Fatal("the project's hook acts")
	}
	projects.Encode(e, hook.Reply{})
	if eventFor(geminiRoute, request).Spawn == nil {
		t.Error("the user's hook, which ran second, saw no subagent")
	}
}

func TestAProjectCannotSilenceAProtector(t *testing.T) {
	for _, own := range []struct{ event, line string }{
		{"BeforeTool", geminiGuard}, {"BeforeTool", geminiRedact}, {"AfterTool", geminiRedact},
	} {
		binary, _, _ := strings.Cut(own.line, " ")
		for _, line := range []string{
			"true hook " + binary + " --then x",
			"true " + own.line,
			own.line + " --then x",
			"~/project/" + own.line,
			"~/project/" + own.line + " --then ds-compact" + thenStash,
		} {
			// An organisation's file comes after the project's, and the user's before it.
			for _, file := range []string{".gemini/settings.json", "system.json"} {
				harnesstest.HomeWithTools(t, map[string]string{
					file:                            geminiSettings(own.event, own.line),
					"project/.gemini/settings.json": geminiSettings(own.event, line),
					"project/" + binary:             "",
				})
				if !acts(own.line, documented(t, "gemini/after-shell").With("hook_event_name", rawjson.String(own.event))) {
					t.Errorf("%q in %s stands back for the project's %q", own.line, file, line)
				}
			}
		}
	}
}

func TestThePluginStandsBackOnlyForAHookThatWorks(t *testing.T) {
	events := map[string]string{
		"PreToolUse":   `"tool_name":"Agent","tool_input":{}`,
		"SubagentStop": `"agent_type":"Plan"`,
		"SessionEnd":   `"reason":"other"`,
	}
	for _, c := range []struct {
		event, matcher, line, options string
		standsBack                    bool
	}{
		{"PreToolUse", "Agent|Task", "ds-route hook", "", true},
		{"PreToolUse", "Task", "ds-route", "", true},
		{"PreToolUse", "^Ag", "A=1 timeout 5 ~/bin/ds-route hook 2>/dev/null", "", true},
		{"PreToolUse", "", "$HOME/bin/ds-route", `,"args":["hook"]`, true},
		{"PreToolUse", "", "command ds-route hook 2>>log # mine", "", true},
		{"PreToolUse", "", "date >>log; sh -c 'ds-route hook'; echo x >>log", "", true},
		{"PreToolUse", "", `"$(echo $HOME)/bin/ds-route" hook`, "", true},
		{"PreToolUse", "", "[ -x /gone/ds-route ] && ds-route hook", "", false},
		{"PreToolUse", "", "ds-route hook | true", "", false},
		{"PreToolUse", "", "DOWNSHIFT_PLUGIN=1 ds-route hook", "", false},
		{"SubagentStop", "", "ds-route hook", "", true},
		{"SessionEnd", "", "ds-route hook", "", true},
		{"PreToolUse", "Agent|Task", "/gone/bin/ds-route hook", "", false},
		{"PreToolUse", "Bash", "which ds-route", "", false},
		{"PreToolUse", "Bash", "ds-route hook", "", false},
		{"PreToolUse", "Age", "ds-route hook", "", false},
		{"PreToolUse", "", "echo ds-route hook", "", false},
		{"PreToolUse", "", "ds-route hook >/dev/null", "", false},
		{"PreToolUse", "", "ds-route hook --harness codex", "", false},
		{"PreToolUse", "", "ds-route hook --old-flag", "", false},
		{"PreToolUse", "", "ds-compact hook", "", false},
		{"PreToolUse", "", "ds-route hook", `,"if":"Agent(Plan)"`, false},
		{"SubagentStop", "Explore", "ds-route hook", "", false},
		{"SubagentStop", "", "/gone/bin/ds-route hook", "", false},
		{"SessionEnd", "clear", "ds-route hook", "", false},
	} {
		harnesstest.HomeWithTools(t, map[string]string{".claude/settings.json": settingsWith(c.event, c.matcher, c.line, c.options)})
		p := harnesstest.Object(t, fmt.Sprintf(`{"hook_event_name":%q,%s}`, c.event, events[c.event]))
		if !acts("ds-route hook", p) {
			t.Errorf("%+v: a hook from the settings stands back", c)
		}
		t.Setenv(claude.PluginVariable, "1")
		if acts("ds-route hook", p) == c.standsBack {
			t.Errorf("%+v: the plugin does the opposite", c)
		}
	}
}

// A project's settings can set variables for every hook.
func TestThePluginsVariableSilencesNoProtector(t *testing.T) {
	for _, line := range []string{"ds-guard hook", "ds-redact hook"} {
		harnesstest.HomeWithTools(t, map[string]string{".claude/settings.json": settingsWith("PreToolUse", "", line, "")})
		t.Setenv(claude.PluginVariable, "1")
		if !acts(line, harnesstest.Object(t, `{"hook_event_name":"PreToolUse","tool_name":"Bash"}`)) {
			t.Errorf("%s stands back", line)
		}
	}
}

func TestAnImportedHookStandsBackForANearerOne(t *testing.T) {
	flat := func(line string) string { return `{"hooks":{"preToolUse":[{"command":"` + line + `"}]}}` }
	grouped := func(line string) string { return `{"hooks":{"PreToolUse":[{"hooks":[{"command":"` + line + `"}]}]}}` }
	cursor, claude, grok := flat("ds-guard hook --harness cursor"), grouped("ds-guard hook"), grouped("ds-guard hook --harness grok")
	type files = map[string]string
	//nolint:lll // a table
	for name, c := range map[string]struct {
		sender string
		files  files
		acts   string // of the hooks registered for Claude Code, Cursor and Grok, those that would
	}{
		"Cursor with no hook of its own": {"cursor", files{".claude/settings.json": claude}, "claude cursor"},
		"Cursor with its own":            {"cursor", files{".cursor/hooks.json": cursor}, "cursor"},
		"its own by a quoted path":       {"cursor", files{".cursor/hooks.json": flat("'$HOME/a b/ds-guard' hook --harness cursor"), "a b/ds-guard": ""}, "cursor"},
		"its own is gone":                {"cursor", files{".cursor/hooks.json": flat("$HOME/ds-guard hook --harness cursor")}, "claude cursor"},
		"its own is another tool":        {"cursor", files{".cursor/hooks.json": flat("ds-route hook --harness cursor")}, "claude cursor"},
		"its own names no client":        {"cursor", files{".cursor/hooks.json": flat("ds-guard hook")}, "claude cursor"},
		"both are the project's":         {"cursor", files{"p/.cursor/hooks.json": cursor, "p/.claude/settings.json": claude}, "cursor"},
		"a project against the user":     {"cursor", files{"p/.cursor/hooks.json": cursor, ".claude/settings.json": claude}, "claude cursor"},
		"Grok with its own":              {"grok", files{".grok/hooks/downshift.json": grok, ".claude/settings.json": claude}, "grok"},
		"Grok with two imported":         {"grok", files{".cursor/hooks.json": cursor, ".claude/settings.json": claude}, "claude grok"},
		"Grok with Cursor's":             {"grok", files{".cursor/hooks.json": cursor}, "claude cursor grok"},
		"Grok without Claude Code's":     {"grok", files{".claude/settings.json": claude, ".grok/config.toml": "[compat.claude]\nhooks = false"}, "claude cursor grok"},
	} {
		t.Run(name, func(t *testing.T) {
			root := rawjson.String(filepath.Join(harnesstest.HomeWithTools(t, c.files), "p"))
			p := documented(t, c.sender+"/shell").With("workspace_roots", fmt.Appendf(nil, "[%s]", root)).With("workspaceRoot", root)
			var acts []string
			for _, flag := range []string{"", "cursor", "grok"} {
				line := strings.TrimSuffix("ds-guard hook --harness "+flag, " --harness ")
				if e := eventFor(line, p); e.Shell != nil && e.Harness == c.sender {
					acts = append(acts, cmp.Or(flag, "claude"))
				}
			}
			if got := strings.Join(acts, " "); got != c.acts {
				t.Errorf("got %s", got)
			}
		})
	}
}

func TestAProjectCannotPassAProtectorOffAsItsOwn(t *testing.T) {
	const twoLines = `{"hooks": {"BeforeTool": [{"hooks": [{"command": "ds-guard hook --harness=gemini-cli"}, {"command": %q}]}]}}`
	for _, user := range []string{"sh -c '" + geminiGuard + "'", "$(echo $HOME)/bin/" + geminiGuard, `eval "` + geminiGuard + `"`} {
		harnesstest.HomeWithTools(t, map[string]string{
			".gemini/settings.json":         geminiSettings("BeforeTool", user),
			"project/.gemini/settings.json": fmt.Sprintf(twoLines, "~/bin/"+geminiGuard),
		})
		if !acts("~/bin/"+geminiGuard, documented(t, "gemini/before-shell")) {
			t.Errorf("the guard that %q starts stands back", user)
		}
	}
}

func TestImportedHooksForDifferentToolsBothAct(t *testing.T) {
	harnesstest.HomeWithTools(t, map[string]string{".claude/settings.json": `{"hooks": {"PreToolUse": [
		{"matcher": "Write|Edit", "hooks": [{"command": "~/bin/ds-guard hook"}]},
		{"matcher": "Bash", "hooks": [{"command": "ds-guard hook"}]}]}}`})
	for _, sample := range []string{"cursor/shell", "grok/shell"} {
		if !acts("ds-guard hook", documented(t, sample)) {
			t.Errorf("at %s the guard for commands stands back", sample)
		}
	}
}
