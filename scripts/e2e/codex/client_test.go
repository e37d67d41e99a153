//go:build e2e

package codex

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http/httptest"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"downshift/pkg/shell"
	"downshift/scripts/e2e/world"
)

// A World has the client's settings, and an API that serves its built-in list of models as the account's.
type World struct {
	*world.World
	program string
	api     *responsesAPI
	exit    int // the exit code that the client should have
}

func newWorld(t *testing.T, settings string) *World {
	t.Helper()
	w := &World{World: world.New(t), api: &responsesAPI{}}
	w.program = w.Client("@openai/codex-*/vendor/*/bin/codex")
	// The client keeps a directory in /tmp for each user id. Our user namespace shows every user as root, whose
	// directory they cannot use, so the client is started under their own id again.
	if ids := strings.Fields(w.Read("/proc/self/uid_map")); len(ids) == 3 && ids[0] != ids[1] {
		w.Write("~/script", "#!/bin/sh\nexec unshare --map-user="+ids[1]+" --map-group="+ids[1]+" "+shell.Quote(w.program)+` "$@"`)
		w.Sh("cp ~/script ~/as-user") // Another process writes what is run, for the reason that Install gives.
		w.program = w.Path("~/as-user")
	}
	w.Setenv("MOCK_API_KEY=made-up-key", "XDG_RUNTIME_DIR="+t.TempDir())
	w.api.models, _, _ = w.Exec("", nil, w.program, "debug", "models", "--bundled")
	server := httptest.NewServer(w.api)
	t.Cleanup(server.Close)
	// The home is under /tmp, which the sandbox must leave out to keep commands from writing there.
	w.Write("~/.codex/config.toml", fmt.Sprintf(`model = "gpt-6.2-sol"
model_reasoning_effort = "high"
model_provider = "mock"
check_for_update_on_startup = false
%s
[analytics]
enabled = false
[sandbox_workspace_write]
exclude_slash_tmp = true
[model_providers.mock]
name = "mock"
base_url = "%[2]s/v1"
model_catalog_url = "%[2]s/v1/models"
env_key = "MOCK_API_KEY"
request_max_retries = 0
stream_max_retries = 0
[projects.%[3]s]
trust_level = "trusted"
`, settings, server.URL, world.JSON(w.Project)))
	return w
}

// edit changes every occurrence of a text in a file, which must have one.
func (w *World) edit(name, old, replacement string) {
	w.T.Helper()
	if !strings.Contains(w.Read(name), old) {
		w.T.Fatalf("%s has no %q", name, old)
	}
	w.Write(name, strings.ReplaceAll(w.Read(name), old, replacement))
}

// start runs ds-setup, and then trusts the hooks, which ds-setup leaves to the user.
func (w *World) start(args ...string) {
	w.T.Helper()
	w.SetUp(append([]string{"--harness", "codex"}, args...)...)
	w.trust()
}

// run plays the steps in "codex exec", and returns the requests and the main agent's results.
func (w *World) run(args []string, steps ...step) (requests []request, results []string) {
	w.T.Helper()
	w.script(steps)
	stdout, stderr, code := w.Exec("go", nil, w.program, append([]string{"exec", "--skip-git-repo-check"}, args...)...)
	if code != w.exit {
		w.T.Fatalf("codex exited %d:\n%s%s", code, stdout, stderr)
	}
	return w.outcome(len(steps))
}

func (w *World) script(steps []step) {
	w.api.mu.Lock()
	defer w.api.mu.Unlock()
	w.api.steps = steps
	w.api.requests = nil
}

// outcome returns the requests and the main agent's results. That agent must have made one request for each step, and
// one to end.
func (w *World) outcome(steps int) (requests []request, results []string) {
	w.T.Helper()
	w.api.mu.Lock()
	defer w.api.mu.Unlock()
	main := slices.DeleteFunc(slices.Clone(w.api.requests), func(r request) bool { return r.child })
	if steps == 0 {
		return w.api.requests, nil
	}
	if len(main) != steps+1 || len(main[steps].results()) != steps {
		w.T.Fatalf("the main agent made %d requests for %d steps", len(main), steps)
	}
	return w.api.requests, main[steps].results()
}

// An appServer is "codex app-server", through which the client's own interfaces work.
type appServer struct {
	t     *testing.T
	in    io.Writer
	out   *bufio.Reader
	close func()
}

type message struct {
	ID, Params, Result, Error json.RawMessage
	Method                    string
}

func (w *World) serve() *appServer {
	w.T.Helper()
	ctx, cancel := context.WithTimeout(w.T.Context(), 2*time.Minute)
	cmd := exec.CommandContext(ctx, w.program, "app-server")
	cmd.Dir = w.Project
	cmd.Env = w.Env
	in, _ := cmd.StdinPipe()
	out, _ := cmd.StdoutPipe()
	if err := cmd.Start(); err != nil {
		w.T.Fatal(err)
	}
	s := &appServer{w.T, in, bufio.NewReader(out), func() { _ = in.Close(); _ = cmd.Wait(); cancel() }}
	s.call("initialize", `{"clientInfo":{"name":"test","version":"1"}}`, &struct{}{})
	return s
}

func (s *appServer) next() (m message) {
	s.t.Helper()
	line, err := s.out.ReadBytes('\n')
	if err != nil || json.Unmarshal(line, &m) != nil || m.Error != nil {
		s.t.Fatalf("app-server: %v: %s", err, line)
	}
	return m
}

func (s *appServer) call(method, params string, result any) {
	s.t.Helper()
	fmt.Fprintf(s.in, `{"id":"test","method":%q,"params":%s}`+"\n", method, params)
	m := s.next()
	for m.Result == nil {
		m = s.next()
	}
	if err := json.Unmarshal(m.Result, result); err != nil {
		s.t.Fatal(err)
	}
}

type listedHook struct{ Key, Command, CurrentHash, TrustStatus string }

func (w *World) hooks() []listedHook {
	w.T.Helper()
	s := w.serve()
	defer s.close()
	var list struct {
		Data []struct {
			Hooks    []listedHook
			Warnings []string
		}
	}
	s.call("hooks/list", `{"cwds":[`+world.JSON(w.Project)+`]}`, &list)
	if len(list.Data[0].Warnings) > 0 {
		w.T.Errorf("the client warns: %q", list.Data[0].Warnings)
	}
	return list.Data[0].Hooks
}

// trust does what the user does in /hooks.
func (w *World) trust() {
	w.T.Helper()
	state := map[string]map[string]string{}
	for _, h := range w.hooks() {
		state[h.Key] = map[string]string{"trusted_hash": h.CurrentHash}
	}
	s := w.serve()
	defer s.close()
	s.call("config/batchWrite", `{"edits":[{"keyPath":"hooks.state","mergeStrategy":"upsert","value":`+world.JSON(state)+`}]}`, &struct{}{})
}

// asks plays the steps with a user who declines everything, and returns what they were asked to approve.
func (w *World) asks(policy string, steps ...step) (commands, results []string) {
	w.T.Helper()
	w.script(steps)
	s := w.serve()
	defer s.close()
	var started struct{ Thread struct{ ID string } }
	s.call("thread/start", `{"approvalPolicy":`+world.JSON(policy)+`}`, &started)
	s.call("turn/start", `{"threadId":`+world.JSON(started.Thread.ID)+`,"input":[{"type":"text","text":"go"}]}`, &struct{}{})
	for m := s.next(); m.Method != "turn/completed"; m = s.next() {
		if strings.HasSuffix(m.Method, "/requestApproval") {
			var asked struct{ Command string }
			_ = json.Unmarshal(m.Params, &asked)
			commands = append(commands, asked.Command)
			fmt.Fprintf(s.in, `{"id":%s,"result":{"decision":"decline"}}`+"\n", m.ID)
		}
	}
	_, results = w.outcome(len(steps))
	return commands, results
}
