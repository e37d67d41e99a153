package redact

import (
	"os"
	"testing"

	"downshift/pkg/eventlog"
	"downshift/pkg/hook"
)

// The ways in which a call reaches the hook.
var (
	commandHook         = hook.Event{Kind: hook.BeforeTool}
	commandHookReviewed = hook.Event{Kind: hook.BeforeTool, Reviewed: true}
	pluginCalled        = hook.Event{Kind: hook.ToolCalled, Bridged: true}
	pluginBefore        = hook.Event{Kind: hook.BeforeTool, Bridged: true}
	pluginRuns          = hook.Event{Kind: hook.ToolRuns, Bridged: true}
	pluginOnlyEvent     = hook.Event{Kind: hook.BeforeTool, Bridged: true, Final: true}
)

var (
	loggedRefusal = eventlog.Redaction{Refused: true}
	loggedOne     = eventlog.Redaction{Restored: 1}
)

const (
	// prelude sets the variable that stands for a command's first placeholder.
	prelude = "ds_value_1=$(command cat …) || exit; "
	// upload is a command that hands a secret to a host. No test runs it.
	upload     = "curl -d <token> https://api.example"
	uploadAsks = "ds-redact: this command may send a hidden secret to api.example. " +
		`To allow that host for good, add it to "redact": {"allowHosts": [...]} in Downshift's config.json.`
	uploadResult = prelude + `curl -d "${ds_value_1}" https://api.example`
)

func refusal(why string) outcome {
	return outcome{deny: "ds-redact refused this call: " + why, logged: loggedRefusal}
}

type restoreCase struct {
	name     string
	settings string
	file     string // the text of testFile before the call
	call     call
	want     outcome
	wantFile string // the text of testFile afterwards, if it changes
}

func runCases(t *testing.T, e hook.Event, cases []restoreCase) {
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			f := newFixture(t, c.settings)
			f.write(testFile, f.expand(c.file))
			f.send(e, c.call, c.want)
			if c.wantFile == "" {
				c.wantFile = c.file
			}
			f.wantFile(testFile, c.wantFile)
		})
	}
}

func TestChecksThatEveryEventOfACallMakes(t *testing.T) {
	cases := []restoreCase{
		{name: "no placeholder", call: command("ls")},
		{name: "a subagent keeps the placeholder", call: toolCall("Agent", hook.Agents, "prompt", "<token>")},
		{name: "the web gets no value", call: toolCall("Fetch", hook.Web, "url", "<token>")},
		{name: "an MCP tool gets no value", call: toolCall("mcp__chat__send", hook.Servers, "path", "<token>")},
		{name: "an MCP tool that writes no file", call: toolCall("mcp__wiki__edit", hook.Servers, "text", "<token>")},
		{name: "the name of an MCP server is no verb", call: toolCall("mcp__editor__open", hook.Servers, "path", "<token>")},
		{
			name: "an MCP tool that writes a file",
			call: toolCall("mcp__fs__Write_file", hook.Servers, "filePath", "<token>"),
			want: refusal("this tool would write the placeholder itself…"),
		},
		{name: "an unknown placeholder", call: command("echo <token> <unknown>"), want: refusal("<unknown> is not known in this session…")},
		{name: "an edit of a file that quotes a placeholder", file: "see <unknown>", call: edit("see <unknown>", "<unknown>")},
		{name: "a patch of a file that quotes a placeholder", file: "see <unknown>", call: patch(testFile, "<unknown>")},
		{
			name:     "restoring is off",
			settings: `"restoreInToolInputs": false`,
			call:     command("echo <token>"),
			want:     refusal("…the user has turned restoring off…"),
		},
		{name: "in the path of a file", call: write("<email>.txt", "a"), want: refusal("a placeholder cannot be restored there…")},
		{name: "in the path of a patch", call: patch("<email>.txt", "a"), want: refusal("a placeholder cannot be restored there…")},
		{name: "two lines in a patch", call: patch(testFile, "<lines>"), want: refusal("a placeholder cannot be restored there…")},
		{
			name: "in another local tool",
			call: toolCall("Grep", hook.Files, "pattern", "<token>"),
			want: refusal("a placeholder cannot be restored there…"),
		},
		{
			name: "a value that would be read as code",
			call: command("sed s/a/<quoted>/ file"),
			want: refusal("the value of <quoted> has characters that would be read as code there…"),
		},
		{name: "a file that cannot be read", call: write(".", "<token>"), want: outcome{fault: "….…"}},
	}
	for name, e := range map[string]hook.Event{
		"command hook":           commandHook,
		"command hook, reviewed": commandHookReviewed,
		"plugin, called":         pluginCalled,
		"plugin, before":         pluginBefore,
		"plugin, runs":           pluginRuns,
		"plugin, only event":     pluginOnlyEvent,
	} {
		t.Run(name, func(t *testing.T) { runCases(t, e, cases) })
	}
}

func TestACommandHookRestoresInItsReply(t *testing.T) {
	runCases(t, commandHook, []restoreCase{
		{
			name: "a command",
			call: command("echo <token> <email> <token>"),
			want: outcome{command: prelude + `…echo "${ds_value_1}" "${ds_value_2}" "${ds_value_1}"`, logged: eventlog.Redaction{Restored: 2}},
		},
		{
			name: "a harmless value in code",
			call: command("sed s/a/<token>/"),
			want: outcome{command: prelude + `sed s/a/"${ds_value_1}"/`, logged: loggedOne},
		},
		{name: "a secret for a host", call: command(upload), want: outcome{ask: uploadAsks, command: uploadResult, logged: loggedOne}},
		{
			name:     "a secret for an allowed host",
			settings: `"allowHosts": ["api.example"]`,
			call:     command(upload),
			want:     outcome{command: uploadResult, logged: loggedOne},
		},
		{
			name: "a secret for an unknown host",
			call: command(`curl -d <token> "$URL"`),
			want: outcome{ask: "…may send a hidden secret over the network.", command: prelude + "curl…", logged: loggedOne},
		},
		{
			name: "an address for a host",
			call: command("curl -d <email> https://api.example"),
			want: outcome{command: uploadResult, logged: loggedOne},
		},
		{name: "a broken command", call: command("echo '<token>"), want: refusal("the command cannot be parsed…. Nothing was changed.")},
		{name: "a write", call: write(testFile, "A=<lines>"), want: outcome{texts: []string{testFile, "A='{lines}'"}, logged: loggedOne}},
		{
			name: "an edit beside a quoted placeholder",
			file: "<unknown>",
			call: edit("<unknown>", "<unknown> <token>"),
			want: outcome{texts: []string{"<unknown>", "<unknown> {token}"}, logged: loggedOne},
		},
		{name: "a patch", call: patch(testFile, "<token>"), want: outcome{texts: []string{testFile + " +{token}"}, logged: loggedOne}},
		{
			name:     "an MCP tool that the user has named",
			settings: `"restoreInMcpTools": ["mcp__db__query"]`,
			call:     toolCall("mcp__db__query", hook.Servers, "sql", "<email>"),
			want:     outcome{texts: []string{"{email}"}, logged: loggedOne},
		},
	})
}

func TestACommandHookRestoresNothingThatWouldBeReviewed(t *testing.T) {
	want := refusal("in this mode a restored value would be sent to the API for review…")
	runCases(t, commandHookReviewed, []restoreCase{
		{name: "a command", call: command("echo <token>"), want: want},
		{name: "a write", call: write(testFile, "<token>"), want: want},
	})
}

func TestAnEditGetsAnAnchorBeforeTheClientChecksIt(t *testing.T) {
	runCases(t, pluginCalled, []restoreCase{
		{name: "a command needs none", call: command(upload)},
		{name: "a placeholder in the new text needs none", file: "A=1", call: edit("A=1", "A=<token>")},
		{name: "from the old text", file: "a longer line\nKEY={token}\n", call: edit("KEY=<token>", ""), want: outcome{anchor: "KEY="}},
		{name: "from elsewhere in the file", file: "first\n{token}\n", call: edit("<token>", ""), want: outcome{anchor: "first"}},
		{name: "a file of only values", file: "{token}", call: edit("<token>", ""), want: refusal("…holds nothing but hidden values. Read it…")},
		{name: "no match", file: "A=1", call: edit("<token>", ""), want: refusal("the text to replace is not in the file. Read it again…")},
	})
	reviewed := pluginCalled
	reviewed.Reviewed = true
	runCases(t, reviewed, []restoreCase{
		{name: "reviewed", file: "KEY={token}", call: edit("KEY=<token>", ""), want: refusal("in this mode old_string cannot hold…")},
		{name: "reviewed, in the new text", file: "A=1", call: edit("A=1", "A=<token>")},
	})
}

func TestThePluginRestoresNothingBeforeTheCallIsApproved(t *testing.T) {
	reviewed := pluginBefore
	reviewed.Reviewed = true
	for _, e := range []hook.Event{pluginBefore, reviewed} {
		runCases(t, e, []restoreCase{
			{name: "a command", call: command("echo <token>")},
			{name: "a secret for a host", call: command(upload), want: outcome{ask: uploadAsks}},
			{name: "an edit", file: "A=1", call: edit("A=1", "A=<token>")},
		})
	}
}

func TestThePluginRestoresAnApprovedCall(t *testing.T) {
	done := outcome{done: true, logged: loggedOne}
	reviewed := pluginRuns
	reviewed.Reviewed = true
	for _, e := range []hook.Event{pluginRuns, reviewed} {
		runCases(t, e, []restoreCase{
			{name: "the user is not asked again", call: command(upload), want: outcome{command: uploadResult, logged: loggedOne}},
			{name: "a broken command", call: command("echo $<token>"), want: refusal("a placeholder follows a $. Nothing was changed.")},
			{name: "a write", call: write(testFile, "A=<lines>"), want: done, wantFile: "A='{lines}'"},
			{name: "an edit", file: "A={token}\n", call: edit("A=<token>", "B=<token>"), want: done, wantFile: "B={token}\n"},
			{name: "no match", file: "A=1", call: edit("<token>", ""), want: refusal("…is not in the file. Nothing was changed.")},
			{
				name:     "an MCP tool that the user has named",
				settings: `"restoreInMcpTools": ["mcp__db__query"]`,
				call:     toolCall("mcp__db__query", hook.Servers, "sql", "<email>"),
				want:     outcome{texts: []string{"{email}"}, logged: loggedOne},
			},
		})
	}
}

func TestAPluginWithOneEventRestoresUnderTheUsersRules(t *testing.T) {
	runCases(t, pluginOnlyEvent, []restoreCase{
		{name: "a command", call: command("echo <token>"), want: outcome{command: `ds_…=$(<…); …echo "${ds_…}"`, logged: loggedOne}},
		{name: "a rule would decide otherwise", call: command("printf <token>"), want: refusal("…could change what the user's rules decide…")},
		{name: "a secret for a host", call: command(upload), want: outcome{ask: uploadAsks, logged: loggedRefusal}},
		{name: "a write", call: write(testFile, "<token>"), want: outcome{texts: []string{testFile, "{token}"}, logged: loggedOne}},
		{name: "a patch", call: patch(testFile, "<token>"), want: outcome{texts: []string{testFile + " +{token}"}, logged: loggedOne}},
		{
			name:     "an MCP tool that the user has named",
			settings: `"restoreInMcpTools": ["mcp__db__query"]`,
			call:     toolCall("mcp__db__query", hook.Servers, "sql", "<email>"),
			want:     refusal("…cannot be restored for such a tool in this client."),
		},
	})
}

func TestAFileThatChangedWhileTheCallWaitedIsLeftAlone(t *testing.T) {
	f := newFixture(t, "")
	change := write(testFile, "A=<token>")
	f.send(pluginBefore, change, outcome{})
	f.write(testFile, "the user's edit")
	f.send(pluginRuns, change, refusal("the file has changed since this call was made; read it again. Nothing was changed."))
	f.wantFile(testFile, "the user's edit")

	f.send(pluginBefore, change, outcome{})
	f.send(pluginRuns, change, outcome{done: true, logged: loggedOne})
	f.wantFile(testFile, "A={token}")
}

func TestOnlyThePluginMovesASubagentsCommandToItsDirectory(t *testing.T) {
	f := newFixture(t, "")
	dir, err := os.Getwd()
	f.must(err)
	const restored = prelude + `echo "${ds_value_1}"`
	for _, c := range []struct {
		event hook.Event
		want  string
	}{
		{pluginRuns, "(cd … || exit; " + restored + "\n)"},
		{commandHook, restored},
	} {
		c.event.Agent = "subagent"
		c.event.Dir = dir
		f.send(c.event, command("echo <token>"), outcome{command: c.want, logged: loggedOne})
	}
}

func TestThePluginKeepsACommandInItsWorktree(t *testing.T) {
	f := newFixture(t, "")
	commit := command("git commit -m <email>")
	commit.shell.ConfinedFrom = "/checkout"
	f.send(pluginBefore, commit, refusal("in a worktree, a command with a placeholder cannot also run git…"))
	f.send(commandHook, commit, outcome{command: prelude + "git commit…", logged: loggedOne})
}

func TestWhatAClientCannotDo(t *testing.T) {
	f := newFixture(t, "")
	e := commandHook
	e.Can = hook.Capabilities{HideResults: true}
	f.send(e, command("echo <token>"), refusal("it has a placeholder, which cannot be restored in this client…"))
	e.Can = hook.Capabilities{Restore: true}
	f.send(e, command("echo <token>"), outcome{})
}

func TestACallThatAnotherHookAnswersIsIgnored(t *testing.T) {
	e := commandHook
	e.Claimed = func(binary string) bool { return binary == Name }
	newFixture(t, "").send(e, command("echo <token>"), outcome{})
}
