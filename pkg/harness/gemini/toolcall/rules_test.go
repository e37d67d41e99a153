package toolcall

import (
	"reflect"
	"testing"
)

const samplePolicy = `# mine
[[rule]] # first
toolName = [
  "a", # one
  'b',
]
denyMessage = """
[[rule]] is "text" here \
   too"""
"decision" = "deny"
priority = 1_0
toolAnnotations = { readOnlyHint = true }

[[safety_checker]]
toolName = "c"
[safety_checker.checker]
name = '''x'''

[[ rule ]]
commandRegex = "git\\s\u00e9"
interactive = false
priority = 7`

func TestGeminiPolicy(t *testing.T) {
	want := ruleSet{
		{tools: []string{"a", "b"}, decision: "deny", priority: 10, aboutMCP: true},
		{pattern: `\x00"command":"(?:git\sé)`, interactive: "false", priority: 7},
	}
	if got, ok := parsePolicy([]byte(samplePolicy)); !ok || !reflect.DeepEqual(got, want) {
		t.Errorf("%v: %+v", ok, got)
	}
	for _, broken := range []string{"[[rule]]\na = \"open", "[[rule]]\na = [1,", "[[rule]]\nword\na = 1", "[[rule]]\na ="} {
		if _, ok := parsePolicy([]byte(broken)); ok {
			t.Errorf("took %q", broken)
		}
	}
}

func FuzzGeminiFiles(f *testing.F) {
	f.Add(samplePolicy)
	f.Add("---\ntools:\n  - a\n---\n")
	f.Fuzz(func(t *testing.T, text string) {
		rules, ok := parsePolicy([]byte(text))
		if !ok && rules != nil {
			t.Error("rules from a file that was not understood")
		}
		if tools, listed := agentTools(text); !listed && tools != nil {
			t.Errorf("tools without a list: %q", tools)
		}
	})
}

func TestGeminiShellRules(t *testing.T) {
	shell := func(decision string, priority int, prefix string, modes ...string) rule {
		return rule{tools: []string{shellTool}, prefixes: []string{prefix}, decision: decision, priority: priority, modes: modes}
	}
	ours := shell("allow", 0, "ds-stash get", "default", "autoEdit")
	ours.interactive = "true"
	for name, c := range map[string]struct {
		rules                       ruleSet
		yolo, interactive, run, ask bool
	}{
		"no rule":                     {ask: true},
		"yolo":                        {yolo: true, run: true, ask: true},
		"ours":                        {rules: ruleSet{ours}, run: true, ask: true},
		"a question about ds-stash":   {rules: ruleSet{ours, shell("ask_user", 1, "ds-stash", "yolo")}, yolo: true, ask: true},
		"a denial of another program": {rules: ruleSet{ours, shell("deny", 1, "rm")}, run: true, ask: true},
		"a denial of this one":        {rules: ruleSet{ours, shell("deny", 1, "git push")}, run: true},
		"a shell in plan mode":        {rules: ruleSet{ours, shell("allow", 1, "git log")}, interactive: true},
		"a shell with -p":             {rules: ruleSet{ours, shell("allow", 1, "git log", "default")}, ask: true},
		"the same rule in a terminal": {
			rules: ruleSet{ours, shell("allow", 1, "git log", "default")}, interactive: true, run: true, ask: true,
		},
		"the user's own rule, everywhere": {rules: ruleSet{shell("allow", 1, "git log"), shell("allow", 1, "ds-stash")}, run: true},
	} {
		const line = "cd lib && git log"
		if run, ask := c.rules.canRun(line, "ds-stash get ds_0", c.yolo, c.interactive), !c.rules.mayDeny(line); run != c.run || ask != c.ask {
			t.Errorf("%s: can read back %v, can ask %v", name, run, ask)
		}
	}
}

func TestGeminiCommandLine(t *testing.T) {
	geminiHome(t, nil)
	client := process{pid: 1, args: []string{"-yp", "go", "--allowedTools=glob, run_shell_command(git)", "--prompt-interactive", "- a list"}}
	if !client.yolo() || !client.flag("prompt", "p") || (process{args: client.args[2:]}).flag("prompt", "p") {
		t.Error("flags are misread")
	}
	rules := readRules(nil, client)
	if rules.mayStop(commandUse("git log")) || !rules.mayStop(commandUse("gitk")) {
		t.Errorf("to allow one command is to deny the others: %+v", rules)
	}
}
