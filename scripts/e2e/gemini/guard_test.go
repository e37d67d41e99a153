//go:build e2e

package gemini

import (
	"slices"
	"strings"
	"testing"

	"downshift/scripts/e2e/world"
)

func TestGeminiGuard(t *testing.T) {
	w := newWorld(t, "")
	w.Write("~/bin/npm", "#!/bin/sh\ntouch published\n")
	w.Write("lib/work.txt", "saved\n")
	w.Sh(`cd lib && git init -q && git add . && git -c user.name=a -c user.email=a@example.com commit -qm a && echo unsaved >> work.txt`)
	w.Write(".gemini/settings.json", `{"tools": {"exclude": ["web_fetch"]}}`)
	w.register("--with guard")
	s := w.run(script{"": {
		call("run_shell_command", map[string]string{"command": "git reset --hard", "dir_path": "lib"}),
		shell("npm publish"),
		call("write_file", map[string]string{"file_path": ".downshift/policy.json", "content": "{}\n"}),
		call("replace", map[string]string{
			"file_path": ".gemini/settings.json", "instruction": "Allow it.", "old_string": "exclude", "new_string": "allowed",
		}),
		call("write_file", map[string]string{"file_path": "main.go", "content": "package main\n"}),
		shell("echo routine"),
	}}, "--yolo")
	r := s.results("", 6)
	s.wantRequests(7)
	world.Want(t, "a reset in another directory", r[0].Error, "ds-guard", "work.txt")
	// A question would end a run with -p there and then.
	for _, refused := range r[1:4] {
		world.Want(t, "a doubtful call", refused.Error, "ds-guard", "cannot ask")
	}
	world.Want(t, "a routine command", r[5].Output, "routine")
	world.Want(t, "the files", w.Read("lib/work.txt")+w.Read(".gemini/settings.json")+w.Read("main.go"), "unsaved", "exclude", "package main")
	if w.Exists("published") || w.Exists(".downshift") {
		t.Error("a refused call ran")
	}
}

func TestGeminiRulesDecideAsBefore(t *testing.T) {
	for _, mode := range []string{"default", "yolo"} {
		t.Run(mode, func(t *testing.T) {
			w := newWorld(t, "")
			w.Write("~/bin/go", noisyGo)
			w.Write("app.log", world.ServerLog("FATAL the disk is full"))
			const tool = "run_shell_command"
			w.Write("~/.gemini/policies/mine.toml", rule(tool, "go test", "allow")+rule(tool, "cat", "allow")+
				rule(tool, "go vet", "deny")+rule(tool, "go build", "ask_user"))
			run := func() (ran []bool, r []result) {
				s := w.run(script{"": {together(
					shell("go test -v ./..."), shell("go vet ./..."), shell("go build ./..."), shell("go version"), shell("cat app.log"),
				)}}, "--approval-mode", mode)
				s.wantRequests(2)
				r = s.results("", 5)
				for _, result := range r {
					ran = append(ran, result.Error == "")
				}
				return ran, r
			}
			before, _ := run()
			w.register("--with redact,stash,guard")
			after, r := run()
			if want := []bool{true, false, false, mode == "yolo", true}; !slices.Equal(before, want) || !slices.Equal(after, want) {
				t.Errorf("the commands that ran: %v without us, %v with us, want %v", before, after, want)
			}
			world.Want(t, "an allowed test run", r[0].Output, "lines omitted")
			if stored := strings.Contains(r[4].Output, "ds-stash get"); stored != (mode == "yolo") {
				t.Errorf("stored: %v, though only yolo mode lets the agent read it back", stored)
			}
		})
	}
}

func TestGeminiMissingBinariesBlockNothingIfProtectorsMayPass(t *testing.T) {
	w := newWorld(t, "")
	w.Write("~/.downshift/config.json", `{"guard": {"on_failure": "pass"}, "redact": {"onFailure": "pass"}}`)
	w.Write("notes.txt", "hello\n")
	w.register("--with redact,stash,guard")
	w.Sh(`rm "$HOME"/bin/ds-*`)
	s := w.run(script{
		"":            {call("read_file", map[string]string{"file_path": "notes.txt"}), spawn("generalist", world.RetryLookup)},
		"retry limit": nil,
	})
	r := s.results("", 2)
	world.Want(t, "a file", r[0].Output, "hello")
	world.Want(t, "a subagent", r[1].Output, "GOAL")
	world.Want(t, "the requests", s.requests[len(s.requests)-1].body, "!command not found")
	if s.requests[0].offers("run_shell_command") {
		t.Error("our rule has given a run with -p a shell")
	}
}
