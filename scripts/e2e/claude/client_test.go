//go:build e2e

package claude

import (
	"fmt"
	"os"
	"testing"

	"downshift/scripts/e2e/world"
)

// command runs one of the client's own subcommands, which must succeed.
func (w *World) command(args ...string) string {
	w.T.Helper()
	stdout, stderr, code := w.Exec("", clientEnv, w.Client(w.program), args...)
	if code != 0 {
		w.T.Fatalf("claude %v exited %d:\n%s%s", args, code, stdout, stderr)
	}
	return stdout
}

// trustProject does what a user's answers to the first dialogs do: the theme, the API key and trust in the project.
func (w *World) trustProject() {
	w.Write("~/.claude.json", fmt.Sprintf(`{
		"hasCompletedOnboarding": true, "theme": "dark", "customApiKeyResponses": {"approved": [%q]},
		"projects": {%s: {"hasTrustDialogAccepted": true}}
	}`, apiKey, world.JSON(w.Project)))
}

// removeMods leaves only the command hooks, as in a client that is too old for mods.
func (w *World) removeMods() {
	w.T.Helper()
	if err := os.RemoveAll(w.Path("~/.claude/skills")); err != nil {
		w.T.Fatal(err)
	}
}

func text(words string) Block { return Block{Type: "text", Text: words} }

func says(words string) Turn { return calls(text(words)) }

var modes = []string{"manual", "auto", "plan"}

// withAndWithoutMods runs a test with the mods and with the command hooks alone. The test calls setUp when it is ready.
func withAndWithoutMods(t *testing.T, test func(t *testing.T, w *World, setUp func(args ...string))) {
	t.Helper()
	for _, setup := range []string{"mod", "hook"} {
		t.Run(setup, func(t *testing.T) {
			t.Parallel()
			w := New(t)
			test(t, w, func(args ...string) {
				w.SetUp(args...)
				if setup == "hook" {
					w.removeMods()
				}
			})
		})
	}
}

func inManualAndAuto(t *testing.T, test func(t *testing.T, mode []string)) {
	for _, mode := range []string{"manual", "auto"} {
		t.Run(mode, func(t *testing.T) {
			t.Parallel()
			test(t, []string{"--permission-mode", mode})
		})
	}
}

// mcpServer adds world's MCP server, and returns the arguments that make the client use it.
func (w *World) mcpServer() []string {
	w.FakeMCPServer()
	w.Setenv("ENABLE_TOOL_SEARCH=false")
	return []string{"--mcp-config", `{"mcpServers": {"demo": {"command": "mcp"}}}`}
}

// wantHidden checks that no request holds even a piece of any of the values.
func (s Session) wantHidden(values map[string]string) {
	s.t.Helper()
	for n, r := range s.requests {
		world.WantNoSecret(s.t, fmt.Sprintf("request %d (%s)", n, r.lane), r.raw, values)
	}
}
