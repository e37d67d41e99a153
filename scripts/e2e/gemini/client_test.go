//go:build e2e

package gemini

import (
	"net/http/httptest"
	"os/exec"
	"strings"
	"testing"

	"downshift/scripts/e2e/world"
)

const proModel = "gemini-3.1-pro-preview"

// A World is a throwaway home in which the client can run.
type World struct{ *world.World }

// newWorld makes the test parallel, and a world with a trusted project and our binaries on PATH.
// The settings are more top-level keys, each after a comma.
func newWorld(t *testing.T, settings string) *World {
	t.Helper()
	t.Parallel()
	w := &World{world.New(t)}
	w.KeepVaults()
	w.Write("~/.gemini/settings.json", `{
  // The client takes comments.
  "security": {"auth": {"selectedType": "gemini-api-key"}},
  "general": {"enableAutoUpdate": false, "enableAutoUpdateNotification": false},
  "privacy": {"usageStatisticsEnabled": false}`+settings+"\n}\n")
	w.Write("~/.gemini/trustedFolders.json", `{`+world.JSON(w.Project)+`: "TRUST_FOLDER"}`)
	w.Write("~/.downshift/config.json", `{"guard": {"judge": false}}`)
	w.Install("~/bin", append([]string{"ds-setup", "ds-doctor"}, world.HookBinaries()...)...)
	return w
}

// register runs the copy of ds-setup that is on PATH, which then registers the tools by their names.
func (w *World) register(args ...string) {
	w.T.Helper()
	w.Sh("ds-setup --harness gemini-cli " + strings.Join(args, " "))
}

// commandLine returns the client's command line and variables.
func (w *World) commandLine(url string, args ...string) (argv, env []string) {
	w.T.Helper()
	bundle := w.Client("@google/gemini-cli/bundle/gemini.js")
	node, err := exec.LookPath("node")
	if err != nil {
		w.T.Fatal("Gemini CLI needs node:", err)
	}
	return append([]string{node, bundle, "-m", proModel}, args...), []string{"GEMINI_API_KEY=made-up-key", "GOOGLE_GEMINI_BASE_URL=" + url}
}

// A session is what one run of the client did.
type session struct {
	t              *testing.T
	stdout, stderr string
	requests       []*request
}

// run runs "gemini -p" in the project against a script.
func (w *World) run(s script, args ...string) session {
	w.T.Helper()
	return w.runWith(&modelAPI{script: s}, "go", args...)
}

func (w *World) runWith(api *modelAPI, prompt string, args ...string) session {
	w.T.Helper()
	server := httptest.NewServer(api)
	argv, env := w.commandLine(server.URL, append(args, "-p", prompt)...)
	stdout, stderr, code := w.Exec("", env, argv[0], argv[1:]...)
	server.Close()
	if code != 0 {
		w.T.Fatalf("gemini exited %d:\n%s%s", code, stdout, stderr)
	}
	return session{w.T, stdout, stderr, api.requests}
}

func (s session) lane(name string) (requests []*request) {
	for _, r := range s.requests {
		if r.lane == name {
			requests = append(requests, r)
		}
	}
	return requests
}

// results returns all that an agent got from its tools, which must be so many.
func (s session) results(lane string, want int) []result {
	s.t.Helper()
	requests := s.lane(lane)
	if len(requests) == 0 || len(requests[len(requests)-1].results()) != want {
		s.t.Fatalf("agent %q made %d requests and did not get %d results:\n%s%s", lane, len(requests), want, s.stdout, s.stderr)
	}
	return requests[len(requests)-1].results()
}

// wantRequests checks the number of all requests, which also shows that our hooks caused none.
func (s session) wantRequests(n int) {
	s.t.Helper()
	if len(s.requests) != n {
		s.t.Errorf("%d requests, of which %d were the client's own; want %d", len(s.requests), len(s.lane(sideLane)), n)
	}
}

func (s session) wantHidden(secret string) {
	s.t.Helper()
	for i, r := range s.requests {
		if at := strings.Index(r.body, secret); at >= 0 {
			s.t.Errorf("request %d has the secret, after: %s", i, r.body[max(0, at-200):at])
		}
	}
}

// rule returns a rule for a policy file. With a prefix it is about the shell commands that start so.
func rule(tool, prefix, decision string) string {
	rule := "[[rule]]\ntoolName = " + world.JSON(tool) + "\ndecision = " + world.JSON(decision) + "\npriority = 100\n"
	if prefix != "" {
		rule += "commandPrefix = " + world.JSON(prefix) + "\n"
	}
	return rule
}

// noisyGo is a "go" whose tests print much, and with "./bad" fail.
const noisyGo = `#!/bin/sh
for i in $(seq ${CASES:-60}); do printf '=== RUN   TestCase%s\n--- PASS: TestCase%s (0.00s)\n' $i $i; done
if [ "$3" = ./bad ]; then
	printf -- '=== RUN   TestBad\n    bad_test.go:7: got %s\n--- FAIL: TestBad (0.00s)\nFAIL\nFAIL\tshop\t0.01s\n' "$(cat token)"
	exit 1
fi
printf 'PASS\nok  \tshop\t0.01s\n'
`
