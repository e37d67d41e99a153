package cmdline

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/urfave/cli/v2"

	"downshift/pkg/hook"
)

// A call is a hook that Claude Code has started after a command, and what became of it.
type call struct {
	Hook
	// steps has "decide" and then each link that was run, as its program and flags.
	steps  []string
	output string
}

func newCall(t *testing.T, takesThen bool) *call {
	t.Helper()
	home := t.TempDir()
	for _, name := range []string{"HOME", "USERPROFILE", "CLAUDE_CONFIG_DIR", "CLAUDE_PROJECT_DIR", "DOWNSHIFT_STATE_DIR"} {
		t.Setenv(name, home)
	}
	const event = `{"hook_event_name":"PostToolUse","session_id":"s","tool_use_id":"t","tool_name":"Bash",` +
		`"tool_input":{"command":"ls"},"tool_response":{"stdout":"a"}}`
	c := &call{output: filepath.Join(home, "stdout")}
	redirect(t, &os.Stdin, filepath.Join(home, "stdin"), event)
	redirect(t, &os.Stdout, c.output, "")
	redirect(t, &os.Stderr, filepath.Join(home, "stderr"), "")
	c.Hook = Hook{Name: "ds-test", Limits: hook.Limits{Bytes: 1 << 10, Wait: time.Minute, Decide: time.Minute}}
	c.Decide = func(hook.Event) hook.Reply {
		c.steps = append(c.steps, "decide")
		return hook.Reply{}
	}
	if takesThen {
		c.Link = func(program string, flags ...string) hook.Link {
			return func([]byte, time.Duration) ([]byte, error) {
				c.steps = append(c.steps, program+" "+strings.Join(flags, "="))
				return []byte("{}"), nil
			}
		}
	}
	return c
}

// redirect puts a file with a text in place of a standard stream.
func redirect(t *testing.T, stream **os.File, path, text string) {
	t.Helper()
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
}

func (c *call) check(t *testing.T, reply, steps string) {
	t.Helper()
	if got, _ := os.ReadFile(c.output); strings.TrimSpace(string(got)) != reply {
		t.Errorf("the reply is %q, want %q", got, reply)
	}
	if got := strings.Join(c.steps, "; "); got != steps {
		t.Errorf("the steps are %q, want %q", got, steps)
	}
}

func TestTheHookCommandAnswersARealClient(t *testing.T) {
	for line, steps := range map[string]string{
		"":                                    "decide",
		"hook --harness=claude-code --then a": "decide; a --harness=claude-code",
		"hook --harness emacs":                "",
		"hook --fast":                         "",
	} {
		t.Run(line, func(t *testing.T) {
			c := newCall(t, true)
			app := &cli.App{Name: c.Name, Commands: []*cli.Command{c.Command()}}
			c.MakeDefault(app)
			if code := Run(app, strings.Fields("ds-test "+line)); code != 0 {
				t.Errorf("the exit code is %d", code)
			}
			c.check(t, "{}", steps)
		})
	}
}

func TestAProtectorsFallbackGetsTheFault(t *testing.T) {
	c := newCall(t, false)
	c.Fallback = func(hook.Event, error) hook.Reply {
		c.steps = append(c.steps, "fall back")
		return hook.Reply{}
	}
	Run(&cli.App{Name: c.Name, Commands: []*cli.Command{c.Command()}}, []string{"ds-test", "hook", "--fast"})
	c.check(t, "{}", "fall back")
}

// The released Answer passes this table too. When it declines, the caller's parser must find stdin and stdout unused.
func TestAnswerServesOnlyAHooksOwnLine(t *testing.T) {
	for _, c := range []struct {
		line                string
		takesThen, answered bool
		steps               string
	}{
		{"hook", false, true, "decide"},
		{"hook --harness claude-code", false, true, "decide"},
		{"hook --harness emacs --harness claude-code", false, true, "decide"},
		{"hook --harness emacs", false, true, ""},
		{"hook --then a,b --then c", true, true, "decide; a,b --harness=; c --harness="},
		{"hook --then a --harness claude-code", true, true, "decide; a --harness=claude-code"},
		{"hook --then a", false, false, ""},
		{"", false, false, ""},
		{"explain", false, false, ""},
		{"--harness claude-code", false, false, ""},
		{"hook --harness", false, false, ""},
		{"hook --fast yes", false, false, ""},
		{"hook --help", false, false, ""},
		{"hook help", false, false, ""},
		{"hook --version", false, false, ""},
		{"hook right now", false, false, ""},
	} {
		t.Run(c.line, func(t *testing.T) {
			call := newCall(t, c.takesThen)
			if got := call.Answer(strings.Fields("ds-test " + c.line)); got != c.answered {
				t.Errorf("got %v", got)
			}
			if c.answered {
				call.check(t, "{}", c.steps)
				return
			}
			call.check(t, "", "")
			if read, _ := os.Stdin.Seek(0, io.SeekCurrent); read != 0 {
				t.Errorf("%d bytes of stdin are gone", read)
			}
		})
	}
}
