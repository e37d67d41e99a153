//go:build e2e

package docs

import (
	"os"
	"strings"
	"testing"

	"downshift/scripts/e2e/world"
)

// newcomer returns a reader who has Claude Code, and is in a fresh clone.
func newcomer(t *testing.T) reader {
	t.Helper()
	r := newReader(t)
	r.Project = r.Clone()
	r.Write("~/bin/.keep", "")
	if err := os.Symlink(r.Client("@anthropic-ai/claude-code-*/claude"), r.Path("~/bin/claude")); err != nil {
		t.Fatal(err)
	}
	// The tests cannot run themselves, so it is enough that CI runs that very line.
	r.instead = map[string]string{"make test": "grep -x 'make test' .ci/run"}
	return r
}

func TestCommandsOfTheReadmeWork(t *testing.T) {
	r := newcomer(t)
	if _, err := r.follow(r.Read("README.md")); err != nil {
		t.Fatal(err)
	}
	world.Want(t, "the client's settings at the end", r.Read("~/.claude/settings.json"), "!ds-")
	if !r.Exists("~/.downshift/backups") || r.Exists("~/.local/bin/ds-route") {
		t.Error("the README must set the tools up, and then remove them")
	}
}

func TestCommandsOfTheFirstTenMinutesWork(t *testing.T) {
	r := newcomer(t)
	r.first = map[string]string{
		"bin/ds-stats bill": "go run ./scripts/madeup history ~",
		"ds-stats":          "go run ./scripts/madeup week ~",
	}
	unchecked, err := r.follow(r.Read("docs/first-ten-minutes.md"))
	if err != nil {
		t.Fatal(err)
	}
	// TestScreenIsAsTheFirstTenMinutesShowIt checks the client's screen, which starts with a prompt.
	for _, sample := range unchecked {
		if !strings.HasPrefix(sample, "❯ ") {
			t.Errorf("this sample must come right after its command:\n%s", sample)
		}
	}
	world.Want(t, "the HTML report", r.Read("~/report.html"), "<html", "Too early to measure")
}
