package main

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
)

// The commands in these tests are only text for the hook. None is run.
func TestMain(m *testing.M) {
	// This stand-in comes first on the scripts' PATH, so a real client is never started.
	testscript.Main(m, map[string]func(){"ds-guard": main, "claude": standIn})
}

// standIn is a judge. It notes how it was called in ~/asked, and prints ~/answer or does what that says.
func standIn() {
	home := os.Getenv("HOME")
	input, _ := io.ReadAll(os.Stdin)
	log, _ := os.OpenFile(filepath.Join(home, "asked"), os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	fmt.Fprintf(log, "CALL %.200q attachments off: %s\n%s", os.Args[1:], os.Getenv("CLAUDE_CODE_DISABLE_ATTACHMENTS"), input)
	switch answer := os.Getenv("ANSWER"); answer {
	case "hang":
		time.Sleep(time.Minute)
	case "crash":
		fmt.Println("SAFE")
		os.Exit(1)
	case "recurse":
		hook := exec.Command("sh", "-c", `ds-guard <"$HOME/event" >"$HOME/inner"; echo SAFE`)
		hook.Stdout = os.Stdout
		_ = hook.Run()
	default:
		fmt.Println(answer)
	}
}

func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{Dir: "testdata", Setup: func(env *testscript.Env) error {
		env.Setenv("HOME", env.WorkDir)
		env.Setenv("HEAD", "a1"+rand.Text()[:12])
		env.Setenv("TAIL", rand.Text())
		env.Setenv("KEY", "gh"+"p_a1"+rand.Text()+"b2c3d4e5")
		return nil
	}, Cmds: map[string]func(*testscript.TestScript, bool, []string){
		"bash": func(ts *testscript.TestScript, _ bool, args []string) { send(ts, "Bash", `"command":%q`, args[0]) },
		"write": func(ts *testscript.TestScript, _ bool, args []string) {
			send(ts, "Write", `"file_path":%q,"content":%q`, args[0], args[1])
		},
		"edit": func(ts *testscript.TestScript, _ bool, args []string) {
			send(ts, "Edit", `"file_path":%q,"old_string":%q,"new_string":%q`, args[0], args[1], args[2])
		},
		"ended": ended,
		"config": func(ts *testscript.TestScript, _ bool, args []string) {
			dir := filepath.Join(ts.Getenv("HOME"), ".downshift")
			ts.Check(os.MkdirAll(dir, 0o700))
			ts.Check(os.WriteFile(filepath.Join(dir, "config.json"), []byte(`{"guard": {`+args[0]+`}}`), 0o600))
		},
	}})
}

// send runs the hook on a call. In its values, \n is a newline.
func send(ts *testscript.TestScript, tool, fields string, values ...string) {
	var args []any
	for _, value := range values {
		args = append(args, strings.ReplaceAll(value, `\n`, "\n"))
	}
	ts.Setenv("CALL", rand.Text())
	event := fmt.Sprintf(`{"hook_event_name":"PreToolUse","session_id":%q,"agent_id":%q,"tool_use_id":%q,"transcript_path":%q,`+
		`"tool_name":%q,"cwd":%q,"tool_input":{%s}}`,
		cmp.Or(ts.Getenv("SESSION"), "s"), ts.Getenv("AGENT"), ts.Getenv("CALL"), filepath.Join(ts.Getenv("HOME"), "transcript.jsonl"),
		tool, ts.MkAbs("."), fmt.Sprintf(fields, args...))
	ts.Check(os.WriteFile(filepath.Join(ts.Getenv("HOME"), "event"), []byte(event), 0o600))
	ts.Check(ts.Exec("sh", "-c", `exec ds-guard hook <"$HOME/event"`))
}

// endings are the members that Claude Code 2.1.358 adds to the line of a result, by what became of a question.
var endings = map[string]string{
	"yes":      `"permissionDecision":{"decision":"accept","source":"user_temporary"}`,
	"allowed":  `"permissionDecision":{"decision":"accept","source":"config"}`,
	"no":       `"toolDenialKind":"user-rejected"`,
	"headless": `"permissionDecision":{"decision":"reject","source":"config"}`,
}

// ended makes the transcript hold the result of the latest call.
func ended(ts *testscript.TestScript, _ bool, args []string) {
	path := filepath.Join(ts.Getenv("HOME"), "transcript.jsonl")
	if agent := ts.Getenv("AGENT"); agent != "" {
		path = filepath.Join(ts.Getenv("HOME"), "transcript", "subagents", "agent-"+agent+".jsonl")
	}
	ending := endings[args[0]]
	earlier, _ := os.ReadFile(path)
	text := fmt.Appendf(earlier, `{"message":{"content":[{"tool_use_id":%q,"is_error":%t}]},"timestamp":%q,%s}`+"\n",
		ts.Getenv("CALL"), !strings.Contains(ending, "accept"), time.Now().Format(time.RFC3339Nano), ending)
	ts.Check(os.MkdirAll(filepath.Dir(path), 0o700))
	ts.Check(os.WriteFile(path, text, 0o600))
}
