package docs

import (
	"path/filepath"
	"strings"
	"testing"

	"downshift/scripts/e2e/world"
)

func TestDemoIsShortAndShowsEachTool(t *testing.T) {
	const mostLines = 60
	r := newReader(t)
	// The user's own settings must not reach the demo.
	r.Write("~/.downshift/config.json", `{"route": {"enabled": false}}`)
	r.Setenv("DOWNSHIFT_NO_ROUTE=1", "DOWNSHIFT_EXEC=0", "DEMO="+world.InRepo("scripts/demo.sh"), "BIN="+filepath.Dir(r.Built("ds-route")))
	output, err := r.run(`sh "$DEMO" "$BIN"`)
	if err != nil {
		t.Fatal(err)
	}
	if lines := strings.Count(output, "\n"); lines > mostLines {
		t.Errorf("the demo has %d lines, want at most %d", lines, mostLines)
	}
	world.Want(t, "the demo", output, "!{", "!PASS", "!Not counted", "!Not replayed")
	scenes := [][]string{
		{"made-up history", "3 sessions", "Cache lost in pauses", "ds-setup --with route"},
		{"Find the retry limit", "to haiku", "Design offline sync", "stayed on claude-opus", "!went up"},
		{"escalation", "to sonnet", "then went up to claude-opus"},
		{"compaction", "discount = 5, want 4", world.Footer},
	}
	shown := strings.Split(output, "\n== ")[1:]
	if len(shown) != len(scenes) {
		t.Fatalf("want %d headings in:\n%s", len(scenes), output)
	}
	for i, parts := range scenes {
		world.Want(t, "the demo", shown[i], parts...)
	}
	left, err := r.run(`find ~/.downshift ~/.claude "$TMPDIR" -mindepth 1 ! -name config.json`)
	if left != "" || err != nil {
		t.Errorf("the demo has left files: %s%v", left, err)
	}
}
