//go:build e2e && unix

package claude

import (
	"slices"
	"strings"
	"testing"

	"downshift/scripts/e2e/world"
)

func TestScreenIsAsTheFirstTenMinutesShowIt(t *testing.T) {
	t.Parallel()
	w := New(t)
	blocks := world.Blocks(w.Read(world.InRepo("docs/first-ten-minutes.md")))
	blocks = slices.DeleteFunc(blocks, func(b world.Block) bool { return !strings.HasPrefix(b.Text, "❯ ") })
	if len(blocks) != 1 {
		t.Fatalf("the page has %d samples of the screen, want one", len(blocks))
	}
	prompt, _, _ := strings.Cut(strings.TrimPrefix(blocks[0].Text, "❯ "), "\n")

	w.FakeGo()
	w.Write(UserSettings, Permissions("allow", "Bash"))
	w.SetUp()
	lookup := AgentCall{Description: "Find the retry limit", Type: "Explore", Prompt: world.RetryLookup}
	term := w.startInTerminal(newAPI(Script{
		mainLane:      {calls(lookup.block()), calls(Bash("go test -v fail")), says("all done")},
		lookup.Prompt: {calls(Bash("pwd"))},
	}), "--model", "opus", "--permission-mode", "acceptEdits")
	term.send(prompt)
	term.awaitAnswer("all done")
	term.awaitSubagents()
	term.Until("the subagent's usage in the log", func() bool { return len(w.Records("usage")) > 0 })
	term.send("/downshift")
	term.Await(nothingPaused)

	// The subagent runs in the background, so the order of the lines varies.
	screen := term.Screen()
	for line := range strings.Lines(blocks[0].Text) {
		if !world.IsSampleOf("...\n"+line+"...", screen) {
			t.Errorf("the page shows %q, but the screen is:\n%s", line, screen)
		}
	}
}
