//go:build e2e && unix

package claude

import (
	"os"
	"testing"

	"downshift/scripts/e2e/world"
)

func TestStatsStatusLineIsOnTheScreen(t *testing.T) {
	t.Parallel()
	w := New(t)
	w.Install("~/bin", "ds-stats")
	w.Write("~/.claude/settings.json", `{"statusLine": {"type": "command", "command": "ds-stats statusline"}}`)
	w.SetUp()
	term := w.startInTerminal(newAPI(Spawns(AgentCall{Prompt: world.Lookup})))
	term.Await("downshift: nothing changed yet")
	term.send("look it up")
	term.Await("downshift: 1 moved, est. ")
}

func TestTheDefaultToolsDeleteOldMonthsOfTheLog(t *testing.T) {
	t.Parallel()
	const old = "~/.downshift/events-2020-01.jsonl"
	w := New(t)
	w.FakeGo()
	w.SetUp()
	w.Write("~/.downshift/config.json", `{"log": {"keep_months": 1}}`)
	w.Write(old, "{}\n")
	w.Run(Commands(Bash("go test -v pass")))
	if _, err := os.Stat(w.Path(old)); err == nil {
		t.Error("the old month is still there")
	}
}
