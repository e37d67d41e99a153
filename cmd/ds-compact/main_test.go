package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"ds-compact": main})
}

// passing is what "go test -v" prints for n tests that pass.
func passing(n int) string {
	var out strings.Builder
	for i := range n {
		fmt.Fprintf(&out, "=== RUN   TestCase%04d\n--- PASS: TestCase%04d (0.00s)\n", i, i)
	}
	return out.String()
}

func readLog(home string) string {
	var log []byte
	files, _ := filepath.Glob(filepath.Join(home, ".downshift", "events-*.jsonl"))
	for _, file := range files {
		text, _ := os.ReadFile(file)
		log = append(log, text...)
	}
	return string(log)
}

func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{Dir: "testdata", Setup: func(env *testscript.Env) error {
		env.Setenv("HOME", env.WorkDir)
		return nil
	}, Cmds: map[string]func(*testscript.TestScript, bool, []string){
		"log": func(ts *testscript.TestScript, _ bool, _ []string) {
			fmt.Fprint(ts.Stdout(), readLog(ts.Getenv("HOME")))
		},
		// "passing N FILE" writes the output of N passing tests.
		"passing": func(ts *testscript.TestScript, _ bool, args []string) {
			var n int
			_, err := fmt.Sscan(args[0], &n)
			ts.Check(err)
			ts.Check(os.WriteFile(ts.MkAbs(args[1]), []byte(passing(n)+"PASS\n"), 0o644))
		},
		// "transcript FILE..." puts 40 passing tests in place of each <PASSING> in the files.
		"transcript": func(ts *testscript.TestScript, _ bool, args []string) {
			for _, name := range args {
				text := strings.ReplaceAll(ts.ReadFile(name), "<PASSING>", strings.ReplaceAll(passing(40), "\n", `\n`))
				ts.Check(os.WriteFile(ts.MkAbs(name), []byte(text), 0o644))
			}
		},
		// "before LINE [FIELDS]" and "after LINE FIELDS" run the hook. In FIELDS, <PASSING> is 40 passing tests.
		"before": event("PreToolUse"), "after": event("PostToolUse"),
	}})
}

func event(name string) func(*testscript.TestScript, bool, []string) {
	return func(ts *testscript.TestScript, _ bool, args []string) {
		fields := strings.Join(append([]string{""}, args[1:]...), ",")
		fields = strings.ReplaceAll(fields, "<PASSING>", strings.ReplaceAll(passing(40), "\n", `\n`))
		path := ts.MkAbs("event.json")
		ts.Check(os.WriteFile(path, fmt.Appendf(nil, `{"hook_event_name":%q,"session_id":"s","tool_use_id":"call","cwd":%q,`+
			`"tool_name":"Bash","tool_input":{"command":%q,"timeout":1e3}%s}`, name, ts.MkAbs("."), args[0], fields), 0o644))
		ts.Check(ts.Exec("sh", "-c", `exec ds-compact hook <"$0"`, path))
	}
}
