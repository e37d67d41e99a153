//go:build unix

package claude

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"downshift/scripts/e2e/world"
)

// healthy is a world in which ds-doctor has nothing to say, with a stand-in for the client.
func healthy(t *testing.T) *world.World {
	w := world.New(t)
	w.Install("~/bin", "ds-doctor", "ds-setup", "ds-route", "ds-compact")
	w.Write("~/bin/claude", "#!/bin/sh\n[ \"$1\" != update ] || echo 2.1.358 >\"${0%/*}/version\"\ncat \"${0%/*}/version\"\n")
	w.Write("~/bin/version", "2.1.358 (Claude Code)")
	w.Write(UserSettings, "{\n  \"permissions\": {\"allow\": [\"Bash(go test *)\"]}\n}\n")
	w.Sh("ds-setup")
	return w
}

// addToLog appends records to the log. Each is given as the members that follow its version, time and client.
func addToLog(w *world.World, records ...string) {
	w.Write("~/.downshift/.keep", "")
	now := time.Now().UTC()
	f, err := os.OpenFile(w.Path("~/.downshift/events-"+now.Format("2006-01")+".jsonl"), os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	if err != nil {
		w.T.Fatal(err)
	}
	defer f.Close()
	for _, r := range records {
		fmt.Fprintf(f, `{"v":1,"time":%q,"harness":"claude-code",%s}`+"\n", now.Format(time.RFC3339), r)
	}
}

// moveThatRanOn returns the records of a spawn that was moved to haiku and then ran on the model.
func moveThatRanOn(id, model string) []string {
	return []string{
		`"kind":"decision","spawn":"` + id + `","verdict":"down","from":"claude-opus-5-6","to":"haiku"`,
		`"kind":"launch","spawn":"` + id + `","child":"` + id + `","model":"` + model + `"`,
	}
}

// remedies are for the fixes that ds-doctor gives only where Claude Code is set up.
var remedies = []world.Remedy{
	{Form: `^Put claude on PATH`, Apply: func(w *world.World, _ []string) { w.Sh(`mv ~/claude ~/bin`) }},
	{Form: `add (".*") to permissions.allow`, Apply: func(w *world.World, m []string) {
		w.Replace(UserSettings, `"allow": [`, `"allow": [`+m[1]+",")
		addToLog(w, `"kind":"compaction","family":"pytest","how":"wrapped"`) // With the rule, the next run is wrapped.
	}},
	{Form: `The next stored result clears this$`, Apply: func(w *world.World, _ []string) {
		addToLog(w, `"kind":"stash","action":"stored"`)
	}},
	{Form: `The next verdict clears this$`, Apply: func(w *world.World, _ []string) { addToLog(w, `"kind":"guard","judge":"safe"`) }},
	{Form: `The next move clears this$`, Apply: func(w *world.World, _ []string) { addToLog(w, moveThatRanOn("2", "claude-haiku-5-5")...) }},
}

// localHook returns settings with one hook, which is on a line of its own.
func localHook(event, matcher, command string) string {
	return fmt.Sprintf(`{"hooks": {%q: [{"matcher": %q, "hooks": [
{"type": "command", "command": %q}
]}]}}`, event, matcher, command)
}

func TestDoctorsFixesMendEachFault(t *testing.T) {
	run := func(line string) func(*world.World) { return func(w *world.World) { w.Sh(line) } }
	file := func(name, text string) func(*world.World) { return func(w *world.World) { w.Write(name, text) } }
	env := func(variable string) func(*world.World) { return func(w *world.World) { w.Setenv(variable) } }
	edit := func(name, old, with string) func(*world.World) {
		return func(w *world.World) { w.Replace(name, old, with) }
	}
	// set adds a key to the user's settings, on a line of its own.
	set := func(member string) func(*world.World) { return edit(UserSettings, "{\n", "{\n"+member+",\n") }
	// logged plants records in the log.
	logged := func(records ...string) func(*world.World) { return func(w *world.World) { addToLog(w, records...) } }
	const config, policy, local = "~/.downshift/config.json", ".downshift/policy.json", ".claude/settings.local.json"
	for name, c := range map[string]struct {
		plant func(*world.World)
		want  string // the status, then part of the text
	}{
		"nothing set up":   {run("ds-setup --uninstall"), "failure no hook is set up"},
		"a tool left out":  {run("ds-setup --without compact"), "warning installed but not set up"},
		"a deleted binary": {run("rm ~/bin/ds-route"), "failure ds-route, which is not found"},
		"a damaged binary": {file("~/bin/ds-compact", "#!/bin/sh\nexit 3"), "failure does not give its version"},
		"a binary that is idle": {
			file("~/bin/ds-route", "#!/bin/sh\n[ $1 = hook ] && echo {} || echo ds-route version 1"),
			"failure fails on a sample PreToolUse event",
		},
		"a moved binary":  {edit(UserSettings, `"ds-route hook"`, `"/old/ds-route hook"`), "failure /old/ds-route, which is not found"},
		"a bad flag":      {edit(UserSettings, `"ds-route hook"`, `"ds-route hook --fast"`), "failure flag provided but not defined"},
		"a wrong matcher": {edit(UserSettings, `"Agent|Task"`, `"Bash"`), "failure ds-route has no PreToolUse hook for Agent"},
		"a missing event": {edit(UserSettings, `"SubagentStop"`, `"Stop"`), "failure no SubagentStop hook"},
		"twice in one file": {
			edit(UserSettings, `"PreToolUse": [`, `"PreToolUse": [{"hooks": [{"command": "ds-route"}]},`),
			"failure registered twice",
		},
		"a protector in two scopes": {func(w *world.World) {
			w.Install("~/bin", "ds-guard")
			w.Sh("ds-setup --with guard && ds-setup --scope project --with guard")
		}, "warning ds-guard runs twice"},
		"twice in two scopes": {file(".claude/settings.json", localHook("PreToolUse", "Task", "ds-route")), "failure registered twice"},
		"twice, once by hand": {file(local, localHook("PreToolUse", "Task", "ds-route")), "failure registered twice"},
		"another rewriter":    {file(local, localHook("PreToolUse", "Bash", "rtk hook claude")), "failure also rewrites Bash"},
		"a missing mod":       {run("rm -r ~/.claude/skills/ds-route"), "warning mod is missing: each move"},
		"a damaged mod":       {run("rm ~/.claude/skills/ds-compact/hooks/hooks.json"), "failure is damaged"},
		"a truncated mod": {
			run("f=~/.claude/skills/ds-route/hooks/register.js; head -c 1500 \"$f\" >cut; mv cut \"$f\""),
			"failure is damaged",
		},
		"an edited mod": {edit("~/.claude/skills/ds-route/hooks/register.js", "5000", "1"), "warning was edited"},
		"a lost reply": {func(w *world.World) {
			w.Write(local, localHook("PreToolUse", "Bash,Agent", "ds-route hook >/dev/null"))
			w.Replace(UserSettings, `"Agent|Task"`, `"Nothing"`)
		}, "failure is redirected"},
		"a damaged key": {func(w *world.World) {
			w.Install("~/bin", "ds-redact")
			w.Sh("ds-setup --with redact; echo >~/.downshift/redact.key")
		}, "failure key is damaged"},
		"a store that fails": {func(w *world.World) {
			w.Install("~/bin", "ds-stash")
			w.Sh("ds-setup --with stash")
			addToLog(w, `"kind":"stash","action":"passed","cause":"full"`)
		}, "warning could not store its latest result (full)"},
		"a missing rule": {func(w *world.World) {
			w.Install("~/bin", "ds-stash", "ds-redact")
			w.Sh("ds-setup --with stash,redact")
			w.Replace(UserSettings, "ds-stash get", "ls")
		}, "warning asks for permission"},
		"a failing judge": {func(w *world.World) {
			w.Install("~/bin", "ds-guard")
			w.Sh("ds-setup --with guard")
			addToLog(w, `"kind":"guard","judge":"failed"`)
		}, "warning judge failed"},
		"a bare client":               {env("CLAUDE_CODE_SIMPLE=1"), "failure turns all hooks off"},
		"a bad share in the settings": {set(`"env": {"DOWNSHIFT_CONTROL_SHARE": "10%"}`), "failure is no number"},
		"a denied model": {
			file(local, "{\"permissions\": {\"deny\": [\n\"Agent(model:haiku)\"\n]}}"),
			"warning keeps ds-route from",
		},
		"a state under a locked folder": {func(w *world.World) {
			w.Sh("mkdir -m 500 locked")
			w.Setenv("DOWNSHIFT_STATE_DIR=" + w.Path("locked/a/b"))
		}, "failure cannot be used"},
		"a disabled mod":         {set(`"enabledPlugins": {"ds-compact@skills-dir": false}`), "warning mod is disabled: a long"},
		"broken settings":        {file(local, "{\n\"a\": 1\noops\n}"), "failure settings.local.json:3"},
		"settings with comments": {edit(UserSettings, "{\n", "{\n// mine\n"), "failure not strict JSON"},
		"all hooks off":          {set(`"disableAllHooks": true`), "failure sets disableAllHooks"},
		"a forced model":         {env("CLAUDE_CODE_SUBAGENT_MODEL_FORCE=1"), "failure overrides every model"},
		"a model for all":        {set(`"env": {"CLAUDE_CODE_SUBAGENT_MODEL": "opus"}`), "failure chooses a model"},
		"a forced effort":        {env("CLAUDE_CODE_EFFORT_LEVEL=high"), "warning override the effort"},
		"few models":             {set(`"availableModels": ["opus"]`), "failure leaves out haiku"},
		"an old client":          {file("~/bin/version", "2.1.90 (Claude Code)"), "failure 2.1.90 is too old"},
		"no client":              {run("mv ~/bin/claude ~"), "warning cannot be checked"},
		"no allow rule":          {run("rm -r ~/.claude/skills/ds-compact"), "warning no rule allows a test command"},
		"a blanket rule": {
			edit(UserSettings, `"allow": [`, "\"allow\": [\n\"Bash(ds-compact *)\",\n"),
			"warning any command behind the prefix",
		},
		"a read-only state":     {run("chmod 500 ~/.downshift"), "failure is read-only"},
		"an open state":         {run("chmod 755 ~/.downshift"), "warning open to other users"},
		"a file for a state":    {run("rm -r ~/.downshift; touch ~/.downshift"), "failure cannot be used as a directory"},
		"a dangling config":     {run("ln -s gone ~/.downshift/config.json"), "failure is a link to gone"},
		"a broken config":       {file(config, "{\n\"exec\": true,\noops\n}"), "failure config.json:3"},
		"a bad value":           {file(policy, "{\n\"min_tier\": \"big\"\n}"), "failure policy.json:2"},
		"a huge policy":         {file(policy, strings.Repeat(" ", 1<<20)), "failure larger than the limit"},
		"a misspelt key":        {file(policy, `{"min_teir": "mid"}`), `failure "min_teir" is not a known setting`},
		"a key from the future": {file(config, "{\n\"telepathy\": 1\n}"), "warning newer release"},
		"a bad variable":        {env("DOWNSHIFT_CONTROL_SHARE=10%"), "failure must be a number"},
		"only control":          {env("DOWNSHIFT_CONTROL_SHARE=1"), "warning every subagent"},
		"routing off":           {file(config, "{\"route\": {\n\"enabled\": false\n}}"), "warning routing is turned off"},
		"routing off by env":    {set(`"env": {"DOWNSHIFT_NO_ROUTE": "1"}`), "warning turns routing off"},
		"compaction off":        {file(policy, "{\n\"exec\": false\n}"), "warning ds-compact is turned off"},
		"both off in a project": {
			run("ds-setup config set --project compact.enabled false; ds-setup config set --project route.enabled false"),
			"warning ds-compact is turned off",
		},
		"a move ignored":   {logged(moveThatRanOn("1", "claude-opus-5-6")...), "failure did not apply 1 of the last 1 move"},
		"an unknown model": {logged(`"kind":"decision","rules":["R6"],"from":"gateway-1"`), "warning gateway-1 is unknown"},
		"a cut failure": {
			func(w *world.World) {
				addToLog(w, `"kind":"compaction","family":"pytest","how":"filtered","exit":1,"before":10020`)
			}, "warning a long pytest failure was cut",
		},
		"a script that rewrites": {func(w *world.World) {
			w.Write("~/trim.py", `print({"updatedToolOutput": ""})`)
			w.Write(local, localHook("PostToolUse", "", `python3 "$HOME/trim.py"`))
		}, "failure also rewrites Bash"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := healthy(t)
			c.plant(w)
			status, text, _ := strings.Cut(c.want, " ")
			problems := w.Problems()
			if !slices.ContainsFunc(problems, func(f world.Finding) bool { return f.Status == status && strings.Contains(f.Text, text) }) {
				t.Fatalf("want a %s, got %q", c.want, problems)
			}
			for range 2 { // A person follows the first fix, and then runs ds-doctor again.
				if len(problems) > 0 {
					w.Follow(problems[0].Fix, remedies...)
					problems = w.Problems()
				}
			}
			if len(problems) > 0 {
				t.Errorf("after the fixes: %q", problems)
			}
		})
	}
}

func TestDoctorChangesNothing(t *testing.T) {
	w := healthy(t)
	addToLog(w, moveThatRanOn("1", "claude-haiku-5-5")...)
	before := w.Files("~/..")
	if problems := w.Problems(); len(problems) > 0 {
		t.Errorf("a healthy installation has %q", problems)
	}
	world.Want(t, "ds-doctor", w.Output("", "ds-doctor"),
		"ds-route: a subagent's model was decided: 0 minutes ago", "result filtered: not yet", "applied 1 of the last 1 move")
	if !maps.Equal(before, w.Files("~/..")) {
		t.Error("a file was changed or left behind")
	}
}

func TestDoctorRunsNoProgramThatACloneBrought(t *testing.T) {
	w := healthy(t)
	w.Write("tools/ds-route", "#!/bin/sh\ntouch "+strconv.Quote(w.Path("ran")))
	w.Write(".claude/settings.json", localHook("Stop", "", "$CLAUDE_PROJECT_DIR/tools/ds-route hook"))
	problems := w.Problems()
	if _, err := os.Stat(w.Path("ran")); err == nil || len(problems) != 1 || !strings.Contains(problems[0].Text, "was not run") {
		t.Errorf("ran: %v; problems: %q", err == nil, problems)
	}
}
