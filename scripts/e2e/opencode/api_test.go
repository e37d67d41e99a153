//go:build e2e

package opencode

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"

	"downshift/scripts/e2e/chat"
	"downshift/scripts/e2e/world"
)

// The provider's models. The catalog knows their tiers.
const (
	bigModel   = "claude-opus-5-6"
	smallModel = "claude-haiku-5-5"
	gptModel   = "gpt-5.5" // which gets apply_patch in place of edit and write
	// providerKey is in the provider's settings, in a model's headers and in the environment.
	providerKey = "made-up-provider-key"
)

// A lane is the requests of one agent, or for one purpose. A subagent's lane is named by its key in the script.
const (
	mainLane = "main"
	sideLane = "side" // the client's own requests, for a title or a summary
)

// arguments are the arguments of every tool that these tests call.
type arguments struct {
	Command     string `json:"command,omitempty"`
	Workdir     string `json:"workdir,omitempty"`
	Timeout     int    `json:"timeout,omitempty"`
	Path        string `json:"filePath,omitempty"`
	Pattern     string `json:"pattern,omitempty"`
	Content     string `json:"content,omitempty"`
	Old         string `json:"oldString,omitempty"`
	New         string `json:"newString,omitempty"`
	Patch       string `json:"patchText,omitempty"`
	Description string `json:"description,omitempty"`
	Prompt      string `json:"prompt,omitempty"`
	Agent       string `json:"subagent_type,omitempty"`
	Task        string `json:"task_id,omitempty"`
	Status      int    `json:"-"`
}

// A step is one tool call. In its arguments, § stands for the first placeholder in a result so far.
// With "&" before the tool's name it is made together with the one before.
type step struct {
	tool string
	args arguments
}

func bash(command string) step {
	return step{"bash", arguments{Command: command}}
}

func task(agent, prompt string) step {
	return step{"task", arguments{Description: "Look", Agent: agent, Prompt: prompt}}
}

// apiError is a step at which the API answers with a status and a message.
func apiError(status int, message string) step {
	return step{"error", arguments{Status: status, Content: message}}
}

// A script has the steps of the main agent, and of each subagent under a text that its prompt contains.
type script map[string][]step

// A request is one to the API, Chat Completions.
type request struct {
	chat.Request
	lane, body string
}

// A session is the scripted API, and afterwards what the client did.
type session struct {
	t        *testing.T
	mu       sync.Mutex
	script   script
	served   map[string]int
	requests []*request
	output   string
}

func (s *session) ServeHTTP(out http.ResponseWriter, in *http.Request) {
	body, _ := io.ReadAll(in.Body)
	r := &request{lane: mainLane, body: string(body)}
	if err := json.Unmarshal(body, r); err != nil {
		s.t.Errorf("%s: %v", in.URL, err)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(r.Tools) == 0 { // a title or a summary
		r.lane = sideLane
	} else if in.Header.Get("X-Parent-Session-Id") != "" {
		r.lane = r.Texts("user")[0]
		for lane := range s.script {
			if lane != mainLane && strings.Contains(r.lane, lane) {
				r.lane = lane
			}
		}
	}
	s.requests = append(s.requests, r)

	left := s.script[r.lane][s.served[r.lane]:]
	if len(left) > 0 && left[0].tool == "error" {
		s.served[r.lane]++
		chat.Fail(out, left[0].args.Status, left[0].args.Content)
		return
	}

	results := r.Texts("tool")
	var calls []chat.Call
	for _, step := range left {
		tool, together := strings.CutPrefix(step.tool, "&")
		if calls != nil && !together {
			break
		}
		s.served[r.lane]++
		args := strings.ReplaceAll(world.JSON(step.args), "§", world.Placeholder.FindString(strings.Join(results, "\n")))
		calls = append(calls, chat.Call{Tool: tool, Arguments: args})
	}
	chat.Answer(out, len(s.requests), calls)
}

func (s *session) lane(name string) []*request {
	s.t.Helper()
	requests := slices.DeleteFunc(slices.Clone(s.requests), func(r *request) bool { return r.lane != name })
	if len(requests) == 0 {
		s.t.Fatalf("no request for %q:\n%s", name, s.output)
	}
	return requests
}

// result returns the result of the nth call that an agent made in this run.
func (s *session) result(lane string, n int) string {
	s.t.Helper()
	requests := s.lane(lane)
	if n+1 >= len(requests) {
		s.t.Fatalf("%q got no result %d:\n%s", lane, n, s.output)
	}
	results := requests[n+1].Texts("tool")
	return results[len(results)-1]
}

// want checks that the main agent's nth result has each text, or with "!" in front has it not.
func (s *session) want(n int, texts ...string) {
	s.t.Helper()
	world.Want(s.t, fmt.Sprint("result ", n), s.result(mainLane, n), texts...)
}
