package codex

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"downshift/pkg/harness/internal/harnesstest"
)

func TestCodexTargets(t *testing.T) {
	model := func(name, more string) string {
		return `{"slug":"` + name + `","multi_agent_version":"v2","comp_hash":"1","supported_reasoning_levels":[{"effort":"low"}]` + more + `}`
	}
	cache := func(more string) string {
		return `{"fetched_at":"2026-01-01T12:00:00Z","client_version":"1.2.3","models":[` + strings.Join([]string{
			model("narrow", `,"priority":3,"context_window":1000`),
			model("other-form", `,"priority":2,"comp_hash":"2"`), model("parent", `,"priority":9`),
			model("old", `,"multi_agent_version":"v1"`), model("hidden", `,"visibility":"hide"`),
		}, ",") + "]" + more + "}"
	}
	const event = `{"hook_event_name":"PreToolUse","turn_id":"t","model":"parent","tool_name":"spawn_agent",` +
		`"tool_input":{%s},"transcript_path":%q}`
	const sealed, all = `"task_name":"a","fork_turns":"none"`, "parent other-form narrow"
	//nolint:lll // a table
	for name, c := range map[string]struct {
		input, want string
		files       map[string]string
	}{
		"sealed":            {sealed, all, nil},
		"plain":             {`"message":"a"`, "parent old other-form narrow", nil},
		"a fork":            {`"task_name":"a"`, "parent", nil},
		"a stale cache":     {sealed, "", map[string]string{"models_cache.json": cache(`,"fetched_at":"2026-01-01T11:00:00Z"`)}},
		"another version's": {sealed, "", map[string]string{"models_cache.json": cache(`,"client_version":"1.2.30"`)}},
		"broken settings":   {sealed, "", map[string]string{"config.toml": "["}},
		"a profile's list":  {sealed, "narrow", map[string]string{"a.config.toml": `model_catalog_json = "a.json"`, "a.json": `{"models":[` + model("narrow", "") + `]}`}},
		"a declared role":   {sealed + `,"agent_type":"r"`, "", map[string]string{"config.toml": `agents.r.config_file = "r.toml"`, "r.toml": `model = "old"`}},
		"the default role":  {sealed, "", map[string]string{"agents/in/x.toml": "name = 'default'\nmodel = 'old'"}},
	} {
		files := map[string]string{"models_cache.json": cache(""), "t": `{"type":"session_meta",` +
			`"payload":{"timestamp":"2026-01-01T12:01:00.5Z","cli_version":"1.2.3","model_provider":"openai"}}
{"type":"token_usage_record","payload":{"usage":{"total_tokens":900}}}`}
		maps.Copy(files, c.files)
		home := harnesstest.Home(t, files)
		t.Setenv("CODEX_HOME", home)
		e := harnesstest.Decode(t, Client{}, harnesstest.Object(t, fmt.Sprintf(event, c.input, filepath.Join(home, "t"))))
		p := e.Spawn.Placement()
		var got []string
		for _, target := range p.Targets {
			got = append(got, target.Name)
		}
		if !slices.Equal(got, strings.Fields(c.want)) || (p.Fixed != "") != (c.want == "") {
			t.Errorf("%s: %+v", name, p)
		}
	}
}
