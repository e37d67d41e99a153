// Package claude drives the real Claude Code against a scripted Messages API. Start with New, and give Run a Script.
//
// Its tests with the e2e build tag run the client. The release tests use the exported part too.
package claude

import (
	"net/http/httptest"
	"testing"

	"downshift/scripts/e2e/world"
)

// UserSettings is the user's settings file.
const UserSettings = "~/.claude/settings.json"

// program is the native binary from the client's platform package, so that no install script has to run.
const program = "@anthropic-ai/claude-code-*/claude"

// A World is a throwaway home in which the client can run.
type World struct {
	*world.World
	wantExit int    // the exit code that the client should have
	program  string // the version of the client that runs
}

// New makes a world in which nothing of ours is set up.
func New(t *testing.T) *World {
	t.Helper()
	return &World{World: world.New(t), program: program}
}

const apiKey = "made-up-key"

var clientEnv = []string{
	"ANTHROPIC_API_KEY=" + apiKey, "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1",
	"DISABLE_TELEMETRY=1", "DISABLE_ERROR_REPORTING=1", "DISABLE_AUTOUPDATER=1",
}

// Run runs "claude -p" in the project against a script.
func (w *World) Run(s Script, args ...string) Session {
	w.T.Helper()
	return w.runWithPrompt("go", s, args...)
}

func (w *World) runWithPrompt(prompt string, s Script, args ...string) Session {
	w.T.Helper()
	api := newAPI(s)
	server := httptest.NewServer(api)
	defer server.Close()
	env := append([]string{"ANTHROPIC_BASE_URL=" + server.URL}, clientEnv...)
	stdout, stderr, code := w.Exec(prompt, env, w.Client(w.program), append([]string{"-p"}, args...)...)
	if code != w.wantExit {
		w.T.Fatalf("claude exited %d:\n%s%s", code, stdout, stderr)
	}
	session := api.session(w.T)
	session.stdout = stdout
	return session
}
