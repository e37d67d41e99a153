//go:build e2e

package gemini

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"downshift/scripts/e2e/world"
)

// getStored follows the advice at the end of a summary.
func getStored(r *request) string {
	advised := regexp.MustCompile(`(?m)^Or: (.*) --lines A-B`).FindStringSubmatch(r.last().Output)
	if advised == nil {
		return shell("echo nothing was stored")(r)
	}
	return shell(advised[1] + " --lines 300-301")(r)
}

// wantNoStandIns checks that no file is left of those from which the client reads a replaced result.
func (w *World) wantNoStandIns() {
	w.T.Helper()
	if left, _ := filepath.Glob(w.Path("~/.gemini/tmp/*/downshift/*")); left != nil {
		w.T.Errorf("files are left: %v", left)
	}
}

func TestGeminiCompactAndStash(t *testing.T) {
	w := newWorld(t, "")
	w.Write("~/bin/go", noisyGo)
	w.Write("~/bin/curl", "#!/bin/sh\ncat app.log\n") // The client marks curl's output as remote.
	w.Write("token", "3")
	w.Write("app.log", world.ServerLog("FATAL the disk is full"))
	w.register("--with stash")
	s := w.run(script{"": {
		shell("go test -v ./..."), shell("go test -v ./bad"), shell("CASES=2000 go test -v ./..."),
		shell("curl"), getStored, call("read_file", map[string]string{"file_path": "app.log"}),
	}}, "--yolo")
	r := s.results("", 6)
	s.wantRequests(7)
	world.Want(t, "a test run", r[0].Output,
		"<untrusted_context>\nOutput: ", "ok  \tshop", "lines omitted", "!TestCase7", "\n</untrusted_context>")
	world.Want(t, "a failure", r[1].Output, "bad_test.go:7: got 3", "\nExit Code: 1\n", "!TestCase7")
	world.Want(t, "a long run", r[2].Output, "ok  \tshop", "!TestCase7")
	world.Want(t, "a summary", r[3].Output,
		`<untrusted_context source="shell_remote">`, "the disk is full", "</untrusted_context>\nMore: ds-stash search", "!/items/300 ")
	world.Want(t, "a retrieval", r[4].Output, "/items/300 ")
	world.Want(t, "a file, whose reader may have no shell", r[5].Output, "/items/300 ")
	world.Want(t, "the first request", s.requests[0].body, "Big tool results are replaced")
	if runs := w.Records("compaction"); len(runs) != 3 || runs[2].Before != 40_000 {
		t.Errorf("savings must count from what the client would have shown: %+v", runs)
	}
	w.wantNoStandIns()
}

func TestGeminiRedact(t *testing.T) {
	w := newWorld(t, "")
	secret := world.NewSecret()
	w.Write("~/bin/go", noisyGo)
	w.Write("token", secret)
	w.Write("notes.txt", "TOKEN="+secret+"\n")
	w.Write("wide.json", `{"pad": "`+strings.Repeat("é ", 3000)+`", "token": "`+secret+`", "end": "intact"}`)
	w.Write("long.go", strings.Repeat("//\n", 2500)+"// "+secret+"\n// intact\n")
	w.Write("app.log", world.ServerLog("FATAL bad token "+secret))
	w.Sh("ln -s " + secret + " dangling")
	w.register("--with redact,stash")
	withPlaceholder := func(step func(string) step) step {
		return func(r *request) string {
			return step(regexp.MustCompile(`\[REDACTED-SECRET-\w+\]`).FindString(r.body))(r)
		}
	}
	read := func(path string) step { return call("read_file", map[string]string{"file_path": path}) }
	s := w.run(script{
		"": {
			shell("go test -v ./bad"), read("notes.txt"), shell("cat wide.json"), shell("cat long.go"), shell("cat app.log"),
			call("grep_search", map[string]string{"pattern": "TOKEN"}), read("dangling"), spawn("generalist", "Read the notes."),
			withPlaceholder(func(p string) step { return shell("echo " + p + " > notes.txt") }),
			withPlaceholder(func(p string) step {
				return call("write_file", map[string]string{"file_path": "notes.txt", "content": p})
			}),
		},
		"Read the notes": {read("notes.txt")},
	}, "--yolo")
	r := s.results("", 10)
	s.wantHidden(secret)
	s.wantRequests(13)
	const hidden = "[REDACTED-SECRET-"
	world.Want(t, "the chain", r[0].Output, "got "+hidden, "!TestCase7", "\nExit Code: 1\n", "stands for a real value")
	world.Want(t, "a file", r[1].Output, "TOKEN="+hidden)
	world.Want(t, "a long line", r[2].Output, hidden, "intact", "!truncated")
	world.Want(t, "many lines", r[3].Output, hidden, "intact", "!truncated")
	world.Want(t, "a summary", r[4].Output, "bad token "+hidden, "ds_")
	world.Want(t, "a search", r[5].Output, "TOKEN="+hidden)
	world.Want(t, "an error", r[6].Error, "File not found", hidden)
	world.Want(t, "a subagent's result", s.results("Read the notes", 1)[0].Output, "TOKEN="+hidden)
	world.Want(t, "a command with a placeholder", r[8].Error, "cannot be restored in this client")
	world.Want(t, "a write with a placeholder", r[9].Error, "cannot be restored in this client")
	world.Want(t, "the file", w.Read("notes.txt"), secret)
	for _, dir := range []string{"~/.gemini", "~/.downshift"} {
		for path, text := range w.Files(dir) {
			if strings.Contains(text, secret) {
				t.Errorf("%s has the secret", path)
			}
		}
	}
	w.wantNoStandIns()
}

// The model "auto" sends the prompt to a classifier first.
func TestGeminiRedactStopsAPrompt(t *testing.T) {
	w := newWorld(t, "")
	secret := world.NewSecret()
	w.Write("notes.txt", "TOKEN="+secret+"\n")
	w.register("--with redact")
	s := w.runWith(&modelAPI{}, "Explain @notes.txt", "-m", "auto")
	s.wantRequests(0)
	world.Want(t, "the message", s.stderr, "your prompt seems to hold a secret")
}

func TestGeminiRedactFailsSafe(t *testing.T) {
	w := newWorld(t, "")
	secret := world.NewSecret()
	w.Write("token", secret)
	w.register("--with redact")
	w.Write("~/.downshift/redact.key", "damaged")
	s := w.run(script{"": {shell("cat token; exit 3"), spawn("generalist", "Say hello.")}, "Say hello": nil}, "--yolo")
	s.wantHidden(secret)
	s.wantRequests(4)
	world.Want(t, "the result", s.results("", 2)[0].Output, "ds-redact withheld", "Exit Code: 3")
}

// Where the client would not read our file, a result stays as it is, or with a secret arrives as an error.
func TestGeminiWithoutReadFile(t *testing.T) {
	for name, file := range map[string][2]string{
		"rule": {"~/.gemini/policies/mine.toml", rule("read_file", "", "deny")},
		"agent": {
			"~/.gemini/agents/runner.md",
			"---\nname: runner\ndescription: Runs.\ntools:\n  - run_shell_command\n---\nYou run commands.\n",
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, "")
			secret := world.NewSecret()
			w.Write("~/bin/go", noisyGo)
			w.Write("token", secret)
			w.Write(file[0], file[1])
			w.register("--with redact")
			agent := map[string]string{"rule": "generalist", "agent": "runner"}[name]
			s := w.run(script{"": {spawn(agent, "Run them.")}, "Run them": {shell("go test -v ./..."), shell("cat token")}}, "--yolo")
			r := s.results("Run them", 2)
			s.wantHidden(secret)
			world.Want(t, "a test run", r[0].Output, "TestCase7")
			world.Want(t, "a secret", r[1].Error, "did not fail", "Output: [REDACTED-SECRET-")
			if runs := w.Records("compaction"); runs != nil {
				t.Errorf("a saving was claimed: %+v", runs)
			}
		})
	}
}

// A team's settings have a chain without ds-redact, and the client would keep its reply.
func TestGeminiInBothScopes(t *testing.T) {
	w := newWorld(t, "")
	secret := world.NewSecret()
	w.Write("~/bin/go", noisyGo)
	w.Write("token", secret)
	w.Write("app.log", world.ServerLog("FATAL bad token "+secret))
	w.register("--with redact")
	w.register("--scope project --with stash")
	s := w.run(script{"": {together(shell("go test -v ./bad"), shell("cat app.log"))}}, "--yolo")
	s.wantHidden(secret)
	world.Want(t, "a failure", s.results("", 2)[0].Output, "got [REDACTED-SECRET-", "!TestCase7")
	world.Want(t, "the state directory", fmt.Sprint(w.Files("~/.downshift")), "!"+secret)
	if runs := w.Records("compaction"); len(runs) != 1 {
		t.Errorf("one run was counted as %+v", runs)
	}
	w.wantNoStandIns()
}

func TestGeminiWithTheUsersHooks(t *testing.T) {
	for event, c := range map[string]struct{ matcher, line, want string }{
		"BeforeTool": {"read_file", "echo stay in the project >&2; exit 2", "ok  \tshop"},
		"AfterTool":  {"run_shell_command", `echo '{"hookSpecificOutput":{"additionalContext":"my note"}}'`, "my note"},
	} {
		t.Run(event, func(t *testing.T) {
			const hooks = `, "hooks": {%q: [{"matcher": %q, "hooks": [{"type": "command", "command": %q}]}]}`
			w := newWorld(t, fmt.Sprintf(hooks, event, c.matcher, c.line))
			w.Write("~/bin/go", noisyGo)
			w.register()
			s := w.run(script{"": {shell("go test -v ./...")}}, "--yolo")
			world.Want(t, "a test run", s.results("", 1)[0].Output, c.want)
			if runs := w.Records("compaction"); runs != nil {
				t.Errorf("a saving was claimed: %+v", runs)
			}
		})
	}
}
