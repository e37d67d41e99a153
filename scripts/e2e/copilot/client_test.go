//go:build e2e

package copilot

import (
	"net/http/httptest"
	"os"
	"sync"
	"testing"

	"downshift/scripts/e2e/world"
)

// program is the native binary from the client's platform package.
const program = "@github/copilot-*-*/copilot"

// unpacked is where the client unpacks itself on its first run. All worlds share it, which saves each a few seconds.
var (
	unpacked   = world.InRepo(".cache/e2e/copilot")
	unpackOnce sync.Once
)

// A World is a throwaway home in which the client can run.
type World struct{ *world.World }

// newWorld makes the test parallel, and a world in which the client is offline, with a custom provider and no log-in.
func newWorld(t *testing.T) *World {
	t.Parallel()
	w := &World{world.New(t)}
	w.Write("~/.copilot/config.json", `{"trustedFolders": [`+world.JSON(w.Project)+`]}`)
	w.Write("~/.cache/.keep", "")
	if err := os.MkdirAll(unpacked, 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.Symlink(unpacked, w.Path("~/.cache/copilot")); err != nil {
		t.Fatal(err)
	}
	w.KeepVaults()
	w.Setenv("COPILOT_OFFLINE=true", "COPILOT_AUTO_UPDATE=false", "COPILOT_MODEL="+bigModel, "COPILOT_PROVIDER_API_KEY=made-up-key")
	unpackOnce.Do(func() { w.Exec("", nil, w.Client(program), "help") })
	return w
}

// serve starts the API for a script, and returns the variable that points the client at it.
func (w *World) serve(script script) (*session, []string) {
	run := &session{t: w.T, script: script, served: map[string]int{}}
	server := httptest.NewServer(run)
	w.T.Cleanup(server.Close)
	return run, []string{"COPILOT_PROVIDER_BASE_URL=" + server.URL + "/v1"}
}

// run runs the client in the project against a script. The arguments are all of the client's, such as
// "--allow-all-tools", "-p", "go".
func (w *World) run(script script, args ...string) *session {
	w.T.Helper()
	run, env := w.serve(script)
	stdout, stderr, code := w.Exec("", env, w.Client(program), append([]string{"--no-color"}, args...)...)
	run.output = stdout + stderr
	if code != 0 {
		w.T.Fatalf("copilot exited %d:\n%s", code, run.output)
	}
	return run
}

// register runs ds-setup for this client.
func (w *World) register() {
	w.T.Helper()
	w.SetUp("--harness", "copilot-cli")
}

// A format is one of the two in which the client sends events, with the ds-setup arguments and the file that choose it.
type format struct{ name, setup, file string }

var (
	ownFormat    = format{"own format", "--harness copilot-cli", "~/.copilot/hooks/downshift.json"}
	claudeFormat = format{"Claude Code's format", "--harness claude-code --scope project", ".claude/settings.json"}
)

// inBothFormats runs a test once for each format.
func inBothFormats(t *testing.T, test func(*testing.T, format)) {
	t.Parallel()
	for _, f := range []format{ownFormat, claudeFormat} {
		t.Run(f.name, func(t *testing.T) { test(t, f) })
	}
}

// registerOnPath sets up the default tools and the listed ones. The binaries are on PATH, where a rule can name them.
func (w *World) registerOnPath(f format, with string) {
	w.T.Helper()
	w.Install("~/bin", append(world.HookBinaries(), "ds-setup")...)
	w.Write("~/.downshift/config.json", `{"guard": {"judge": false}, "redact": {"notify": true}}`)
	w.Sh("ds-setup " + f.setup + " --with " + with)
}

func TestCopilotRunsAScript(t *testing.T) {
	w := newWorld(t)
	run := w.run(script{mainLane: {bash("echo parent"), task("explore", world.Lookup)}, "parseConfig": {bash("echo child")}},
		"--allow-all-tools", "-p", "go")
	run.want(0, "parent")
	run.want(1, "Done.")
	world.Want(t, "the subagent's result", run.result("parseConfig", 0), "child")
}
