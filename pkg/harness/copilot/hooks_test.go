package copilot

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"downshift/pkg/harness/internal/harnesstest"
	"downshift/pkg/hookline"
	"downshift/pkg/rawjson"
)

const (
	resultForOwnHook = `{"sessionId":"s","timestamp":1798198218020,"toolName":"bash","toolArgs":{"command":"ls"},` +
		`"toolResult":{"resultType":"success","textResultForLlm":"a"}}`
	resultForImportedHook = `{"hook_event_name":"PostToolUse","session_id":"s","timestamp":"2026-12-25T11:30:18.020Z","tool_name":"Bash",` +
		`"tool_input":{"command":"ls"},"tool_result":{"result_type":"success","text_result_for_llm":"a"}}`
)

func TestAnImportedEventReadsAsTheClientsOwn(t *testing.T) {
	got := inOwnFormat(harnesstest.Object(t, strings.Replace(resultForImportedHook, "Bash", "Agent", 1)))
	if want := strings.Replace(resultForOwnHook, "bash", "task", 1); string(got.Value()) != want {
		t.Errorf("got %s, want %s", got.Value(), want)
	}
	if got := ownToolName("Edit", rawjson.String("*** Begin Patch")); got != "apply_patch" {
		t.Errorf("a patch is taken for %s", got)
	}
}

func TestOneHookActsOnAResult(t *testing.T) {
	const compact, longer, redact = "ds-compact hook %s", "ds-compact hook %s --then ds-stash", "ds-redact hook %s --then ds-compact"
	for name, c := range map[string]struct {
		user, project, claude string
		untrusted, someOff    bool
		want                  []string
	}{
		"only an imported one":            {claude: compact, want: []string{"claude"}},
		"the project's over an import":    {project: compact, claude: longer, want: []string{"project"}},
		"the user's over both":            {user: compact, project: compact, claude: compact, want: []string{"user"}},
		"the longer chain":                {user: compact, project: longer, want: []string{"project"}},
		"the user's, with unknown trust":  {user: compact, project: longer, untrusted: true, want: []string{"user"}},
		"an imported ds-redact leads":     {user: longer, claude: redact, want: []string{"claude"}},
		"the user's own ds-redact":        {user: redact, project: redact, claude: redact, want: []string{"user"}},
		"a protector that may be the one": {user: redact, project: redact, someOff: true, want: []string{"user", "project"}},
	} {
		t.Run(name, func(t *testing.T) {
			files := map[string]string{}
			if !c.untrusted {
				files[".copilot/config.json"] = "// managed by the client\n" + `{"trustedFolders":["$HOME"]}`
			}
			if c.someOff {
				files[".copilot/settings.json"] = `{"disabledHooks":["0a1b"]}`
			}
			const shells = "bash|powershell"
			type source struct{ name, line, flag, path, event, matcher, payload string }
			sources := slices.DeleteFunc([]source{
				{"user", c.user, "--harness copilot-cli", ".copilot/hooks/downshift.json", "postToolUse", shells, resultForOwnHook},
				{"project", c.project, "--harness=copilot-cli", HooksFile("project"), "postToolUse", shells, resultForOwnHook},
				{"claude", c.claude, "--harness=claude-code", "project/.claude/settings.json", "PostToolUse", "Bash", resultForImportedHook},
			}, func(s source) bool { return s.line == "" })
			for _, s := range sources {
				const file = `{"hooks":{%q:[{"matcher":%q,"hooks":[{"command":%q}]}]}}`
				files[s.path] = fmt.Sprintf(file, s.event, s.matcher, fmt.Sprintf(s.line, s.flag)+HookTail)
			}
			t.Setenv("COPILOT_PROJECT_DIR", filepath.Join(harnesstest.HomeWithTools(t, files), "project"))
			var acting []string
			for _, s := range sources {
				args := strings.Fields(fmt.Sprintf(s.line, s.flag))
				self := hookline.Self{Binary: args[0], Protector: s.line == redact, Args: args}
				if !self.StandsBack(Client{}.Lineup(harnesstest.Object(t, s.payload), self)) {
					acting = append(acting, s.name)
				}
			}
			if !slices.Equal(acting, c.want) {
				t.Errorf("%v act, want %v", acting, c.want)
			}
		})
	}
}
