package release

import (
	"io/fs"
	"os"
	"strings"
	"testing"

	"downshift/scripts/e2e/claude"
	"downshift/scripts/e2e/world"
)

// The fixture is a home after one run of ds-setup, in version 1 of the journal. Never write it anew.
func homeWithJournalV1(t *testing.T) *world.World {
	w := world.New(t)
	fixture := os.DirFS("testdata/journal-v1")
	err := fs.WalkDir(fixture, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		text, err := fs.ReadFile(fixture, path)
		w.Write("~/."+path, strings.ReplaceAll(string(text), "@HOME@", w.Home))
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return w
}

func TestJournalV1StillReverses(t *testing.T) {
	for _, flag := range []string{"--undo", "--uninstall"} {
		w := homeWithJournalV1(t)
		w.SetUp(flag)
		if got := w.Read(claude.UserSettings); got != "{\n    \"model\": \"opus\"\n}\n" || w.Read("~/.downshift/setup.json") != "" {
			t.Errorf("after %s:\n%s", flag, got)
		}
	}
}

func TestChoicesV1StillHold(t *testing.T) {
	w := homeWithJournalV1(t)
	w.Write(claude.UserSettings, "{}")
	if out := w.Output("", "ds-setup", "--harness", "claude-code"); !strings.Contains(out, "claude-code: set up ds-guard\n") {
		t.Error(out)
	}
}
