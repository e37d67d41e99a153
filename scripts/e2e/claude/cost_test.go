//go:build e2e

package claude

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"downshift/scripts/e2e/world"
)

// countStarts sets our tools up behind scripts that note each start of a binary.
func (w *World) countStarts(args ...string) {
	w.Install("~/bin", world.Binaries()...)
	if _, stderr, code := w.Exec("", nil, w.Path("~/bin/ds-setup"), args...); code != 0 {
		w.T.Fatal(stderr)
	}
	for _, name := range world.HookBinaries() {
		w.Write("~/shim", fmt.Sprintf("#!/bin/sh\necho %s >> \"$HOME/starts\"\nexec '%s' \"$@\"\n", name, w.Built(name)))
		w.Sh(`rm ~/bin/` + name + ` && install -m 755 ~/shim ~/bin/` + name)
	}
}

// startsOf returns the binaries that start for a call, in a session that has run a command before.
func (w *World) startsOf(call Block) (names []string) {
	w.Run(Script{mainLane: {
		calls(Bash("echo first")),
		func(*Request) []Block {
			w.Write("~/starts", "")
			return []Block{call}
		},
		func(*Request) []Block {
			names = slices.Sorted(strings.FieldsSeq(w.Read("~/starts")))
			return []Block{text("done")}
		},
	}}, "--permission-mode", "manual")
	return names
}

func TestProcessesOfARoutineCall(t *testing.T) {
	all := []string{"--with", "redact,stash,guard"}
	for _, c := range []struct {
		name string
		args []string
		call Block
		want string
	}{
		// Each tool's command hooks start, because no condition of the client's can tell that the mod is loaded.
		{"echo", nil, Bash("echo hello"), "ds-compact ds-compact"},
		{"echo with all tools", all, Bash("echo hello"), "ds-compact ds-compact ds-guard ds-redact ds-redact ds-redact"},
		{"read with all tools", all, toolUse("Read", map[string]string{"file_path": "notes.txt"}), "ds-redact ds-redact ds-redact"},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			w := New(t)
			w.Write("notes.txt", "hello\n")
			w.countStarts(c.args...)
			if got := strings.Join(w.startsOf(c.call), " "); got != c.want {
				t.Errorf("started %q, want %q", got, c.want)
			}
		})
	}
}

func TestACommandThatIsListedDuringASessionIsWrapped(t *testing.T) {
	w := New(t)
	w.SetUp()
	w.Write("~/output", world.PassingTests(60)+"PASS\n")
	w.Sh(`printf '#!/bin/sh\ncat ~/output\n' > verify && chmod +x verify`)
	s := w.Run(Script{mainLane: {
		calls(Bash("echo first")),
		func(*Request) []Block {
			w.Write("~/.downshift/config.json", `{"compact": {"commands": ["./verify"]}}`)
			return []Block{Bash("./verify")}
		},
	}}, "--permission-mode", "auto")
	s.WantShort(1, "PASS")
	if got := world.JSON(w.Records("compaction")); !strings.Contains(got, "wrapped") {
		t.Errorf("the run was not wrapped: %s", got)
	}
}

func TestTheOldestClientSkipsTheModsProcessToo(t *testing.T) {
	w := New(t)
	w.program = oldestProgram
	w.countStarts()
	if got := w.startsOf(Bash("echo hello")); len(got) != 2 {
		t.Errorf("an echo started %q, want only the two command hooks", got)
	}
	if got := w.startsOf(Bash("git status")); len(got) != 3 {
		t.Errorf("git started %q, want the mod's process too", got)
	}
}
