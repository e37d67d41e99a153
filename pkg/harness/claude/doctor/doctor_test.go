package doctor

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"downshift/pkg/harness/claude"
	"downshift/pkg/harness/claude/setup"
	"downshift/pkg/install/checkup"
	"downshift/pkg/install/hookfile"
	"downshift/pkg/rawjson"
	"downshift/pkg/tools"
)

// newChecker returns a checker of the given layers in a throwaway home, with every tool on PATH. It does not look for
// layers, because the managed ones would be this machine's.
func newChecker(t *testing.T, layers ...layer) *checker {
	t.Helper()
	bin := t.TempDir()
	t.Setenv("PATH", bin)
	t.Setenv("CLAUDE_CONFIG_DIR", t.TempDir())
	t.Setenv("DOWNSHIFT_STATE_DIR", t.TempDir())
	for _, v := range variables {
		t.Setenv(v.name, "")
	}
	for _, tool := range tools.All() {
		name := tool.Binary()
		if runtime.GOOS == "windows" {
			name += ".exe"
		}
		write(t, filepath.Join(bin, name), nil)
	}
	x := &checkup.Exam{Dir: t.TempDir(), Active: map[tools.Tool]bool{}}
	c := &checker{Exam: x, layers: layers, programs: tools.Programs{}}
	c.findOurs()
	return c
}

func write(t *testing.T, path string, text []byte) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, text, 0o700); err != nil {
		t.Fatal(err)
	}
}

// checkFindings wants a finding for each text, which is a part of "STATUS: TEXT | FIX".
func checkFindings(t *testing.T, c *checker, want ...string) {
	t.Helper()
	has := func(f checkup.Finding, part string) bool {
		return strings.Contains(string(f.Status)+": "+f.Text+" | "+f.Fix, part)
	}
	if !slices.EqualFunc(c.Findings, want, has) {
		t.Errorf("got  %q\nwant %q", c.Findings, want)
	}
}

// hooksOf returns the hooks that ds-setup writes for some tools.
func hooksOf(chosen ...tools.Tool) []hookfile.Entry {
	programs := tools.Programs{}
	for _, tool := range chosen {
		programs[tool] = tool.Binary()
	}
	return setup.Entries(programs)
}

// edited returns hooks with a change to their lines.
func edited(hooks []hookfile.Entry, old, replacement string) []hookfile.Entry {
	hooks = slices.Clone(hooks)
	for i := range hooks {
		hooks[i].Command = strings.Replace(hooks[i].Command, old, replacement, 1)
	}
	return hooks
}

func user(hooks ...[]hookfile.Entry) layer {
	return layer{path: "user.json", setup: "ds-setup", hooks: slices.Concat(hooks...)}
}

func project(hooks []hookfile.Entry) layer {
	return layer{path: "project.json", setup: "ds-setup --scope project", cloned: true, hooks: hooks}
}

func TestThePluginStandsBackForHooksThatWork(t *testing.T) {
	text, err := os.ReadFile("../setup/plugin/hooks/hooks.json")
	if err != nil {
		t.Fatal(err)
	}
	plugin := layer{path: "plugin.json", plugin: true, hooks: setup.Settings{}.Entries(text)}
	route, compact := hooksOf(tools.Route), hooksOf(tools.Compact)
	both := slices.Concat(route, compact)
	for name, c := range map[string]struct{ inSettings, acting []hookfile.Entry }{
		"no settings":        {nil, both},
		"both tools":         {both, nil},
		"one tool":           {route, compact},
		"another tool":       {hooksOf(tools.Guard), both},
		"a chain":            {hooksOf(tools.Redact, tools.Compact), route},
		"a missing program":  {edited(both, "ds-route", "/gone/ds-route"), route},
		"a redirected reply": {edited(both, "ds-compact hook", "ds-compact hook >log"), compact},
		"another matcher":    {[]hookfile.Entry{{Event: "PreToolUse", Matcher: "Read", Command: "ds-compact hook"}}, both},
	} {
		t.Run(name, func(t *testing.T) {
			var acting []hookfile.Entry
			for _, r := range newChecker(t, user(c.inSettings), plugin).ours {
				if r.layer.plugin {
					acting = append(acting, r.Entry)
				}
			}
			absent := func(e hookfile.Entry) bool { return !slices.Contains(acting, e) }
			if len(acting) != len(c.acting) || slices.ContainsFunc(c.acting, absent) {
				t.Errorf("got  %v\nwant %v", acting, c.acting)
			}
		})
	}
}

func TestRegistrations(t *testing.T) {
	defaults, guard := hooksOf(tools.Route, tools.Compact), hooksOf(tools.Guard)
	byPath := edited(guard, "ds-guard", "/opt/ds-guard")
	for name, c := range map[string]struct {
		layers []layer
		want   string
	}{
		"every tool":               {[]layer{user(hooksOf(tools.All()...))}, ""},
		"equal lines in two files": {[]layer{user(defaults), project(defaults)}, ""},
		"twice in one file":        {[]layer{user(defaults, guard, guard)}, "failure: ds-guard is registered twice for PreToolUse"},
		"unequal lines in two": {
			[]layer{user(defaults, guard), project(byPath)}, "in user.json and project.json | Run: ds-setup --scope project --uninstall",
		},
		"the second in a file that is not ours to write": {
			[]layer{user(defaults, guard), {path: "local.json", hooks: byPath}}, `Remove the PreToolUse hook "/opt/ds-guard hook" from local.json`,
		},
		"a missing hook":     {[]layer{project(defaults[1:])}, "ds-route has no PreToolUse hook for Agent | Run: ds-setup --scope project"},
		"a redirected reply": {[]layer{user(defaults, edited(guard, "hook", "hook >log"))}, "is redirected"},
		"a short chain": {
			[]layer{user(edited(hooksOf(tools.Route, tools.Compact, tools.Stash), " --then ds-stash", ""))}, "leaves out a tool",
		},
		"a default left out": {[]layer{user(hooksOf(tools.Route))}, "warning: ds-compact is installed but not set up"},
	} {
		t.Run(name, func(t *testing.T) {
			checker := newChecker(t, c.layers...)
			checker.registrations()
			if c.want == "" {
				checkFindings(t, checker)
			} else {
				checkFindings(t, checker, c.want)
			}
		})
	}
}

func TestSettingsThatDefeatRouting(t *testing.T) {
	for _, c := range []struct {
		user, project string
		want          []string
	}{
		{`{}`, `{}`, nil},
		{`{"disableAllHooks":true}`, `{}`, []string{"failure: user.json sets disableAllHooks"}},
		{`{"disableAllHooks":true}`, `{"disableAllHooks":false}`, nil},
		{`{}`, `{"env":{"CLAUDE_CODE_SUBAGENT_MODEL":"opus"}}`, []string{"failure: CLAUDE_CODE_SUBAGENT_MODEL, in project.json"}},
		{`{}`, `{"env":{"CLAUDE_CODE_SUBAGENT_MODEL":"inherit"}}`, nil},
		{`{"env":{"DOWNSHIFT_CONTROL_SHARE":"1"}}`, `{}`, []string{"is no number under 1"}},
		{`{"env":{"DOWNSHIFT_EXEC":"0"}}`, `{}`, nil}, // ds-compact is not set up
		{`{"availableModels":["sonnet"]}`, `{}`, []string{"leaves out haiku"}},
		{`{"availableModels":["sonnet"]}`, `{"availableModels":["haiku"]}`, nil},
		{`{"deniedModels":["haiku"]}`, `{"deniedModels":[]}`, []string{`suit haiku are not moved | Remove "haiku" from "deniedModels" in user`}},
		{`{}`, `{"deniedModels":["claude-sonnet-4-5"]}`, []string{"failure: deniedModels has claude-sonnet-4-5"}},
		{`{"deniedModels":["fable"]}`, `{}`, nil},
	} {
		t.Run("", func(t *testing.T) {
			lower, upper := user(hooksOf(tools.Route)), project(nil)
			lower.settings = rawjson.Value(c.user).Object()
			upper.settings = rawjson.Value(c.project).Object()
			checker := newChecker(t, lower, upper)
			checker.overrides()
			checkFindings(t, checker, c.want...)
		})
	}
}

func TestAFileThatTheClientIgnoresIsAFailure(t *testing.T) {
	for text, want := range map[string]string{"{\n!": "Fix line 2 of", `{"a":1,}`: "is not strict JSON"} {
		c := newChecker(t)
		path := filepath.Join(c.Dir, "settings.json")
		write(t, path, []byte(text))
		c.read(layer{path: path})
		checkFindings(t, c, want)
	}
}

func TestMods(t *testing.T) {
	for _, c := range []struct {
		program, prefix, suffix, want string
		works                         bool
	}{
		{"", "", "", "warning: ds-route's mod is missing", false},
		{"ds-route", "", "", "ok: ds-route's mod is in place", true},
		{"ds-route", "// mine\n", "", "was edited", true},
		{"ds-route", "", "half a line", "is damaged", false},
		{"/gone/ds-route", "", "", "names a program that is gone", false},
	} {
		checker := newChecker(t, user(hooksOf(tools.Route)))
		if c.program != "" {
			files := setup.ModFiles(claude.Dir(), tools.Route, c.program)
			files[0].Part = []byte(c.prefix + string(files[0].Part) + c.suffix)
			for _, f := range files {
				write(t, f.Path, f.Part)
			}
		}
		checker.mods()
		checkFindings(t, checker, c.want)
		if got := checker.mod(tools.Route); got != c.works {
			t.Errorf("%s: works is %v", c.want, got)
		}
	}
}

func TestWhatRedactsModsLose(t *testing.T) {
	const inPlace = "ok: ds-redact's mod is in place"
	for name, c := range map[string]struct {
		second, joined, oldClient, managed bool
		want                               []string
	}{
		"both mods":     {second: true, want: []string{inPlace, "ok: ds-redact's restoring mod is in place"}},
		"no second mod": {want: []string{inPlace, "warning: ds-redact's restoring mod is missing"}},
		"an old client": {second: true, oldClient: true, want: []string{inPlace, "needs version 2.1.326"}},
		"an old mod":    {joined: true, want: []string{"another release"}},
		"both are old":  {joined: true, oldClient: true, want: []string{"another release", "failure: this version refuses"}},
		"managed":       {second: true, managed: true, want: []string{inPlace, "is in place", "attached context"}},
	} {
		t.Run(name, func(t *testing.T) {
			checker := newChecker(t, user(hooksOf(tools.Redact)))
			checker.lacksToolRun = c.oldClient
			if c.managed {
				checker.layers = append(checker.layers, layer{path: filepath.Join(claude.ManagedDir(), "managed-settings.json")})
			}
			files := setup.ModFiles(claude.Dir(), tools.Redact, "ds-redact")
			if c.joined {
				files[0].Part = append([]byte(`on("tool.run", restore)`+"\n"), files[0].Part...)
			}
			if c.second {
				files = append(files, setup.RestoreModFiles(claude.Dir(), "ds-redact")...)
			}
			for _, f := range files {
				write(t, f.Path, f.Part)
			}
			checker.mods()
			checkFindings(t, checker, c.want...)
		})
	}
}

func TestWhatKeepsCommandsFromBeingWrapped(t *testing.T) {
	const (
		noRule    = `the client cuts a long failure | Restore ds-compact's mod, or add "Bash(go test *)", `
		bothForms = `{"permissions":{"allow":["Bash(go test *)","Bash(ds-compact -- go test *)"]}}`
	)
	for name, c := range map[string]struct {
		mod                   bool
		user, project, prefix string
		want                  []string
	}{
		"the mod needs no rule":    {mod: true},
		"no mod and no rule":       {want: []string{noRule}},
		"a rule for one form":      {user: `{"permissions":{"allow":["Bash(go test *)"]}}`, want: []string{noRule}},
		"rules for both forms":     {user: bothForms},
		"a rule for all commands":  {user: `{"permissions":{"allow":["Bash"]}}`},
		"a project's rules":        {project: bothForms, want: []string{noRule}},
		"a prefix in the shell":    {mod: true, prefix: "audit", want: []string{"warning: CLAUDE_CODE_SHELL_PREFIX, in the environment"}},
		"a prefix in the settings": {mod: true, user: `{"env":{"CLAUDE_CODE_SHELL_PREFIX":"audit"}}`, want: []string{"PREFIX, in user.json"}},
	} {
		t.Run(name, func(t *testing.T) {
			lower, upper := user(hooksOf(tools.Compact)), project(nil)
			lower.settings = rawjson.Value(c.user).Object()
			upper.settings = rawjson.Value(c.project).Object()
			checker := newChecker(t, lower, upper)
			t.Setenv("CLAUDE_CODE_SHELL_PREFIX", c.prefix)
			if c.mod {
				for _, f := range setup.ModFiles(claude.Dir(), tools.Compact, "ds-compact") {
					write(t, f.Path, f.Part)
				}
			}
			checker.mods()
			checker.Findings = nil
			checker.overrides()
			checkFindings(t, checker, c.want...)
		})
	}
}

func TestTheGitRootsLocalSettingsWinInASubfolder(t *testing.T) {
	c := newChecker(t)
	root := c.Dir
	c.Dir = filepath.Join(root, "sub")
	t.Setenv("CLAUDE_PROJECT_DIR", "")
	atRoot, inSubfolder := filepath.Join(root, ".claude", "settings.local.json"), filepath.Join(c.Dir, ".claude", "settings.local.json")
	write(t, filepath.Join(root, ".git", "HEAD"), nil)
	write(t, atRoot, []byte(`{"key":1}`))
	write(t, inSubfolder, []byte(`{"key":2}`))
	wantWinner := func(want string) {
		t.Helper()
		c.layers = nil
		c.readLayers()
		if _, path := c.setting("key"); path != want {
			t.Errorf("%s wins, want %s", path, want)
		}
	}
	wantWinner(atRoot)
	// The client does not take a home that is a repository for a project's root.
	t.Setenv("HOME", root)
	t.Setenv("USERPROFILE", root)
	wantWinner(inSubfolder)
}
