package doctor

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"downshift/pkg/install/checkup"
	"downshift/pkg/tools"
)

// newExam returns an exam in a throwaway home, and the state directory, which does not exist yet.
func newExam(t *testing.T) (x exam, state string) {
	t.Helper()
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "DOWNSHIFT_") {
			t.Setenv(name, "")
		}
	}
	home := t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("USERPROFILE", home)
	x = exam{&checkup.Exam{Dir: t.TempDir(), Scratch: t.TempDir(), Active: map[tools.Tool]bool{}}}
	return x, filepath.Join(home, ".downshift")
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func write(t *testing.T, path, text string, mode os.FileMode) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(path), 0o700))
	must(t, os.WriteFile(path, []byte(text), mode))
	must(t, os.Chmod(path, mode))
}

// finding is a Finding to be, with a part of its text and a part of its fix.
type finding struct {
	status    checkup.Status
	text, fix string
}

func pass(text string) finding      { return finding{checkup.OK, text, ""} }
func warn(text, fix string) finding { return finding{checkup.Warning, text, fix} }
func fail(text, fix string) finding { return finding{checkup.Failure, text, fix} }

func checkFindings(t *testing.T, x exam, want ...finding) {
	t.Helper()
	same := len(x.Findings) == len(want)
	for i := 0; same && i < len(want); i++ {
		got := x.Findings[i]
		same = got.Status == want[i].status && strings.Contains(got.Text, want[i].text) && strings.Contains(got.Fix, want[i].fix)
	}
	if !same {
		t.Errorf("got  %q\nwant %q", x.Findings, want)
	}
}

func needPOSIX(t *testing.T) {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("needs the shell and the file modes of POSIX")
	}
}

func TestPrintGroupsByTopicAndCounts(t *testing.T) {
	var out strings.Builder
	Report{Findings: []checkup.Finding{
		{Topic: "State", Status: checkup.OK, Text: "fine"},
		{Topic: "State", Status: checkup.Warning, Text: "open", Fix: "Close it"},
		{Topic: "Codex", Status: checkup.Warning, Text: "odd"},
		{Topic: "Codex", Status: checkup.Failure, Text: "broken", Fix: "Mend it"},
	}}.Print(&out)
	const want = `State
  ok    fine
  warn  open
        Fix: Close it
Codex
  warn  odd
  FAIL  broken
        Fix: Mend it

1 failure, 2 warnings.
`
	if out.String() != want {
		t.Errorf("got:\n%s\nwant:\n%s", &out, want)
	}
}

func TestPrintPassesNoEscapeCodeToTheTerminal(t *testing.T) {
	var out strings.Builder
	Report{Findings: []checkup.Finding{{Status: checkup.Failure, Text: "a\x1b[2J", Fix: "b\x1b[2J"}}}.Print(&out)
	if strings.Contains(out.String(), "\x1b") {
		t.Errorf("got %q", &out)
	}
}

func TestEachBinaryMustGiveItsVersion(t *testing.T) {
	needPOSIX(t)
	x, _ := newExam(t)
	bin := t.TempDir()
	t.Setenv("PATH", bin)
	for name, script := range map[string]string{"ds-route": "echo ds-route version 1.2", "ds-guard": "echo hello", "ds-stats": "exit 3"} {
		write(t, filepath.Join(bin, name), fmt.Sprintf("#!/bin/sh\n%s\n", script), 0o700)
	}
	x.binaries()
	checkFindings(t, x,
		pass("ds-doctor "),
		pass("ds-route 1.2, at "+bin),
		fail("it is some other program", "Install ds-guard again"),
		fail("exit status 3", "Install ds-stats again"))
}
