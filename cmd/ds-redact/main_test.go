package main

import (
	"crypto/rand"
	"encoding/pem"
	"fmt"
	"io"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"ds-redact": main, "link": link})
}

// link stands in for a later binary of a chain. It keeps the event that it got, and replies with the file "reply".
func link() {
	event, _ := io.ReadAll(os.Stdin)
	reply, err := os.ReadFile("reply")
	if os.WriteFile("linked", event, 0o600) != nil || err != nil {
		os.Exit(2)
	}
	fmt.Print(string(reply))
}

func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{Dir: "testdata", Setup: func(env *testscript.Env) error {
		env.Setenv("HOME", env.WorkDir)
		env.Setenv("XDG_RUNTIME_DIR", env.WorkDir)
		env.Setenv("KEY", fakeToken())
		return nil
	}, Cmds: map[string]func(*testscript.TestScript, bool, []string){
		"expand": expand, "send": send, "tokens": tokens, "privatekey": privateKey,
	}})
}

func fakeToken() string { return "gh" + "p_a1" + rand.Text() + "b2c3d4e5" }

// tokens is "tokens NAME...": it puts a new fake secret in each variable.
func tokens(ts *testscript.TestScript, _ bool, args []string) {
	for _, name := range args {
		ts.Setenv(name, fakeToken())
	}
}

// privateKey is "privatekey NAME": it puts a fake key of many lines in a variable, escaped for a JSON string.
func privateKey(ts *testscript.TestScript, _ bool, args []string) {
	body := make([]byte, 600)
	_, _ = rand.Read(body) // it never fails
	key := pem.EncodeToMemory(&pem.Block{Type: "PRIVATE" + " KEY", Bytes: body})
	ts.Setenv(args[0], strings.ReplaceAll(string(key), "\n", `\n`))
}

// expand is "expand FILE...": it fills in the variables in each file.
func expand(ts *testscript.TestScript, _ bool, args []string) {
	for _, name := range args {
		ts.Check(os.WriteFile(ts.MkAbs(name), []byte(os.Expand(ts.ReadFile(name), ts.Getenv)), 0o600))
	}
}

// send is "send EVENT TOOL FIELDS [FLAG...]". It runs the hook, and sets $P to the first placeholder that it ever gives.
func send(ts *testscript.TestScript, _ bool, args []string) {
	fields := os.Expand(args[2], ts.Getenv)
	event := fmt.Sprintf(`{"hook_event_name":%q,"session_id":"s","tool_name":%q,"cwd":%q,%s}`, args[0], args[1], ts.MkAbs("."), fields)
	ts.Check(os.WriteFile(ts.MkAbs("event"), []byte(event), 0o600))
	ts.Check(ts.Exec("sh", append([]string{"-c", `exec ds-redact hook "$@" <event`, "sh"}, args[3:]...)...))
	if ts.Getenv("P") == "" {
		ts.Setenv("P", regexp.MustCompile(`\[REDACTED-SECRET-\w+\]`).FindString(ts.ReadFile("stdout")))
	}
}
