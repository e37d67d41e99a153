//go:build e2e

package claude

import (
	"slices"
	"strings"
	"testing"

	"downshift/pkg/catalog"
	"downshift/scripts/e2e/world"
)

const (
	userConfig      = "~/.downshift/config.json"
	managedSettings = "claude-code/managed-settings.json"
)

// inEachSetting runs a test in manual mode, in auto mode, and in auto mode on a machine with managed settings.
func inEachSetting(t *testing.T, test func(t *testing.T, w *World, args []string)) {
	t.Helper()
	t.Parallel()
	for _, setting := range []struct{ name, mode string }{{"manual", "manual"}, {"auto", "auto"}, {"managed", "auto"}} {
		t.Run(setting.name, func(t *testing.T) {
			t.Parallel()
			w := New(t)
			if setting.name == "managed" {
				w.WriteEtc(managedSettings, `{"cleanupPeriodDays": 20}`)
			}
			test(t, w, []string{"--permission-mode", setting.mode, "--output-format", "json"})
		})
	}
}

// The tasks get their tiers from rules, so that these tests do not depend on the classifier's training.
func smallEdit(name string) string { return "Rename the variable x to count in src/" + name + ".go." }
func midEdit(name string) string   { return "Add a page size parameter to src/" + name + ".go." }
func lookup(name string) string    { return "List the files in src/" + name + "." }

// configureRoute writes the user's settings: the rules for those tasks, and more members of "route".
func (w *World) configureRoute(members ...string) {
	const rules = `"rules": [{"phrase": "rename the variable", "tier": "haiku"}, {"phrase": "page size", "tier": "sonnet"}]`
	w.Write(userConfig, `{"route": {`+strings.Join(append(members, rules), ", ")+`}}`)
}

func (w *World) writeCall(file, text string) Block {
	return toolUse("Write", fileCall{Path: w.Path(file), Content: text})
}

// A child is a spawn, what its model answers, and what should come of that.
type child struct {
	call  AgentCall
	turns []Turn
	// models has the family of each of its requests. The last one stands for all that follow.
	models string
	// causes has those of its escalations.
	causes string
}

// scriptOf returns a script whose first message starts all the children.
func scriptOf(children []child) Script {
	s := Script{}
	var blocks []Block
	for _, c := range children {
		c.call.Description = "a task"
		blocks = append(blocks, c.call.block())
		s[c.call.Prompt] = c.turns
	}
	s[mainLane] = []Turn{calls(blocks...)}
	return s
}

// then adds another script's turns after those of this one.
func (s Script) then(next Script) Script {
	for lane, turns := range next {
		s[lane] = append(s[lane], turns...)
	}
	return s
}

// families returns the family of the model of each request in a lane. The client repeats some failed requests by
// itself, and those count once.
func (s Session) families(lane string) (families []string) {
	failedAlike := func(a, b *Request) bool { return a.status != 0 && a.status == b.status && a.Model == b.Model }
	for _, r := range slices.CompactFunc(s.lane(lane), failedAlike) {
		families = append(families, catalog.Family(r.Model))
	}
	return families
}

// wantModels checks a lane's requests against a list as in child.models.
func (s Session) wantModels(lane, models string) {
	s.t.Helper()
	got, want := s.families(lane), strings.Fields(models)
	for len(want) < len(got) {
		want = append(want, want[len(want)-1])
	}
	if !slices.Equal(got, want) {
		s.t.Errorf("%q ran on %v, want %v", lane, got, want)
	}
}

// wantChildren checks each child's models, and that the log has their escalations and no others.
func (w *World) wantChildren(s Session, children []child) {
	w.T.Helper()
	var got, want []string
	for _, c := range children {
		s.wantModels(c.call.Prompt, c.models)
		want = append(want, strings.Fields(c.causes)...)
	}
	for _, r := range w.Records("escalation") {
		got = append(got, r.Cause)
		if !slices.ContainsFunc(w.Decisions(), func(d world.Record) bool { return d.Spawn == r.Spawn }) {
			w.T.Errorf("the escalation %+v belongs to no decision", r)
		}
	}
	slices.Sort(got)
	slices.Sort(want)
	if !slices.Equal(got, want) {
		w.T.Errorf("logged escalations %v, want %v", got, want)
	}
	if extra := len(s.lane(recheckLane)); extra > 0 {
		w.T.Errorf("the client made %d extra requests to review a call", extra)
	}
}

// wantAllFinished checks that the main agent has so many results, and that each is a subagent's last word.
func (s Session) wantAllFinished(n int) {
	s.t.Helper()
	for i := range n {
		// In auto mode the report comes as a message of its own.
		if got := s.result(i); !strings.Contains(got, "done") && !strings.Contains(got, "report was delivered to you") {
			s.t.Errorf("result %d is no subagent's report: %s", i, got)
		}
	}
}
