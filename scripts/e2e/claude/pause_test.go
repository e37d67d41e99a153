//go:build e2e && unix

package claude

import (
	"fmt"
	"strings"
	"testing"

	"downshift/scripts/e2e/world"
)

func TestPauseStopsTheSaversUntilItEnds(t *testing.T) {
	t.Parallel()
	w := New(t)
	w.FakeGo()
	w.Write(UserSettings, Permissions("allow", "Bash"))
	w.Write("~/output/fail", world.PassingTests(60)+world.Failure+"\n")
	w.Write("big.log", world.BigLog(20e3))
	w.Setenv("CLAUDE_CODE_DISABLE_BACKGROUND_TASKS=1") // A late report of a subagent would start the script's next turn.
	w.SetUp("--with", "stash")
	script := Script{}
	for _, state := range []string{"off", "on"} {
		script[lookup(state)] = nil
		spawn := calls(AgentCall{Description: "find it", Prompt: lookup(state)}.block())
		script[mainLane] = append(script[mainLane], calls(Bash("go test -v fail")), calls(Bash("cat big.log")), spawn, says("done "+state))
	}
	term := w.startInTerminal(newAPI(script), "--model", "opus", "--permission-mode", "manual")
	term.converse(
		exchange{"/downshift off route compact stash", "Off in this session: route, compact, stash."},
		exchange{"go", "done off"},
		exchange{"/downshift on", nothingPaused},
		exchange{"again", "done on"},
	)
	s := term.exit()
	world.Want(t, "the paused test run", s.result(0), world.PassLine, "!"+world.Footer)
	world.Want(t, "the paused log", s.result(1), "![ds-stash]")
	world.Want(t, "the paused subagent's model", s.lane(lookup("off"))[0].Model, "opus")
	s.WantShort(3, "want 100")
	world.Want(t, "the later log", s.result(4), "[ds-stash]")
	s.WantChild(lookup("on"), "haiku", "low")
}

// An exchange is a line that the user types, and the text that the screen then shows.
type exchange struct{ line, answer string }

func (term *terminal) converse(exchanges ...exchange) {
	term.t.Helper()
	for _, e := range exchanges {
		term.send(e.line)
		term.awaitAnswer(e.answer)
	}
}

func TestPauseOfRedactStillRestores(t *testing.T) {
	t.Parallel()
	for _, setting := range []string{"plain", "managed"} {
		t.Run(setting, func(t *testing.T) {
			t.Parallel()
			w, old := withASecret(t, program)
			if setting == "managed" {
				w.WriteEtc(managedSettings, `{"cleanupPeriodDays": 20}`)
			}
			secrets := map[string]string{}
			for _, file := range []string{"read-off", "attached-off", "read-on", "attached-on"} {
				secrets[file] = world.NewSecret()
				w.Write(file, "TOKEN="+secrets[file]+"\n")
			}
			restore := using(func(placeholder string) Block { return Bash("echo " + placeholder + " > copy") })
			term := w.startInTerminal(newAPI(Script{mainLane: {
				calls(Bash("cat .env")), says("answer 1"),
				restore, calls(Bash("cat read-off")), says("answer 2"),
				calls(Bash("cat read-on")), says("answer 3"),
			}}), "--permission-mode", "manual")
			term.converse(
				exchange{"go", "answer 1"},
				exchange{"/downshift off redact", "Off in this session: redact."},
				exchange{"see @attached-off now", "answer 2"},
				exchange{"/downshift on redact", nothingPaused},
				exchange{"see @attached-on now", "answer 3"},
			)
			s := term.exit()
			if strings.TrimSpace(w.Read("copy")) != old {
				t.Error("the old placeholder was not restored during the pause")
			}
			paused := s.lane(mainLane)[4].raw
			for _, file := range []string{"read-off", "attached-off"} {
				if !strings.Contains(paused, secrets[file]) {
					t.Errorf("%s was hidden during the pause", file)
				}
			}
			s.wantHidden(map[string]string{"old": old, "read-on": secrets["read-on"], "attached-on": secrets["attached-on"]})
		})
	}
}

func TestProjectsChoicesHoldAfterACd(t *testing.T) {
	t.Parallel()
	w := New(t)
	w.FakeGo()
	w.Write(UserSettings, Permissions("allow", "Bash"))
	w.Write("~/output/fail", world.PassingTests(60)+world.Failure+"\n")
	w.Write("~/elsewhere/small.log", world.BigLog(7e3))
	w.SetUp("--with", "stash")
	w.Write(userConfig, fmt.Sprintf(`{"projects": {%q: {"compact": {"enabled": false}, "stash": {"threshold": 5000}}}}`, w.Project))
	script := Commands(Bash("cd ~/elsewhere"), Bash("go test -v fail"), Bash("cat small.log"))
	s := w.Run(script, "--add-dir", w.Path("~/elsewhere"), "--permission-mode", "manual")
	world.Want(t, "the test run", s.result(1), world.PassLine, "!"+world.Footer)
	world.Want(t, "the log", s.result(2), "[ds-stash]")
}
