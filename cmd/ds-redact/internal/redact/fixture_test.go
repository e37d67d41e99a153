package redact

import (
	"cmp"
	"crypto/rand"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"downshift/cmd/ds-redact/internal/vault"
	"downshift/pkg/eventlog"
	"downshift/pkg/hook"
	"downshift/pkg/secrets"
	"downshift/pkg/shell"
)

const (
	testSession = "session"
	// testFile is the file, in the working directory, that a test's call changes.
	testFile = "app.env"
)

// A fixture is a state directory, a working directory and a session whose vault holds a few values.
//
// The tests write <name> for the placeholder of a value and {name} for the value itself:
//
//	token    a key that the detector finds
//	email    an e-mail address
//	quoted   a secret with characters that mean something to a shell
//	lines    a secret of two lines
//	unknown  a secret that is not in the vault
type fixture struct {
	t        *testing.T
	stateDir string
	expand   func(string) string // turns <name> and {name} into what they stand for
	contract func(string) string // does the reverse
}

func newFixture(t *testing.T, settings string) *fixture {
	f := &fixture{t: t, stateDir: t.TempDir()}
	t.Setenv("DOWNSHIFT_STATE_DIR", f.stateDir)
	t.Setenv("XDG_RUNTIME_DIR", t.TempDir())
	t.Chdir(t.TempDir())
	f.write(filepath.Join(f.stateDir, "config.json"), `{"redact": {`+settings+`}}`)

	v, err := vault.Open(testSession, 0)
	f.must(err)
	var forward, backward []string
	for name, value := range map[string]vault.Value{
		"token":   {Text: "gh" + "p_a1" + rand.Text() + "b2c3d4e5"},
		"email":   {Text: "sam@" + "shop-team.dev", Kind: secrets.Email},
		"quoted":  {Text: "it's $" + rand.Text()},
		"lines":   {Text: rand.Text() + "\n" + rand.Text()},
		"unknown": {Text: rand.Text()},
	} {
		if name != "unknown" {
			f.must(v.Add([]vault.Value{value}))
		}
		forward = append(forward, "<"+name+">", v.Placeholder(value), "{"+name+"}", value.Text)
		backward = append(backward, v.Placeholder(value), "<"+name+">", value.Text, "{"+name+"}")
	}
	f.expand = strings.NewReplacer(forward...).Replace
	f.contract = strings.NewReplacer(backward...).Replace
	return f
}

func (f *fixture) must(err error) {
	f.t.Helper()
	if err != nil {
		f.t.Fatal(err)
	}
}

func (f *fixture) write(path, text string) {
	f.t.Helper()
	f.must(os.WriteFile(path, []byte(text), 0o600))
}

func (f *fixture) wantFile(path, want string) {
	f.t.Helper()
	text, _ := os.ReadFile(path)
	if got := f.contract(string(text)); got != want {
		f.t.Errorf("%s holds %q, want %q", path, got, want)
	}
}

// A call is what a tool is asked to do, or with texts alone, what is on its way to the model.
type call struct {
	tool   hook.Tool
	shell  *hook.Shell
	change *hook.FileChange
	patch  []hook.FileChange
	texts  []hook.Text
}

var (
	localTool = hook.Tool{Name: "local", Reach: hook.Files}
	// canDoAll is what a client can do unless a test says otherwise.
	canDoAll = hook.Capabilities{HideResults: true, Restore: true}
)

func command(line string) call {
	return call{tool: localTool, shell: &hook.Shell{Command: line}, texts: texts(line).texts}
}

func edit(oldText, newText string) call {
	return call{tool: localTool, change: &hook.FileChange{Path: testFile, Old: oldText, New: newText}, texts: texts(oldText, newText).texts}
}

func write(path, text string) call {
	return call{tool: localTool, change: &hook.FileChange{Path: path, Whole: true, New: text}, texts: texts(path, text).texts}
}

func patch(path, added string) call {
	return call{tool: localTool, patch: []hook.FileChange{{Path: path, New: added}}, texts: texts(path + " +" + added).texts}
}

// toolCall is a call of any other tool, with one argument.
func toolCall(name string, reach hook.Reach, key, value string) call {
	return call{tool: hook.Tool{Name: name, Reach: reach}, texts: []hook.Text{{Name: key, Value: value}}}
}

func texts(values ...string) (c call) {
	for _, value := range values {
		c.texts = append(c.texts, hook.Text{Value: value})
	}
	return c
}

// event completes e with a call, as a client's decoder would.
func (f *fixture) event(e hook.Event, c call) hook.Event {
	e.Session = testSession
	e.Call = "call"
	e.Can = cmp.Or(e.Can, canDoAll)
	e.Dir = cmp.Or(e.Dir, ".")
	e.Tool = c.tool
	e.Commit = e.Complete().Commit
	if e.Claimed == nil {
		e.Claimed = func(string) bool { return false }
	}
	if e.Result == nil {
		e.Result = func() *hook.Result { return nil }
	}
	e.Texts = func() (all []hook.Text) {
		for _, text := range c.texts {
			all = append(all, hook.Text{Name: text.Name, Value: f.expand(text.Value)})
		}
		return all
	}
	if c.shell != nil {
		e.Shell = &hook.Shell{
			Command:      f.expand(c.shell.Command),
			ConfinedFrom: c.shell.ConfinedFrom,
			Rules:        func() hook.Rules { return userRules{} },
		}
	}
	if c.change != nil {
		e.Change = new(f.expandChange(*c.change))
	}
	for _, change := range c.patch {
		e.Patch = append(e.Patch, f.expandChange(change))
	}
	return e
}

func (f *fixture) expandChange(c hook.FileChange) hook.FileChange {
	return hook.FileChange{Path: f.expand(c.Path), Whole: c.Whole, Old: f.expand(c.Old), New: f.expand(c.New)}
}

// userRules deny a printf that has a variable in it, and nothing else.
type userRules struct{}

func (userRules) Allow([]string) bool    { return false }
func (userRules) Opaque([]string) string { return "" }

func (userRules) Object(text string) *hook.Objection {
	if shell.Match("printf *$*", text) {
		return &hook.Objection{Verdict: hook.Deny}
	}
	return nil
}

// An outcome is a reply and what it logs. In the outcome that a test wants, "…" stands for any text.
type outcome struct {
	deny, ask    string // the reason of an objection
	command      string
	texts        []string
	anchor       string
	note, notice string
	fault        string
	done         bool
	dropOverflow bool
	logged       eventlog.Redaction
}

// send gives the hook an event, and checks the outcome.
func (f *fixture) send(e hook.Event, c call, want outcome) {
	f.t.Helper()
	f.check(Hook(f.event(e, c)), want)
}

func (f *fixture) check(reply hook.Reply, want outcome) {
	f.t.Helper()
	reasons := map[hook.Verdict]string{}
	if reply.Objection != nil {
		reasons[reply.Objection.Verdict] = reply.Objection.Reason
	}
	fault := ""
	if reply.Fault != nil {
		fault = reply.Fault.Error()
	}
	for _, field := range []struct{ name, got, want string }{
		{"deny", reasons[hook.Deny], want.deny},
		{"ask", reasons[hook.Ask], want.ask},
		{"command", reply.Command, want.command},
		{"texts", strings.Join(reply.Texts, " | "), strings.Join(want.texts, " | ")},
		{"anchor", reply.Anchor, want.anchor},
		{"note", reply.Note, want.note},
		{"notice", reply.Notice, want.notice},
		{"fault", fault, want.fault},
	} {
		pattern := regexp.MustCompile(`(?s)\A` + strings.ReplaceAll(regexp.QuoteMeta(field.want), "…", ".*") + `\z`)
		if got := f.contract(field.got); !pattern.MatchString(got) {
			f.t.Errorf("%s is %q, want %q", field.name, got, field.want)
		}
	}
	if reply.Done != want.done || reply.DropOverflow != want.dropOverflow {
		f.t.Errorf("Done is %v and DropOverflow is %v, want %v and %v", reply.Done, reply.DropOverflow, want.done, want.dropOverflow)
	}
	var wantLogged []eventlog.Redaction
	if want.logged != (eventlog.Redaction{}) {
		wantLogged = append(wantLogged, want.logged)
	}
	if got := f.loggedBy(reply); !slices.Equal(got, wantLogged) {
		f.t.Errorf("logged %+v, want %+v", got, wantLogged)
	}
}

// loggedBy runs what a reply leaves for later, and returns the records that this adds, without their headers.
func (f *fixture) loggedBy(reply hook.Reply) []eventlog.Redaction {
	earlier := len(f.records())
	if reply.Then != nil {
		reply.Then()
	}
	return f.records()[earlier:]
}

func (f *fixture) records() (all []eventlog.Redaction) {
	_, err := eventlog.Read(f.stateDir, time.Time{}, func(record eventlog.Record) {
		r := *record.(*eventlog.Redaction)
		r.Header = eventlog.Header{}
		all = append(all, r)
	})
	f.must(err)
	return all
}
