//go:build e2e

package gemini

import (
	"net/http/httptest"
	"testing"

	"downshift/scripts/e2e/world"
)

func (w *World) runInTerminal(api *modelAPI, args ...string) *world.Terminal {
	w.T.Helper()
	server := httptest.NewServer(api)
	w.T.Cleanup(server.Close)
	argv, env := w.commandLine(server.URL, args...)
	return w.StartInTerminal(env, argv[0], argv[1:]...)
}

func TestGeminiInATerminal(t *testing.T) {
	// On a busy machine the client loses the end of a command's output when it runs that on a terminal too.
	w := newWorld(t, `, "tools": {"shell": {"enableInteractiveShell": false}}`)
	w.Write("~/bin/npm", "#!/bin/sh\necho npm has run\n")
	w.Write("~/bin/cargo", "#!/bin/sh\necho cargo has run\n")
	w.Write("app.log", world.ServerLog("FATAL the disk is full"))
	w.Write("~/.gemini/policies/mine.toml", rule("run_shell_command", "cargo publish", "deny")+
		rule("run_shell_command", "npm", "allow")+"modes = [\"default\"]\n")
	w.register("--with stash,guard")
	api := &modelAPI{script: script{"": {shell("cat app.log"), getStored, shell("cargo publish"), shell("npm publish")}}}
	term := w.runInTerminal(api, "-i", "go")
	// No key is pressed before this, so the calls up to it have asked nothing.
	term.Await("Allow once")
	term.Await("ds-guard asks first")
	term.PressUntil(world.Enter, "the last answer", func() bool { return term.Shows("all done") })

	api.mu.Lock()
	defer api.mu.Unlock()
	r := session{t: t, requests: api.requests}.results("", 4)
	world.Want(t, "a summary", r[0].Output, "ds-stash get")
	world.Want(t, "a retrieval, by our rule", r[1].Output, "/items/300 ")
	world.Want(t, "a doubtful command that a rule denies, which a question would let run", r[2].Error, "cannot ask")
	world.Want(t, "a doubtful command that the user has approved", r[3].Output, "npm has run")
}
