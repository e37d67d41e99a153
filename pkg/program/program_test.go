package program

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"
	"time"

	"downshift/pkg/shell"
	"downshift/pkg/tools"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// script writes a shell script named ds-route into a folder, and returns its path.
func script(t *testing.T, dir, text string) string {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("needs a POSIX shell")
	}
	path := filepath.Join(dir, "ds-route")
	must(t, os.WriteFile(path, []byte("#!/bin/sh\n"+text+"\n"), 0o700))
	return path
}

func TestFindWithNoCopyBesideThisProgram(t *testing.T) {
	onPath, elsewhere := script(t, t.TempDir(), ""), script(t, t.TempDir(), "")
	t.Chdir(filepath.Dir(elsewhere))
	for name, c := range map[string]struct{ path, registered, want string }{
		"on PATH":             {filepath.Dir(onPath), elsewhere, "ds-route"},
		"only registered":     {"", elsewhere, elsewhere},
		"registered but gone": {"", elsewhere + "-gone", ""},
		"a relative path":     {"", "./ds-route", ""},
		"a relative PATH":     {".", "", ""},
	} {
		t.Setenv("PATH", c.path)
		if got := Find(tools.Route, c.registered); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

// The test binary is a program beside itself, so a copy of it with a tool's name can ask for that tool.
func TestFindPrefersTheCopyBesideThisProgram(t *testing.T) {
	if want := os.Getenv("DOWNSHIFT_TEST_WANT"); want != "" {
		if got := Find(tools.Route, ""); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
		return
	}
	other := script(t, t.TempDir(), "")
	self, err := os.Executable()
	must(t, err)
	binary, err := os.ReadFile(self)
	must(t, err)
	dir, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	beside := filepath.Join(dir, "ds-route")
	must(t, os.WriteFile(beside, binary, 0o700))
	for path, want := range map[string]string{"": beside, filepath.Dir(other): beside, dir: "ds-route"} {
		cmd := exec.CommandContext(t.Context(), beside, "-test.run=^"+t.Name()+"$")
		cmd.Env = []string{"PATH=" + path, "DOWNSHIFT_TEST_WANT=" + want}
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Errorf("PATH=%s: %v\n%s", path, err, out)
		}
	}
}

func TestSelfIsShortOnlyWhereEveryShellFindsTheName(t *testing.T) {
	dir := filepath.Dir(script(t, t.TempDir(), ""))
	t.Chdir(dir)
	self, err := os.Executable()
	must(t, err)
	quoted := shell.Quote(self)
	for path, want := range map[string]string{dir: "ds-route", ".": quoted, "": quoted} {
		t.Setenv("PATH", path)
		if long, short := Self("ds-route"); long != quoted || short != want {
			t.Errorf("PATH=%s: got %s and %s", path, long, short)
		}
	}
}

func TestSameFile(t *testing.T) {
	file, twin := script(t, t.TempDir(), ""), script(t, t.TempDir(), "")
	must(t, os.Symlink(file, file+"-link"))
	for paths, want := range map[[2]string]bool{{file, file + "-link"}: true, {file, twin}: false, {"", ""}: false} {
		if SameFile(paths[0], paths[1]) != want {
			t.Errorf("%q: got %v", paths, !want)
		}
	}
}

func TestLinkPassesTheEventToTheProgramsHook(t *testing.T) {
	program := script(t, t.TempDir(), `read -r event; printf '%s|' "$@" "$event"`)
	got, err := Link(program, "--harness", "")([]byte("{}"), time.Minute)
	if string(got) != "hook|--harness||{}|" || err != nil {
		t.Errorf("got %q and %v", got, err)
	}
}

func TestALinkThatDoesNotAnswerFails(t *testing.T) {
	for program, limit := range map[string]time.Duration{
		filepath.Join(t.TempDir(), "gone"):        time.Minute,
		script(t, t.TempDir(), "echo {}; exit 1"): time.Minute,
		script(t, t.TempDir(), "exec sleep 20"):   50 * time.Millisecond,
	} {
		if got, err := Link(program)(nil, limit); err == nil {
			t.Errorf("%s: got %q and no error", program, got)
		}
	}
}
