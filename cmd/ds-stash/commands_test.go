package main

import (
	"bytes"
	"crypto/rand"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/urfave/cli/v2"

	"downshift/cmd/ds-stash/internal/command"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"ds-stash": main})
}

func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{Dir: "testdata", Setup: func(env *testscript.Env) error {
		env.Setenv("HOME", env.WorkDir)
		env.Setenv("PART", rand.Text()[:18]) // of a made-up token
		return nil
	}, Cmds: map[string]func(*testscript.TestScript, bool, []string){"handle": keepHandle, "transcript": fillTranscript}})
}

// fillTranscript puts 20,000 letters in place of each <BIG> in the files.
func fillTranscript(ts *testscript.TestScript, _ bool, args []string) {
	for _, name := range args {
		text := strings.ReplaceAll(ts.ReadFile(name), "<BIG>", strings.Repeat("x", 20_000))
		ts.Check(os.WriteFile(ts.MkAbs(name), []byte(text), 0o644))
	}
}

// keepHandle puts the first handle of the last output in a variable.
func keepHandle(ts *testscript.TestScript, _ bool, args []string) {
	ts.Setenv(args[0], regexp.MustCompile(`ds_[0-9a-z]+`).FindString(ts.ReadFile("stdout")))
}

// Agents run these without asking. Whoever adds a flag must see that it writes no file and runs nothing.
func TestAllowedCommandsOnlyRead(t *testing.T) {
	for _, c := range []*cli.Command{command.Search(), command.Get(), command.List()} {
		for _, flag := range c.Flags {
			if name := flag.Names()[0]; !slices.Contains([]string{"all", "page", "lines", "raw", "json"}, name) {
				t.Errorf("%s has the flag --%s", c.Name, name)
			}
		}
	}
}

func TestPutRefusesTooMuch(t *testing.T) {
	cmd := exec.Command("ds-stash", "put")
	cmd.Env, cmd.Stdin = []string{"HOME=" + t.TempDir()}, bytes.NewReader(make([]byte, 64<<20+1))
	if out, err := cmd.CombinedOutput(); err == nil || !strings.Contains(string(out), "over 64 MiB") {
		t.Errorf("%v: %s", err, out)
	}
}
