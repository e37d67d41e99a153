package route

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"downshift/pkg/catalog"
	"downshift/pkg/config/routing"
	"downshift/pkg/hook"
)

func TestEscalate(t *testing.T) {
	onHaiku := hook.Watch{Model: "haiku", Tier: small, Parent: "opus", Original: "opus"}
	onSonnet := hook.Watch{Model: "sonnet", Tier: mid, Parent: "opus", Original: "opus"}
	looking := hook.Watch{Model: "haiku", Tier: small, Parent: "opus", Original: "opus", Lookup: true}
	all := [...]string{mid: "sonnet", frontier: "opus"}
	lowered := hook.Watch{Model: "haiku", Tier: small, Parent: "opus", Original: "sonnet", Targets: all}
	pinned := hook.Watch{Model: "haiku", Tier: small, Parent: "opus", Targets: all}
	noSonnet, noOpus := pinned, pinned
	noSonnet.Targets[mid] = ""
	noOpus.Targets[frontier] = ""
	underSonnet := hook.Watch{Model: "sonnet", Tier: mid, Parent: "sonnet"}
	file := func(name string, floor catalog.Tier) []File { return []File{{Name: "notes.md"}, {name, floor}} }
	for name, c := range map[string]struct {
		step  hook.Step
		files []File
		want  string
	}{
		"an ordinary step":         {hook.Step{Watch: onHaiku, Commands: []string{"ls"}}, file("a.go", 0), ""},
		"a failed request":         {hook.Step{Watch: onHaiku, Failed: true}, nil, "api opus true"},
		"a risky path":             {hook.Step{Watch: onSonnet}, file("auth/a.go", 0), "path opus true"},
		"a destructive command":    {hook.Step{Watch: onSonnet, Commands: []string{"ls", "git reset --hard"}}, nil, "command opus true"},
		"a lookup that reads":      {hook.Step{Watch: looking, Commands: []string{"cat auth/a.go"}}, nil, ""},
		"a lookup that edits":      {hook.Step{Watch: looking}, file("a.go", 0), "edit opus true"},
		"three failed calls":       {hook.Step{Watch: onHaiku, FailedCalls: 3}, nil, ""},
		"four":                     {hook.Step{Watch: onHaiku, FailedCalls: 4}, nil, "failures opus false"},
		"a long lookup":            {hook.Step{Watch: onHaiku, Requests: 34}, nil, ""},
		"too long":                 {hook.Step{Watch: onHaiku, Requests: 35}, nil, "length opus false"},
		"not too long for mid":     {hook.Step{Watch: onSonnet, Requests: 49}, nil, ""},
		"too long for mid":         {hook.Step{Watch: onSonnet, Requests: 50}, nil, "length opus false"},
		"a deed beats the length":  {hook.Step{Watch: onHaiku, Requests: 40}, file(".env", 0), "path opus true"},
		"at a floor":               {hook.Step{Watch: onSonnet}, file("a.go", mid), ""},
		"under a floor":            {hook.Step{Watch: onHaiku}, file("a.go", mid), "floor opus true"},
		"back to the call's model": {hook.Step{Watch: lowered}, file("a.go", mid), "floor sonnet true"},
		"past it, for a floor":     {hook.Step{Watch: lowered}, file("a.go", frontier), "floor opus true"},
		"pinned, under a floor":    {hook.Step{Watch: pinned}, file("a.go", mid), "floor sonnet true"},
		"the next that is usable":  {hook.Step{Watch: noSonnet}, file("a.go", mid), "floor opus true"},
		"never to a barred model":  {hook.Step{Watch: noOpus}, file("a.go", frontier), ""},
		"pinned, all else":         {hook.Step{Watch: pinned, Failed: true, FailedCalls: 9, Requests: 99}, file(".env", 0), ""},
		"never above the parent":   {hook.Step{Watch: underSonnet}, file("a.go", frontier), ""},
		"no watch":                 {hook.Step{Failed: true}, file("a.go", frontier), ""},
	} {
		got := ""
		if up := Escalate(c.step, c.files, nil); up != (Escalation{}) {
			got = fmt.Sprint(up.Cause, " ", up.Model, " ", up.Redo)
		}
		if got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestWhichChildrenAreWatched(t *testing.T) {
	escalate := func(in *Input) { in.Settings.Escalate = true }
	pathFloor := func(in *Input) { in.Floors.ByPath = routing.PathFloors{"billing": frontier} }
	badPolicy := func(in *Input) { in.PolicyFault = errors.New("torn") }
	pinned := chosen("haiku", hook.InAgentFile)
	for name, c := range map[string]struct {
		in   Input
		want string // the model, and the one to go back to
	}{
		"moved":                       {input(lookup, escalate), "haiku opus"},
		"held":                        {input(design, escalate, pathFloor), ""},
		"escalation is off":           {input(lookup), ""},
		"a floor still holds":         {input(lookup, pathFloor), "haiku "},
		"pinned":                      {input(lookup, escalate, pinned), ""},
		"pinned, with floors":         {input(lookup, escalate, pinned, pathFloor), "haiku "},
		"pinned, with unknown floors": {input(lookup, escalate, pinned, badPolicy), "haiku "},
		"its model cannot be changed": {input(lookup, escalate, chosen("haiku", hook.InEnvironment), pathFloor, fixed), ""},
		"only its call cannot":        {input(lookup, escalate, pinned, pathFloor, fixed), "haiku "},
	} {
		got := ""
		if w := WatchOf(c.in, Decide(c.in), "spawn"); w != nil {
			got = w.Model + " " + w.Original
		}
		if got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestAFilesNameAndFloor(t *testing.T) {
	project := filepath.Join(t.TempDir(), "payments")
	for name, text := range map[string]string{
		".downshift/policy.json":        `{"min_tier_by_path": {"core/**": "opus"}}`,
		"lib/.downshift/policy.json":    `{"min_tier_by_path": {"gen/*.go": "mid"}}`,
		"broken/.downshift/policy.json": `{`,
		".claude/worktrees/a/.git":      "gitdir: elsewhere",
		"core/keep":                     "",
	} {
		path := filepath.Join(project, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o644)); err != nil {
			t.Fatal(err)
		}
	}
	if err := os.Symlink("core", filepath.Join(project, "link")); err != nil {
		t.Skip(err)
	}
	e := hook.Event{Dir: project, Project: project}
	settings := routing.Settings{MinTierByPath: routing.PathFloors{"*.sql": mid, filepath.ToSlash(project) + "/ops/**": mid, "payments": mid}}
	for path, want := range map[string]string{
		"main.go":                       "main.go ",
		"core/new/a.go":                 "core/new/a.go frontier",
		"src/core/a.go":                 "src/core/a.go ",
		"ops/a.go":                      "ops/a.go mid",
		"db/x.SQL":                      "db/x.SQL mid",
		"lib/gen/a.go":                  "gen/a.go mid",
		"broken/a.go":                   "a.go frontier",
		".claude/worktrees/a/core/a.go": "core/a.go frontier",
		"link/new/a.go":                 "core/new/a.go frontier",
		"../other/deep/a.go":            "deep/a.go ",
	} {
		files := fileAt(filepath.Join(project, path), e, settings)
		if last := files[len(files)-1]; filepath.ToSlash(last.Name)+" "+last.Floor.String() != want {
			t.Errorf("%s: got %+v, want %q", path, files, want)
		}
	}
}
