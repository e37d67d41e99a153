//go:build e2e

package opencode

import (
	"bufio"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"downshift/scripts/e2e/world"
)

// serve starts the server that the terminal interface talks to, and returns a function that posts to it.
func (w *World) serve(run *session) func(path, body string) []byte {
	w.T.Helper()
	api := httptest.NewServer(run)
	cmd := exec.CommandContext(w.T.Context(), w.Client(program), "serve", "--hostname", "127.0.0.1", "--port", "0")
	cmd.Dir = w.Project
	cmd.Env = append(slices.Clone(w.Env), "MOCK_URL="+api.URL)
	stdout, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		w.T.Fatal(err)
	}
	w.T.Cleanup(func() { _ = cmd.Wait(); api.Close() })
	address := ""
	for lines := bufio.NewScanner(stdout); address == "" && lines.Scan(); {
		_, address, _ = strings.Cut(lines.Text(), "listening on ")
	}
	return func(path, body string) []byte {
		response, err := (&http.Client{Timeout: 2 * time.Minute}).Post(address+path, "application/json", strings.NewReader(body))
		if err != nil {
			w.T.Fatal(err)
		}
		defer func() { _ = response.Body.Close() }()
		answer, _ := io.ReadAll(response.Body)
		if response.StatusCode >= 300 {
			w.T.Fatalf("%s: %s", path, answer)
		}
		return answer
	}
}

// These are the things that only an interactive user does: interrupt a command, run one with "!", and compact.
func TestOpenCodeInteractiveSession(t *testing.T) {
	w := newWorld(t, "")
	values := map[string]string{
		"an interrupted command": world.NewSecret(),
		"the user's command":     world.NewSecret(),
		"its output":             world.NewSecret(),
	}
	w.Write("a.txt", "TOKEN="+values["an interrupted command"]+"\n")
	w.Write("b.txt", "TOKEN="+values["its output"]+"\n")
	w.Write("app.log", world.BigLog(30_000))
	w.SetUp("--harness", "opencode", "--with", "redact,stash")
	run := &session{t: t, served: map[string]int{}, script: script{mainLane: {
		bash("cat app.log"), bash("cat a.txt; sleep 1; echo yes >started; sleep 100"),
	}}}
	post := w.serve(run)
	var created struct{ ID string }
	if err := json.Unmarshal(post("/session", "{}"), &created); err != nil {
		t.Fatal(err)
	}
	path := "/session/" + created.ID
	const prompt = `{"parts": [{"type": "text", "text": "Go"}]}`
	post(path+"/prompt_async", prompt)
	for deadline := time.Now().Add(2 * time.Minute); w.Read("started") == ""; time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("the command did not start")
		}
	}
	post(path+"/abort", "{}")
	post(path+"/shell", `{"agent": "build", "command": "cat b.txt # `+values["the user's command"]+`"}`)
	post(path+"/message", prompt)
	post(path+"/summarize", `{"providerID": "mock", "modelID": "`+bigModel+`"}`)
	post(path+"/message", prompt)

	run.mu.Lock()
	defer run.mu.Unlock()
	run.wantHidden(values)
	main := run.lane(mainLane)
	before, after := main[len(main)-2], main[len(main)-1]
	results := before.Texts("tool")
	if len(results) != 3 || !world.Placeholder.MatchString(results[1]) || !world.Placeholder.MatchString(results[2]) {
		t.Errorf("results: %.300q", results)
	}
	if told := after.Texts("user"); !strings.Contains(told[len(told)-1], "Stored earlier in this session:\nds_") {
		t.Errorf("after a compaction the model is told: %q", told)
	}
}
