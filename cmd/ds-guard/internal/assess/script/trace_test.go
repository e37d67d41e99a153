package script

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
)

// A trace is a visitor that keeps what it is told. The lines of these tests are only text, except in bash_test.go.
type trace struct {
	commands  []*Command
	wrappers  []string
	redirects []string
}

func (tr *trace) Command(c *Command) { tr.commands = append(tr.commands, c) }

func (tr *trace) Wrapper(c *Command) { tr.wrappers = append(tr.wrappers, c.Name) }

func (tr *trace) Redirect(c *Command, file Word, appends bool) {
	operator := " > "
	if appends {
		operator = " >> "
	}
	tr.redirects = append(tr.redirects, c.String()+operator+c.Path(file))
}

// named returns the commands of one program.
func (tr *trace) named(name string) []*Command {
	return slices.DeleteFunc(slices.Clone(tr.commands), func(c *Command) bool { return c.Name != name })
}

// follow walks a line that starts in /app, with /home/dev as the home directory.
func follow(t *testing.T, line string) *trace {
	t.Helper()
	return followIn(t, line, "/app")
}

func followIn(t *testing.T, line, dir string) *trace {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("the cases are written with the paths of Unix")
	}
	var tr trace
	if err := Walk(line, dir, "/home/dev", &tr); err != nil {
		t.Errorf("%q: %v", line, err)
	}
	return &tr
}

// A lineCase is a line, and what a test expects to see of its commands.
type lineCase struct{ line, want string }

// checkProbes shows each call of the made-up program "probe", and compares the results, joined by "; ".
func checkProbes(t *testing.T, show func(*Command) string, cases []lineCase) {
	t.Helper()
	for _, c := range cases {
		if got := showAll(follow(t, c.line).named("probe"), show); got != c.want {
			t.Errorf("%q\n got: %s\nwant: %s", c.line, got, c.want)
		}
	}
}

func showAll(commands []*Command, show func(*Command) string) string {
	var shown []string
	for _, c := range commands {
		shown = append(shown, show(c))
	}
	return strings.Join(shown, "; ")
}

// arguments shows a command's arguments with "|" between them, and an unknown one in angle brackets.
func arguments(c *Command) string {
	var shown []string
	for _, arg := range c.Args {
		if arg.Unknown {
			shown = append(shown, "<"+arg.Text+">")
		} else {
			shown = append(shown, arg.Text)
		}
	}
	return strings.Join(shown, "|")
}

// tempDir returns a new directory, with its links resolved, that holds the given directories.
func tempDir(t *testing.T, dirs ...string) string {
	t.Helper()
	root, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	for _, dir := range dirs {
		if err := os.MkdirAll(filepath.Join(root, dir), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	return root
}
