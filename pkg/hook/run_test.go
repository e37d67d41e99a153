package hook

import (
	"bytes"
	"errors"
	"io"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"downshift/pkg/rawjson"
)

type testWire struct{}

func (testWire) Capabilities() Capabilities { return Capabilities{} }

func (testWire) Decode(p rawjson.Object) (Event, error) {
	if p.Get("bad") != nil {
		return Event{}, errors.New("bad\nfield")
	}
	return Event{}, nil
}

func (testWire) Encode(_ Event, r Reply) []byte {
	if r.Move != nil {
		return []byte("moved")
	}
	return []byte("neutral")
}

type slowReader time.Duration

func (s slowReader) Read([]byte) (int, error) {
	time.Sleep(time.Duration(s))
	return 0, io.EOF
}

func TestRun(t *testing.T) {
	event := func(text string) io.Reader { return strings.NewReader(text) }
	//nolint:lll // a table
	for name, c := range map[string]struct {
		stdin          io.Reader
		before, after  func() // the decision and its logging
		stdout, stderr string
		logged         bool
		abortedAt      time.Duration
	}{
		"a decision":      {stdin: event("{}"), stdout: "moved", logged: true},
		"no input":        {stdin: event(" \n"), stdout: "neutral", stderr: "no event"},
		"cut short":       {stdin: event(`{"a":`), stdout: "neutral", stderr: "not valid JSON"},
		"not an object":   {stdin: event(`[1]`), stdout: "neutral", stderr: "not a JSON object"},
		"a bad field":     {stdin: event(`{"bad":1}`), stdout: "neutral", stderr: "bad field"},
		"too large":       {stdin: event("{}" + strings.Repeat(" ", 1<<20)), stdout: "neutral", stderr: "limit of 1 MiB"},
		"never closed":    {stdin: io.MultiReader(event("{}"), slowReader(time.Hour)), stdout: "neutral", stderr: "still open", abortedAt: 2 * time.Second},
		"closed in time":  {stdin: io.MultiReader(event("{}"), slowReader(1900*time.Millisecond)), before: func() { time.Sleep(time.Second) }, stdout: "moved", logged: true},
		"a slow decision": {stdin: event("{}"), before: func() { time.Sleep(time.Hour) }, stdout: "neutral", stderr: "no decision", abortedAt: 1500 * time.Millisecond},
		"a panic":         {stdin: event("{}"), before: func() { panic("the user's text") }, stdout: "neutral", stderr: "internal error (string)"},
		"a stuck log":     {stdin: event("{}"), after: func() { time.Sleep(time.Hour) }, stdout: "moved", logged: true, abortedAt: 1500 * time.Millisecond},
		"a panicking log": {stdin: event("{}"), after: func() { panic(1) }, stdout: "moved", logged: true},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) { // on a fake clock
				var stdout, stderr bytes.Buffer
				var logged bool
				aborted, start := make(chan time.Duration, 2), time.Now()
				r := Runner{
					Name: "ds-test", Limits: DefaultLimits(), Wire: func(rawjson.Object) Wire { return testWire{} },
					Stdin: c.stdin, Stdout: &stdout, Stderr: &stderr, Exit: func(int) { aborted <- time.Since(start) },
				}
				r.Run(func(Event) Reply {
					if c.before != nil {
						c.before()
					}
					return Reply{Move: &Move{}, Then: func() {
						logged = true
						if c.after != nil {
							c.after()
						}
					}}
				})
				aborted <- 0
				if at := <-aborted; stdout.String() != c.stdout+"\n" || logged != c.logged || at != c.abortedAt {
					t.Errorf("stdout %q, logged %v, aborted at %v", &stdout, logged, at)
				}
				lines := min(1, len(c.stderr))
				if got := stderr.String(); !strings.Contains(got, c.stderr) || strings.Count(got, "\n") != lines {
					t.Errorf("stderr %q, want %d line with %q", got, lines, c.stderr)
				}
			})
		})
	}
}

type refusingWire struct{ testWire }

func (refusingWire) Refusal(_ Event, r Reply) string {
	if r.Move != nil || r.Objection != nil {
		return "refused"
	}
	return ""
}

func TestOnlyADeliberateRefusalExits2(t *testing.T) {
	move, hang := &Move{}, func() { time.Sleep(time.Hour) }
	deny := func(Event, error) Reply { return Reply{Objection: &Objection{Verdict: Deny}} }
	for name, c := range map[string]struct {
		reply         Reply
		before, after func()
		fallback      func(Event, error) Reply
		code          int
		logged        bool
	}{
		"no change":           {logged: true},
		"a move":              {reply: Reply{Move: move}, code: 2, logged: true},
		"a stuck log":         {reply: Reply{Move: move}, after: hang, code: 2, logged: true},
		"a panicking log":     {reply: Reply{Move: move}, after: func() { panic(1) }, code: 2, logged: true},
		"a move with a fault": {reply: Reply{Move: move, Fault: io.EOF}, logged: true},
		"a late move":         {reply: Reply{Move: move}, before: hang},
		"a panic":             {before: func() { panic(1) }},
		"a protector's fault": {before: func() { panic(1) }, fallback: deny, code: 2},
		"a late protector":    {before: hang, fallback: deny, code: 2},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				var stdout, stderr bytes.Buffer
				var logged bool
				codes := make(chan int, 3)
				r := Runner{
					Limits: DefaultLimits(), Wire: func(rawjson.Object) Wire { return refusingWire{} }, Fallback: c.fallback,
					Stdin: strings.NewReader("{}"), Stdout: &stdout, Stderr: &stderr, Exit: func(code int) { codes <- code },
				}
				r.Run(func(Event) Reply {
					if c.before != nil {
						c.before()
					}
					c.reply.Then = func() {
						logged = true
						if c.after != nil {
							c.after()
						}
					}
					return c.reply
				})
				codes <- 0
				refused := stderr.String() == "refused\n" && stdout.Len() == 0
				if code := <-codes; code != c.code || refused != (code == 2) || logged != c.logged {
					t.Errorf("exit %d, logged %v, stdout %q, stderr %q", code, logged, &stdout, &stderr)
				}
			})
		})
	}
}
