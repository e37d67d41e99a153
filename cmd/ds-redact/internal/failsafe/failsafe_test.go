package failsafe

import (
	"bytes"
	"crypto/rand"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"downshift/cmd/ds-redact/internal/redact"
	"downshift/pkg/harness"
	"downshift/pkg/hook"
	"downshift/pkg/rawjson"
)

// pause is a reader that has nothing for a while.
type pause time.Duration

func (p pause) Read([]byte) (int, error) {
	time.Sleep(time.Duration(p))
	return 0, io.EOF
}

// A trial is one run of the hook on a fake clock.
type trial struct {
	client string
	stdin  io.Reader
	// decoding is how long the event takes to be decoded.
	decoding time.Duration
	decide   func(hook.Event) hook.Reply

	reply, log string
	repliedAt  time.Duration
}

type writerFunc func([]byte) (int, error)

func (f writerFunc) Write(p []byte) (int, error) { return f(p) }

func (c *trial) run(t *testing.T) {
	home := t.TempDir()
	for _, name := range []string{"HOME", "USERPROFILE", "DOWNSHIFT_STATE_DIR", "XDG_RUNTIME_DIR"} {
		t.Setenv(name, home)
	}
	pick, err := harness.Clients().Select(c.client)
	if err != nil {
		t.Fatal(err)
	}
	synctest.Test(t, func(*testing.T) {
		start := time.Now()
		delay := make(chan time.Duration, 1)
		delay <- c.decoding
		close(delay)
		runner := &hook.Runner{
			Limits: Limits(), Fallback: redact.Fallback, Stdin: c.stdin, Stderr: new(bytes.Buffer), Exit: func(int) {},
			Wire: func(payload rawjson.Object) hook.Wire {
				if payload != nil {
					time.Sleep(<-delay)
				}
				return pick(payload)
			},
			Stdout: writerFunc(func(p []byte) (int, error) {
				c.reply += string(p)
				c.repliedAt = time.Since(start)
				return len(p), nil
			}),
		}
		runner.Limits.Bytes = 1 << 20
		Run(runner, c.decide)
		time.Sleep(time.Hour) // the process does not end here, so the deadline's goroutine must
	})
	logs, _ := filepath.Glob(filepath.Join(home, "events-*"))
	for _, path := range logs {
		text, _ := os.ReadFile(path)
		c.log += string(text)
	}
}

func hang(hook.Event) hook.Reply {
	time.Sleep(time.Hour)
	return hook.Reply{}
}

func TestAResultIsWithheldWheneverTheFaultComes(t *testing.T) {
	const common = `{"session_id":"s","tool_input":{"command":"cat x"},`
	secret := rand.Text()
	for client, c := range map[string]struct{ before, after, want string }{
		"claude-code": {
			common + `"hook_event_name":"PostToolUse","tool_name":"Bash","tool_response":{"stdout":"`, `","stderr":"","interrupted":false}}`,
			`"updatedToolOutput":{"stdout":"[ds-redact withheld`,
		},
		"codex": {common + `"hook_event_name":"PostToolUse","tool_name":"Bash","tool_response":"`, `"}`, `"decision":"block"`},
		"gemini-cli": {
			common + `"hook_event_name":"AfterTool","tool_name":"run_shell_command","tool_response":{"llmContent":"`, `"}}`, `"decision":"deny"`,
		},
	} {
		event := func(middle io.Reader) io.Reader {
			return io.MultiReader(strings.NewReader(c.before+secret), middle, strings.NewReader(c.after))
		}
		for stage, trial := range map[string]*trial{
			"stdin stalls":         {stdin: event(pause(time.Hour)), decide: hang},
			"stdin ends early":     {stdin: strings.NewReader(c.before + secret)},
			"too large":            {stdin: event(strings.NewReader(strings.Repeat("a line ", 10<<20)))},
			"not yet decoded":      {stdin: event(pause(0)), decoding: time.Hour, decide: hang},
			"slow at every stage":  {stdin: event(pause(deadline - time.Second)), decide: hang},
			"the decision panics":  {stdin: event(pause(0)), decide: func(hook.Event) hook.Reply { panic(secret) }},
			"the decision is late": {stdin: event(pause(0)), decide: hang},
		} {
			t.Run(client+"/"+stage, func(t *testing.T) {
				trial.client = client
				trial.run(t)
				if !strings.Contains(trial.reply, c.want) || !strings.Contains(trial.reply, `"systemMessage":"[ds-redact withheld`) {
					t.Errorf("the reply is %s", trial.reply)
				}
				if strings.Contains(trial.reply, secret) || strings.Count(trial.log, `"withheld":true`) != 1 || trial.repliedAt > deadline {
					t.Errorf("after %v the reply is %s and the log %s", trial.repliedAt, trial.reply, trial.log)
				}
			})
		}
	}
}

func TestAPluginGetsTheEmptyReplyOnWhichItWithholds(t *testing.T) {
	for client, start := range map[string]string{
		"claude-code": `{"session_id":"s","downshift_mod":{},"hook_event_name":"session.append","tool_response":[{"type":"text","text":"a`,
		"opencode":    `{"hook":"tool.execute.after","input":{"sessionID":"s","tool":"bash"},"output":{"output":"a`,
	} {
		c := trial{client: client, stdin: strings.NewReader(start)}
		c.run(t)
		if c.reply != "{}\n" || !strings.Contains(c.log, `"withheld":true`) {
			t.Errorf("%s: the reply is %s and the log %s", client, c.reply, c.log)
		}
	}
}

func TestTheReplySaysWhetherTheFileChanged(t *testing.T) {
	const event = `{"session_id":"s","downshift_mod":{},"hook_event_name":"tool.run","tool_name":"Write",` +
		`"tool_input":{"file_path":"/a","content":"[REDACTED-SECRET-00000000]"}}`
	for name, c := range map[string]struct {
		before, during time.Duration
		changes        bool
		want           string
	}{
		"the deadline comes before the write": {before: time.Minute, want: "refused"},
		"the deadline comes during the write": {during: time.Minute, changes: true, want: `"done":true`},
	} {
		changed := false
		trial := trial{stdin: strings.NewReader(event), decide: func(e hook.Event) hook.Reply {
			time.Sleep(c.before)
			changed = e.Commit()
			time.Sleep(c.during)
			return hook.Reply{Done: changed}
		}}
		trial.run(t)
		if changed != c.changes || !strings.Contains(trial.reply, c.want) || strings.Count(trial.reply, "\n") != 1 {
			t.Errorf("%s: changed is %v, and the reply is %s", name, changed, trial.reply)
		}
	}
}
