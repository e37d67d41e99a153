package grok

import (
	"maps"
	"path/filepath"
	"reflect"
	"testing"

	"downshift/pkg/harness/internal/harnesstest"
	"downshift/pkg/hook"
	"downshift/pkg/rawjson"
)

func TestGrokMoveChangesOnlyTheModel(t *testing.T) {
	harnesstest.Home(t, nil)
	e, _ := Client{}.Decode(harnesstest.Sample(t, "testdata/spawn"))
	want := `{"hookSpecificOutput":{"hookEventName":"PreToolUse","updatedInput":{"description":"Find the limit","prompt":"` +
		e.Spawn.Prompt + `","later":12345678901234567890,"model":"m"}}}`
	if got := (Client{}).Encode(e, hook.Reply{Move: &hook.Move{Model: "m"}}); string(got) != want {
		t.Errorf("got %s", got)
	}
}

// A placementCase is a spawn's further input, the user's files, and the placement that they give.
type placementCase struct {
	input string
	files map[string]string
	want  string
}

func TestGrokPlacement(t *testing.T) {
	const open = "features.subagent_model_inheritance = false\n"
	const ours = open + "[subagents.roles.explore]\ndescription = '" + RoleMark + " reasoning_effort=low'\n"
	config := func(text string) map[string]string { return map[string]string{".grok/config.toml": text} }
	//nolint:lll // a table
	for name, c := range map[string]placementCase{
		"inherited":          {want: "grok-4.6||"},
		"no summary":         {files: map[string]string{".grok/sessions/%2Fwork/g1/summary.json": ""}, want: "||"},
		"named":              {input: `"model":"mine"`, files: config(open + "[model.mine]\nmodel = 'gpt-5.5'"), want: "gpt-5.5|the call|"},
		"pinned":             {files: config(open + "[subagents.models]\ngeneral-purpose = \"grok-4.5\" # mine"), want: "grok-4.5|Grok's settings|"},
		"another is pinned":  {files: config(open + "[subagents]\nmodels = { explore = 'grok-4.5' }"), want: "grok-4.6||"},
		"a role's file":      {`"subagent_type":"x"`, map[string]string{"p/.grok/roles/x.toml": "model = 'grok-4.5'"}, "grok-4.5|Grok's settings|"},
		"a persona's effort": {files: config(open + "[subagents.personas.deep]\nreasoning_effort = 'high'"), want: "|Grok's settings|"},
		"our effort":         {`"subagent_type":"explore"`, config(ours + "reasoning_effort = 'low'"), "grok-4.6||"},
		"our effort, edited": {`"subagent_type":"explore"`, config(ours + "reasoning_effort = 'high'"), "|Grok's settings|"},
		"a plain persona":    {files: map[string]string{".grok/personas/a.toml": "instructions = '''\nmodel = 'x'\n'''"}, want: "grok-4.6||"},
		"a shadowed agent":   {`"subagent_type":"plan"`, map[string]string{"p/.grok/agents/plan.md": "---\nmodel: grok-4.5\n---\n"}, "grok-4.5|the agent's file|"},
		"an unknown agent":   {input: `"subagent_type":"x"`, want: "|" + string(hook.Unseen) + "|"},
		"resumed":            {input: `"resume_from":"a1"`, want: "grok-4.6||a resumed"},
		"inheritance unset":  {files: map[string]string{".grok/config.toml": "", "p/.grok/config.toml": open}, want: "grok-4.6||subagent_model_inheritance"},
		"inheritance forced": {files: map[string]string{".grok/requirements.toml": "[features]\nsubagent_model_inheritance = true"}, want: "grok-4.6||subagent_model_inheritance"},
		"a filter":           {files: config(open + "[models]\nallowed_models = ['grok-4*']"), want: "grok-4.6||the client's settings restrict"},
		"a broken file":      {files: config(open + "[subagents"), want: "grok-4.6||some of"},
	} {
		t.Run(name, func(t *testing.T) {
			files := map[string]string{".grok/config.toml": open, ".grok/sessions/%2Fwork/g1/summary.json": `{"current_model_id":"grok-4.6"}`}
			maps.Copy(files, c.files)
			root := rawjson.String(filepath.Join(harnesstest.Home(t, files), "p"))
			p := harnesstest.Sample(t, "testdata/spawn").With("workspaceRoot", root)
			harnesstest.CheckPlacement(t, Client{}, harnesstest.WithMembers(p, "toolInput", c.input), c.want)
		})
	}
}

func TestGrokTargetsAreThoseThatTheAccountOffers(t *testing.T) {
	harnesstest.Home(t, map[string]string{".grok/models_cache.json": `{"models": {
		"a": {"info": {"model": "a-1"}}, "b": {"info": {"hidden": true}}, "c": {"info": {"user_selectable": false}}}}`})
	if got := Targets(); !reflect.DeepEqual(got, []hook.Target{{Name: "a", Model: "a-1"}}) {
		t.Errorf("got %+v", got)
	}
}
