package hookcmd

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/urfave/cli/v2"

	"downshift/pkg/cmdline/console"
	"downshift/pkg/hook"
	"downshift/pkg/rawjson"
	"downshift/pkg/wire"
)

// A client is a made-up one, whose events name it and whose replies name it and hold the note.
type client string

func (c client) Name() string                           { return string(c) }
func (c client) Sent(p rawjson.Object) bool             { return p.Get("from").Text() == c.Name() }
func (client) Capabilities() hook.Capabilities          { return hook.Capabilities{} }
func (client) Apply(p, _ rawjson.Object) rawjson.Object { return p }

func (client) Decode(p rawjson.Object) (hook.Event, error) {
	return hook.Event{Kind: hook.AfterTool, Payload: p}, nil
}

func (c client) Encode(_ hook.Event, r hook.Reply) []byte {
	return fmt.Appendf(nil, `{%q:%q}`, c, r.Note)
}

func (client) Merge(earlier, later rawjson.Object) rawjson.Object { return append(earlier, later...) }

func newHook() Hook {
	return Hook{
		Name:    "ds-test",
		Clients: wire.Clients{client("first"), client("second")},
		Limits:  hook.Limits{Bytes: 1 << 10, Wait: time.Minute, Decide: time.Minute},
		Decide:  func(hook.Event) hook.Reply { return hook.Reply{Note: "decided"} },
	}
}

// link answers with the program and the flags that it was given.
func link(program string, flags ...string) hook.Link {
	return func([]byte, time.Duration) ([]byte, error) {
		return fmt.Appendf(nil, `{%q:%q}`, program, strings.Join(flags, "=")), nil
	}
}

// redirect puts a file with a text in place of a standard stream, and returns a function that reads the file.
func redirect(t *testing.T, stream **os.File, text string) func() string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "stream")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	f, err := os.OpenFile(path, os.O_RDWR, 0)
	if err != nil {
		t.Fatal(err)
	}
	original := *stream
	*stream = f
	t.Cleanup(func() {
		*stream = original
		f.Close()
	})
	return func() string {
		written, _ := os.ReadFile(path)
		return strings.TrimSpace(string(written))
	}
}

func TestTheHookAlwaysAnswersAndExitsWithZero(t *testing.T) {
	plain, chaining, protector := newHook(), newHook(), newHook()
	chaining.Link = link
	protector.Fallback = func(hook.Event, error) hook.Reply { return hook.Reply{Note: "fallback"} }
	const neutral = `{"first":""}`
	for name, c := range map[string]struct {
		hook           Hook
		args           []string
		reply, message string
	}{
		"the client is told from the event": {plain, []string{"hook"}, `{"second":"decided"}`, ""},
		"no command":                        {plain, nil, `{"second":"decided"}`, ""},
		"a named client":                    {plain, []string{"hook", "--harness", "FIRST"}, `{"first":"decided"}`, ""},
		"a joined value":                    {plain, []string{"--harness=first"}, `{"first":"decided"}`, ""},
		"a chain": {
			chaining, []string{"hook", "--then", "/a, b ", "--harness", "first", "--then=c"},
			`{"first":"decided","/a, b ":"--harness=first","c":"--harness=first"}`, "",
		},
		"an unknown client":        {plain, []string{"hook", "--harness", "x"}, neutral, `unknown client "x"; use one of: first, second`},
		"an unknown flag":          {plain, []string{"hook", "--fast"}, neutral, "-fast"},
		"the same with no command": {plain, []string{"--fast"}, neutral, "-fast"},
		"a missing value":          {plain, []string{"hook", "--harness"}, neutral, "needs an argument"},
		"--then without a Link":    {plain, []string{"hook", "--then", "a"}, neutral, "-then"},
		"an argument":              {plain, []string{"hook", "now"}, neutral, `unknown command "now"`},
		"a protector's bad flag":   {protector, []string{"hook", "--fast"}, `{"second":"fallback"}`, "-fast"},
		"a protector's bad client": {protector, []string{"hook", "--harness", "x"}, `{"second":"fallback"}`, "unknown client"},
	} {
		t.Run(name, func(t *testing.T) {
			redirect(t, &os.Stdin, `{"from":"second"}`)
			stdout, stderr := redirect(t, &os.Stdout, ""), redirect(t, &os.Stderr, "")
			app := &cli.App{Name: c.hook.Name, Commands: []*cli.Command{c.hook.Command()}}
			c.hook.MakeDefault(app)
			if code := console.Run(app, append([]string{app.Name}, c.args...)); code != 0 {
				t.Errorf("the exit code is %d", code)
			}
			if stdout() != c.reply {
				t.Errorf("got %s, want %s", stdout(), c.reply)
			}
			if got := stderr(); !strings.Contains(got, c.message) || c.message == "" && got != "" {
				t.Errorf("the message is %q, want %q", got, c.message)
			}
		})
	}
}

func TestCompletionOffersTheClients(t *testing.T) {
	if got := newHook().Choices(); got.Flag != "harness" || !slices.Equal(got.Values, []string{"first", "second"}) {
		t.Errorf("got %v", got)
	}
}
