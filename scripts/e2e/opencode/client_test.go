//go:build e2e

package opencode

import (
	"fmt"
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	"downshift/scripts/e2e/world"
)

// program is the native binary from the client's platform package, so that no install script has to run.
const program = "opencode-*-*/bin/opencode"

// A World is a throwaway home in which the client can run.
type World struct{ *world.World }

// newWorld makes the test parallel, and a world with the provider "mock". The settings are more top-level keys, each
// with a comma after it.
func newWorld(t *testing.T, settings string) *World {
	t.Parallel()
	w := &World{world.New(t)}
	model := func(input, output, cached float64, variants ...string) string {
		for i, v := range variants {
			variants[i] = fmt.Sprintf(`%[1]q: {"reasoningEffort": %[1]q}`, v)
		}
		return fmt.Sprintf(`{"tool_call": true, "limit": {"context": 200000, "output": 8000}, "headers": {"X-Key": %q},
			"cost": {"input": %g, "output": %g, "cache_read": %g}, "variants": {%s}}`,
			providerKey, input, output, cached, strings.Join(variants, ","))
	}
	w.Write("~/.config/opencode/opencode.json", fmt.Sprintf(`{%s
		"model": "mock/%[2]s", "autoupdate": false, "share": "disabled", "snapshot": false,
		"enabled_providers": ["mock"], "provider": {"mock": {
		"npm": "@ai-sdk/openai-compatible", "options": {"baseURL": "{env:MOCK_URL}", "apiKey": %q},
		"models": {%[2]q: %[4]s, %q: %s, %q: %s, "claude-haiku-9": %s}}}}`, settings, bigModel, providerKey,
		model(4, 20, 0.2, "low", "high"),
		smallModel, model(0.1, 0.5, 0.01, "low", "high"),
		gptModel, model(5, 30, 0.5),
		model(4, 20, 0.2, "low")))
	w.KeepVaults()
	w.Setenv("OPENAI_API_KEY="+providerKey, "MY_GATEWAY="+providerKey, "PWD="+w.Project,
		"npm_config_offline=true") // with a plugin present, start-up tries to install a package
	for _, feature := range []string{"AUTOUPDATE", "MODELS_FETCH", "DEFAULT_PLUGINS", "LSP_DOWNLOAD", "CLAUDE_CODE"} {
		w.Setenv("OPENCODE_DISABLE_" + feature + "=1")
	}
	return w
}

// run runs "opencode run" in the project against a script. The arguments end with the prompt.
func (w *World) run(script script, args ...string) *session {
	w.T.Helper()
	run := &session{t: w.T, script: script, served: map[string]int{}}
	// A run that ends during the client's own package install leaves a lock, for which the next would wait a minute.
	_ = os.RemoveAll(w.Path("~/.local/state/opencode/locks"))
	server := httptest.NewServer(run)
	stdout, stderr, code := w.Exec("", []string{"MOCK_URL=" + server.URL}, w.Client(program), append([]string{"run"}, args...)...)
	server.Close()
	run.output = stdout + stderr
	if code != 0 {
		w.T.Fatalf("opencode exited %d:\n%s", code, run.output)
	}
	return run
}

// spy puts a script in a binary's place that notes its input and environment in ~/spied and then runs it.
func (w *World) spy(names ...string) {
	for _, name := range names {
		w.Write("~/bin/"+name, fmt.Sprintf(`#!/bin/sh
[ $1 = hook ] || exec '%[1]s' "$@"
f=$(mktemp "$HOME/spied/%[2]s.XXXXXX")
env >"$f"
tee -a "$f" | '%[1]s' "$@"
`, w.Built(name), name))
	}
	w.Write("~/spied/.keep", "")
}

// register runs a copy of ds-setup, which finds the binaries in ~/bin.
func (w *World) register(args string) {
	w.T.Helper()
	w.Install("~/bin", "ds-setup")
	w.Sh("ds-setup --harness opencode " + args)
}
