package setup

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"downshift/pkg/tools"
)

func TestUndoGoesBackOneRunAtATime(t *testing.T) {
	h := newHome(t)
	h.write(h.settings, "{ \"model\" : \"opus\" }\n")
	var earlier []map[string]string
	for _, step := range []struct {
		makePlan planner
		flags    flags
	}{{Install, flags{}}, {Install, flags{with: "redact", without: "route"}}, {Uninstall, flags{}}} {
		earlier = append(earlier, h.files())
		h.run(step.makePlan, step.flags)
	}
	for i, want := range slices.Backward(earlier) {
		checkContains(t, h.run(Undo, flags{}), "Undid the run of")
		if !maps.Equal(h.files(), want) {
			t.Fatalf("the files are not as before run %d", i+1)
		}
	}
	checkContains(t, h.run(Undo, flags{}), "There is no run to undo.")
}

func TestUndoKeepsALaterEdit(t *testing.T) {
	h := newHome(t)
	h.write(h.settings, `{"model":"opus"}`)
	h.run(Install, flags{})
	want := strings.Replace(h.read(h.settings), "opus", "sonnet", 1)
	h.run(Install, flags{with: "guard"})
	h.write(h.settings, strings.Replace(h.read(h.settings), "opus", "sonnet", 1))

	checkContains(t, h.run(Undo, flags{}), "only our part of it is put back")
	if got := h.read(h.settings); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestUninstallLeavesEveryFileAsItWas(t *testing.T) {
	h := newHome(t)
	h.write(h.settings, `{"hooks": {}}`) // only the backup knows that this empty object is the user's
	before := h.files()
	h.run(Install, flags{harness: "claude-code codex"})
	h.run(Install, flags{harness: "claude-code", with: "redact stash"})
	h.run(Install, flags{harness: "claude-code", scope: "project", with: "guard"})

	checkContains(t, h.run(Uninstall, flags{}), "Removed our hooks and mods", "Kept in "+h.state+": backups.")
	if after := h.files(); !maps.Equal(after, before) {
		t.Errorf("got %v, want %v", after, before)
	}
	if choices := h.read(filepath.Join(h.state, "setup.json")); choices != "" {
		t.Errorf("the choices are kept: %s", choices)
	}
	checkContains(t, h.run(Uninstall, flags{}), "Nothing of ours is registered.")
}

func TestUninstallKeepsALaterEdit(t *testing.T) {
	h := newHome(t)
	h.write(h.settings, `{"model":"opus"}`)
	h.run(Install, flags{})
	h.write(h.settings, strings.Replace(h.read(h.settings), "opus", "sonnet", 1))
	h.run(Uninstall, flags{})
	if got := h.read(h.settings); got != `{"model":"sonnet"}` {
		t.Errorf("got %s", got)
	}
}

func TestUninstallKeepsToTheNamedScopeAndClient(t *testing.T) {
	h := newHome(t)
	h.run(Install, flags{harness: "claude-code codex", with: "guard", without: "compact"})
	h.run(Install, flags{harness: "claude-code", scope: "project"})

	h.run(Uninstall, flags{scope: "project"})
	h.checkRegistered("claude-code", h.project)
	h.run(Uninstall, flags{harness: "codex"})
	h.checkRegistered("codex", "")
	h.checkRegistered("claude-code", "", tools.Route, tools.Guard)

	// The user's choices have outlived both.
	h.run(Install, flags{harness: "codex"})
	h.checkRegistered("codex", "", tools.Route, tools.Guard)
}

func TestAFileOfOursThatBecameALinkIsEmptiedAndNotRemoved(t *testing.T) {
	needPOSIX(t)
	for name, makePlan := range map[string]planner{"undo": Undo, "uninstall": Uninstall} {
		t.Run(name, func(t *testing.T) {
			h := newHome(t)
			h.run(Install, claudeCode)
			moved := filepath.Join(h.dir, "dotfile.json")
			h.must(os.Rename(h.settings, moved))
			h.must(os.Symlink(moved, h.settings))
			h.run(makePlan, flags{})
			if got := strings.TrimSpace(h.read(h.settings)); got != "{}" {
				t.Errorf("the link leads to %q", got)
			}
		})
	}
}
