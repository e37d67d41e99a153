package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"ds-cache": main})
}

func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{Dir: "testdata", Setup: func(env *testscript.Env) error {
		env.Setenv("HOME", env.WorkDir)
		return nil
	}, Cmds: map[string]func(*testscript.TestScript, bool, []string){"session": writeSession}})
}

// writeSession is "session DIR TTL MINUTE[:TOOL]...". It writes the transcript of a conversation of a million tokens,
// with a request at each minute. One that comes after the lifetime writes them all again.
func writeSession(ts *testscript.TestScript, _ bool, args []string) {
	lifetime, err := time.ParseDuration(args[1])
	ts.Check(err)
	var text strings.Builder
	var last time.Time
	for i, arg := range args[2:] {
		number, tool, _ := strings.Cut(arg, ":")
		minute, err := strconv.Atoi(number)
		ts.Check(err)
		at := time.Date(2026, 1, 1, 0, minute, 0, 0, time.UTC)
		usage := `"cache_read_input_tokens":1000000`
		if at.Sub(last) > lifetime {
			usage = fmt.Sprintf(`"cache_creation_input_tokens":1000000,"cache_creation":{"ephemeral_%s_input_tokens":1000000}`, args[1])
		}
		block := `{"type":"text","text":"Done."}`
		if tool != "" {
			block = fmt.Sprintf(`{"type":"tool_use","id":"t%d","name":%q,"input":{}}`, i, tool)
		}
		const line = `{"type":"assistant","timestamp":%q,"message":{"id":"m%d","model":"claude-opus-5-6","content":[%s],"usage":{%s}}}`
		fmt.Fprintf(&text, line+"\n", at.Format(time.RFC3339), i, block, usage)
		last = at
	}
	ts.Check(os.MkdirAll(ts.MkAbs(args[0]), 0o755))
	ts.Check(os.WriteFile(ts.MkAbs(filepath.Join(args[0], "s.jsonl")), []byte(text.String()), 0o644))
}
