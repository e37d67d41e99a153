package main

import (
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"downshift/pkg/eventlog"
)

var update = flag.Bool("update", false, "rewrite the expected output in the scripts")

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"ds-stats": main})
}

func TestScripts(t *testing.T) {
	samples, err := filepath.Abs("testdata/v1")
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{Dir: "testdata", UpdateScripts: *update, Setup: func(env *testscript.Env) error {
		env.Setenv("HOME", env.WorkDir)
		env.Setenv("USERPROFILE", env.WorkDir)
		env.Setenv("V1", samples)
		env.Setenv("BIN", filepath.SplitList(env.Getenv("PATH"))[0]) // the folder that has ds-stats, and no other tool
		return nil
	}, Cmds: map[string]func(*testscript.TestScript, bool, []string){"log": writeLog}})
}

// writeLog makes a file the event log, with the present time for NOW, and the hash of "my-session" for MINE.
func writeLog(ts *testscript.TestScript, _ bool, args []string) {
	now, dir := time.Now().UTC(), ts.MkAbs(".downshift")
	text := strings.ReplaceAll(ts.ReadFile(args[0]), "NOW", now.Format(time.RFC3339))
	text = strings.ReplaceAll(text, "MINE", eventlog.Hash("my-session"))
	ts.Check(os.MkdirAll(dir, 0o700))
	ts.Check(os.WriteFile(filepath.Join(dir, "events-"+now.Format("2006-01")+".jsonl"), []byte(text), 0o600))
}

func TestNoNetworkCodeIsLinked(t *testing.T) {
	out, err := exec.Command("go", "list", "-deps", ".").Output()
	if packages := strings.Fields(string(out)); err != nil || slices.Contains(packages, "net") || slices.Contains(packages, "net/http") {
		t.Errorf("%v: %s", err, out)
	}
}
