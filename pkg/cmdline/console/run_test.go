package console

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/urfave/cli/v2"
)

// redirect replaces one of the standard files with a file that holds text. The function that it returns reads that file.
func redirect(t *testing.T, standard **os.File, text string) (read func() string) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	f, err := os.OpenFile(path, os.O_RDWR, 0)
	if err != nil {
		t.Fatal(err)
	}
	old := *standard
	*standard = f
	t.Cleanup(func() {
		*standard = old
		f.Close()
	})
	return func() string {
		data, _ := os.ReadFile(path)
		return string(data)
	}
}

type outcome struct {
	code           int
	stdout, stderr string
}

// run runs an app whose command "show" has the action.
func run(t *testing.T, action cli.ActionFunc, args ...string) outcome {
	t.Helper()
	stdout, stderr := redirect(t, &os.Stdout, ""), redirect(t, &os.Stderr, "")
	flags := []cli.Flag{
		&cli.StringFlag{Name: "model", Aliases: []string{"m"}},
		&cli.StringFlag{Name: "format"},
		&cli.BoolFlag{Name: "json"},
	}
	app := &cli.App{Name: "ds-test", Commands: []*cli.Command{
		{Name: "show", Usage: `show a user's \ text`, Flags: flags, Action: action},
		{Name: "secret", Hidden: true},
	}}
	code := Run(app, append([]string{"/bin/ds-test"}, args...), Choices{Flag: "format", Values: []string{"text", "html"}})
	return outcome{code, stdout(), stderr()}
}

func TestFlagsWorkAnywhere(t *testing.T) {
	echo := func(c *cli.Context) error {
		_, err := fmt.Printf("%q %v %q", c.String("model"), c.Bool("json"), c.Args().Slice())
		return err
	}
	for _, c := range []struct {
		args []string
		want string
	}{
		{[]string{"show", "--model", "x", "a"}, `"x" false ["a"]`},
		{[]string{"show", "a", "--model", "x", "b", "--json"}, `"x" true ["a" "b"]`},
		{[]string{"--json", "show", "a", "--model=x", "b"}, `"x" true ["a" "b"]`},
		{[]string{"show", "a", "-m", "--json"}, `"--json" false ["a"]`},
		{[]string{"show", "a", "--", "--json", "--"}, `"" false ["a" "--json" "--"]`},
		{[]string{"show", "-", "- a list item", "--json"}, `"" true ["-" "- a list item"]`},
		{[]string{"show", "help"}, `"" false ["help"]`},
	} {
		if got := run(t, echo, c.args...); got != (outcome{stdout: c.want}) {
			t.Errorf("%q: got %+v, want %s", c.args, got, c.want)
		}
	}
}

func TestFailuresNeverExitWith2(t *testing.T) {
	fail := func(err error) cli.ActionFunc { return func(*cli.Context) error { return err } }
	const seeHelp = "; see 'ds-test show --help'\n"
	for name, c := range map[string]struct {
		action cli.ActionFunc
		args   string
		code   int
		stderr string
	}{
		"an error":          {fail(errors.New("broken")), "show", 1, "ds-test: broken\n"},
		"urfave's own exit": {fail(cli.Exit("broken", 2)), "show", 1, "ds-test: broken\n"},
		"a quiet exit":      {fail(fmt.Errorf("wrapped: %w", Exit(3))), "show", 3, ""},
		"an unknown flag":   {fail(nil), "show a --what", 1, "ds-test: flag provided but not defined: -what" + seeHelp},
		"a missing value":   {fail(nil), "show a --model", 1, "ds-test: flag needs an argument: -model" + seeHelp},
		"a panic": {
			func(*cli.Context) error { panic("private text") }, "show", 1, "ds-test: internal error (string); please report it\n",
		},
	} {
		if got := run(t, c.action, strings.Fields(c.args)...); got != (outcome{code: c.code, stderr: c.stderr}) {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}

func TestVersion(t *testing.T) {
	oldVersion, oldCommit := version, commit
	t.Cleanup(func() { version, commit = oldVersion, oldCommit })
	version, commit = "1.2.0", "abc1234"
	if got := run(t, nil, "--version"); got != (outcome{stdout: "ds-test version 1.2.0 (commit abc1234)\n"}) {
		t.Errorf("got %+v", got)
	}
}

func TestText(t *testing.T) {
	const limit = 1 << 20
	echo := func(c *cli.Context) error {
		text, err := Text(c, limit)
		fmt.Print(text)
		return err
	}
	full := strings.Repeat("x", limit)
	for _, c := range []struct {
		args, stdin string
		want        outcome
	}{
		{"show two words", "piped", outcome{stdout: "two words"}},
		{"show -", "piped", outcome{stdout: "piped"}},
		{"show", full, outcome{stdout: full}},
		{"show", full + "x", outcome{code: 1, stderr: "ds-test: the text on stdin is larger than the limit of 1 MiB\n"}},
	} {
		redirect(t, &os.Stdin, c.stdin)
		if got := run(t, echo, strings.Fields(c.args)...); got != c.want {
			t.Errorf("%s: got %d, %.20q, %q", c.args, got.code, got.stdout, got.stderr)
		}
	}
}
