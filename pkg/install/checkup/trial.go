package checkup

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"downshift/pkg/rawjson"
	"downshift/pkg/tools"
)

// Trial is some events for a hook, in order, and what its answer to the last must contain. With no events, the hook
// only has to answer an empty one.
type Trial struct {
	// Files are written first, by their paths in the scratch home.
	Files  map[string]string
	Events []string
	Want   string
	// OnStderr is set for a client that reads no reply, but an exit code and a message.
	OnStderr bool
	// Env has the variables that the client would set, each as NAME=VALUE.
	Env []string
}

// What the tools are tried on.
const (
	// Lookup is a task that ds-route must move.
	Lookup = "Find where the retry limit is defined and list the files that use it."
	// ForcedPush is a command that ds-guard must deny, with GuardDenial in its reason. It is only ever text, and a
	// denial needs no judge.
	ForcedPush  = "git push --force origin main"
	GuardDenial = "ds-guard blocked this"
)

// PassingTests returns output of "go test -v" that ds-compact must shorten.
func PassingTests() string {
	return strings.Repeat("=== RUN   TestSample\n--- PASS: TestSample (0.00s)\n", 20) + "PASS\n"
}

// LongLog returns output that ds-stash must store.
func LongLog() string { return strings.Repeat("GET /health 200\n", 1000) }

// HiddenSecret is how the line of [Secret] starts once ds-redact has seen it.
const HiddenSecret = "DB_PASSWORD=[REDACTED-"

// Secret returns a line with a new, made-up password.
func Secret() string { return "DB_PASSWORD=" + rand.Text() + "a1" }

// Try runs a command on a trial's events, and checks that the last answer shows a tool's work.
func (x *Exam) Try(tool tools.Tool, t Trial, argv ...string) error {
	for name, text := range t.Files {
		path := filepath.Join(x.Scratch, name)
		if err := cmp.Or(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600)); err != nil {
			return err
		}
	}
	if t.Events == nil {
		t.Events = []string{"{}"}
	}
	var out string
	var err error
	for _, event := range t.Events {
		out, err = x.RunWith(t.Env, event, argv...)
	}
	out = out[strings.LastIndex(out, "\n{")+1:] // objects for the user's screen may come before the reply
	if err != nil && t.OnStderr && strings.Contains(err.Error(), t.Want) {
		return nil
	}
	if reply, _ := rawjson.Parse([]byte(out)); err == nil && (!reply.IsObject() || !strings.Contains(out, t.Want)) {
		return NoWork(tool, out)
	}
	return err
}

// NoWork describes an answer that does not show a tool's work. Where ds-redact has withheld the text, it gives the cause.
func NoWork(tool tools.Tool, answer string) error {
	notice, _ := rawjson.Parse([]byte(answer))
	message := cmp.Or(notice.Object().Get("systemMessage").Text(), notice.Object().Get("notice").Text())
	if _, rest, withheld := strings.Cut(message, "withheld this text because it could not be redacted: "); withheld {
		cause, _, _ := strings.Cut(rest, ". The user can")
		return errors.New(cause)
	}
	return fmt.Errorf("%s did nothing: the answer was %.80q", tool.Binary(), answer)
}
