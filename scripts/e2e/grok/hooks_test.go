//go:build unix

package grok

import (
	"strings"
	"testing"

	"downshift/scripts/e2e/conformance"
	"downshift/scripts/e2e/world"
)

var dialect = conformance.Dialects["grok"]

func TestGrokInputThatWasCut(t *testing.T) {
	w := world.New(t)
	dialect.Prepare(w)
	for _, tool := range []string{"spawn_subagent", "run_terminal_command", "search_replace", "server__tool"} {
		event := `{"hookEventName":"pre_tool_use","sessionId":"s","toolName":"` + tool + `","toolInputTruncated":true,` +
			`"toolInput":{"command":"ls","prompt":"` + world.RetryLookup + `"}}`
		for _, binary := range world.HookBinaries() {
			got := w.Output(event, binary, "hook", "--harness", "grok")
			guarded := binary == "ds-guard" && (tool == "run_terminal_command" || tool == "search_replace")
			right := got == "{}\n"
			if guarded {
				right = strings.HasPrefix(got, `{"decision":"deny","reason":"ds-guard blocked this.`) && strings.Contains(got, "It could not check")
			}
			if !right {
				t.Errorf("%s, given %s: %s", binary, tool, got)
			}
		}
	}
}

func TestGrokDoctor(t *testing.T) {
	w := conformance.SetUp(t, "grok")
	w.Replace("~/.grok/config.toml", "[features]", "[features")
	w.WantMended("not valid TOML", func(world.Finding) { w.Replace("~/.grok/config.toml", "[features", "[features]") })

	w.Replace("~/.grok/config.toml", "inheritance = false", "other = false")
	w.WantMended("may reject a subagent", func(world.Finding) { w.Replace("~/.grok/config.toml", "other = false", "inheritance = false") })

	w.Replace("~/.grok/models_cache.json", "grok-code-fast-1", "grok-next")
	w.Sh("ds-setup --harness grok")
	w.WantMended("known to be cheaper", func(world.Finding) {
		w.Replace("~/.downshift/config.json", "{", `{"models": {"grok-next": {"tier": "small"}},`)
		w.Sh("ds-setup --harness grok")
	})
}

func TestGrokFloorLiftsTheExploreRole(t *testing.T) {
	w := conformance.SetUp(t, "grok")
	w.Replace("~/.downshift/config.json", "{", `{"route": {"min_tier": "frontier"},`)
	event := `{"hookEventName":"pre_tool_use","sessionId":"s","toolName":"spawn_subagent",` +
		`"toolInput":{"subagent_type":"explore","prompt":"Find it"}}`
	if got := w.Output(event, "ds-route", "hook", "--harness", "grok"); !strings.Contains(got, `"model":"grok-4.6"`) {
		t.Errorf("got %s", got)
	}
	w.WantMended("config.toml is incomplete", func(f world.Finding) { w.Follow(f.Fix) })
}

// Grok also runs the hooks of Claude Code and of Cursor.
func TestBorrowedHooksMakeOneDecision(t *testing.T) {
	loads := []string{"~/.grok/hooks/downshift.json", "~/.claude/settings.json", "~/.cursor/hooks.json"}
	for _, clients := range []string{"claude-code", "cursor", "claude-code,cursor", "claude-code,cursor,grok"} {
		conformance.WantOneDecision(t, "grok", loads, clients)
	}
}

func TestDoctorMendsUnconfirmedClients(t *testing.T) {
	conformance.WantEditMended(t, "grok", "~/.grok/hooks/downshift.json", `"spawn_subagent"`)
}
