package checkup

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"downshift/pkg/install/hookfile"
	"downshift/pkg/tools"
	"downshift/pkg/tools/needs"
)

// newExam returns an exam with a throwaway project, and an empty folder that is all of PATH.
func newExam(t *testing.T) (x *Exam, bin string) {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("the stand-ins for our binaries are shell scripts")
	}
	bin = t.TempDir()
	t.Setenv("PATH", bin)
	t.Setenv("HOME", t.TempDir())
	return &Exam{Dir: t.TempDir(), Scratch: t.TempDir(), Active: map[tools.Tool]bool{}}, bin
}

func write(t *testing.T, path, text string) string {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o700); err != nil {
		t.Fatal(err)
	}
	return path
}

func writeGuard(t *testing.T, dir, script string) string {
	t.Helper()
	return write(t, filepath.Join(dir, "ds-guard"), "#!/bin/sh\n"+script+"\n")
}

// checkFindings compares each finding, written as "STATUS: TEXT | FIX", with a pattern in which "..." is any text.
func checkFindings(t *testing.T, x *Exam, patterns ...string) {
	t.Helper()
	if len(x.Findings) != len(patterns) {
		t.Fatalf("got  %q\nwant %q", x.Findings, patterns)
	}
	for i, f := range x.Findings {
		got := fmt.Sprintf("%s: %s | %s", f.Status, f.Text, f.Fix)
		start, end, _ := strings.Cut(patterns[i], "...")
		if !strings.HasPrefix(got, start) || !strings.HasSuffix(got, end) {
			t.Errorf("got  %s\nwant %s", got, patterns[i])
		}
	}
}

func TestAFindingIsAddedOnceUnderATopic(t *testing.T) {
	var x Exam
	x.Warn("fix", "%d", 1)
	x.Warn("fix", "1")
	x.Topic = "Other"
	x.Warn("fix", "1")
	checkFindings(t, &x, "warning: 1 | fix", "warning: 1 | fix")
}

func TestLocate(t *testing.T) {
	x, bin := newExam(t)
	installed := writeGuard(t, bin, "")
	cloned := writeGuard(t, x.Dir, "")
	inHome := writeGuard(t, os.Getenv("HOME"), "")
	t.Chdir(x.Dir)
	for name, c := range map[string]struct {
		registered    Registered
		path, finding string
	}{
		"by name":                  {Registered{Program: "ds-guard"}, installed, ""},
		"under the home":           {Registered{Program: "~/ds-guard"}, inHome, ""},
		"by the client's variable": {Registered{Program: "$ACME_PROJECT_DIR/ds-guard"}, cloned, ""},
		"ours, named by a project": {Registered{Program: installed, InProject: true}, installed, ""},
		"a project's own":          {Registered{Program: "./ds-guard", InProject: true}, "", "warning: the project names...not run | fix"},
		"moved":                    {Registered{Program: "/gone/ds-guard", File: "f"}, "", "failure: f names /gone/ds-guard...found | fix"},
		"not installed":            {Registered{Program: "ds-route"}, "", "failure: ds-route is registered..." + Reinstall(tools.Route)},
	} {
		t.Run(name, func(t *testing.T) {
			x.Findings = nil
			c.registered.Fix = "fix"
			if path, ok := x.Locate(c.registered); path != c.path || ok != (c.path != "") {
				t.Errorf("got %q and %v, want %q", path, ok, c.path)
			}
			if c.finding == "" {
				checkFindings(t, x)
			} else {
				checkFindings(t, x, c.finding)
			}
		})
	}
}

func TestTry(t *testing.T) {
	const echoInput = `read -r line; echo "$line"`
	for name, c := range map[string]struct {
		script string
		trial  Trial
		err    string
	}{
		"an empty event":        {echoInput, Trial{}, ""},
		"the last answer":       {echoInput, Trial{Events: []string{"{}", `{"deny":1}`}, Want: "deny"}, ""},
		"an earlier answer":     {echoInput, Trial{Events: []string{`{"deny":1}`, "{}"}, Want: "deny"}, `ds-guard did nothing`},
		"no JSON":               {"echo deny", Trial{Want: "deny"}, `the answer was "deny"`},
		"an exit code":          {"echo {}; exit 3", Trial{}, "exit status 3"},
		"a hook's fault":        {"echo {}; echo bad flag >&2", Trial{}, "bad flag"},
		"a remark with a reply": {`echo '{"deny":1}'; echo note >&2`, Trial{Want: "deny"}, ""},
		"an answer on stderr":   {"echo deny >&2; exit 2", Trial{Want: "deny", OnStderr: true}, ""},
		"a crash on stderr":     {"echo panic >&2; exit 2", Trial{Want: "deny", OnStderr: true}, "panic"},
		"a file in the home":    {`exec <"$HOME/a/b"; ` + echoInput, Trial{Files: map[string]string{"a/b": `{"x":1}`}, Want: "x"}, ""},
		"the user's variables":  {`echo "{\"a\":\"<$USERS_OWN>\"}"`, Trial{Want: "<>"}, ""},
	} {
		t.Run(name, func(t *testing.T) {
			x, bin := newExam(t)
			t.Setenv("USERS_OWN", "private")
			err := x.Try(tools.Guard, c.trial, writeGuard(t, bin, c.script))
			if (err == nil) != (c.err == "") || err != nil && !strings.Contains(err.Error(), c.err) {
				t.Errorf("got %v, want %q", err, c.err)
			}
		})
	}
}

// acme is a made-up client with one file of hooks, in the home or in a project.
type acme struct{ present bool }

func (acme) Name() string    { return "acme" }
func (a acme) Present() bool { return a.present }

func (acme) Files(project string, programs tools.Programs) ([]hookfile.File, error) {
	if project == "" {
		project = os.Getenv("HOME")
	}
	entries := hookfile.Triggers{needs.BeforeChange: {{Event: "Before"}}}.Entries(programs, hookfile.LineFor("acme"))
	return []hookfile.File{{Path: filepath.Join(project, "acme.json"), Format: acmeFormat{}, Part: hookfile.Encode(entries)}}, nil
}

type acmeFormat struct{ hookfile.Grouped }

func (acmeFormat) Name() string { return "acme" }

func (acmeFormat) Warnings(_ string, text []byte) []string {
	if strings.Contains(string(text), "//") {
		return []string{"it has a comment."}
	}
	return nil
}

func acmeClient(present bool) Client {
	return Client{
		Title: "Acme",
		Setup: acme{present},
		Trial: func(tools.Tool, string) Trial { return Trial{Want: "hook --harness acme"} },
		More:  func(x *Exam, project string, _ tools.Programs) { x.Pass("more, in a project: %v", project != "") },
	}
}

const (
	acmeHooks = `{"hooks":{"Before":[{"hooks":[{"command":"ds-guard hook --harness acme"}]}]}}`
	echoArgs  = `echo "{\"args\":\"$*\"}"`
	answers   = "ok: ds-guard answers a sample event"
	moreUser  = "ok: more, in a project: false"
	moreLocal = "ok: more, in a project: true"
)

func TestCheckClient(t *testing.T) {
	outdated := strings.Replace(acmeHooks, "Before", "After", 1)
	for name, c := range map[string]struct {
		present       bool
		user, project string
		want          []string
	}{
		"not installed":    {},
		"not set up":       {present: true, user: "{}", want: []string{"warning: it is installed...Run: ds-setup --harness acme"}},
		"set up":           {present: true, user: acmeHooks, want: []string{answers, moreUser}},
		"in a project":     {present: true, project: acmeHooks, want: []string{answers, moreLocal}},
		"in both":          {user: acmeHooks, project: acmeHooks, want: []string{answers, moreUser, moreLocal}},
		"outdated":         {project: outdated, want: []string{"failure: our part of...acme --scope project", answers, moreLocal}},
		"a broken file":    {present: true, user: "{\n!", want: []string{"failure: ...acme.json"}},
		"a format's doubt": {user: acmeHooks + "// mine\n", want: []string{"warning: it has a comment | ", answers, moreUser}},
	} {
		t.Run(name, func(t *testing.T) {
			x, bin := newExam(t)
			writeGuard(t, bin, echoArgs)
			for dir, text := range map[string]string{os.Getenv("HOME"): c.user, x.Dir: c.project} {
				if text != "" {
					write(t, filepath.Join(dir, "acme.json"), text)
				}
			}
			x.CheckClient(acmeClient(c.present))
			checkFindings(t, x, c.want...)
			if want := strings.Contains(c.user+c.project, "ds-guard"); x.Active[tools.Guard] != want {
				t.Errorf("the active tools are %v", x.Active)
			}
		})
	}
}

func TestTheHomeIsNotAlsoCheckedAsAProject(t *testing.T) {
	x, bin := newExam(t)
	x.Dir = os.Getenv("HOME")
	writeGuard(t, bin, "echo {}")
	write(t, filepath.Join(x.Dir, "acme.json"), acmeHooks)
	x.CheckClient(acmeClient(true))
	checkFindings(t, x, "failure: ds-guard fails on a sample event..."+Reinstall(tools.Guard), moreUser)
}

func TestAProgramThatCameWithAProjectIsNotRun(t *testing.T) {
	x, bin := newExam(t)
	writeGuard(t, bin, echoArgs)
	cloned := writeGuard(t, x.Dir, ": > ran")
	write(t, filepath.Join(x.Dir, "acme.json"), strings.Replace(acmeHooks, "ds-guard", cloned, 1))
	x.CheckClient(acmeClient(true))
	checkFindings(t, x, "warning: the project names "+cloned, moreLocal)
	if _, err := os.Stat(filepath.Join(x.Scratch, "ran")); err == nil {
		t.Error("it was run")
	}
}

func TestMendNamesTheLineWhenItIsKnown(t *testing.T) {
	_, syntaxErr := hookfile.Open("f", []byte("{\n!"))
	for want, err := range map[string]error{"Fix line 2 of f": syntaxErr, "Replace or delete f": errors.New("too large")} {
		if got := Mend("f", err); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
