//go:build e2e

package copilot

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"downshift/scripts/e2e/chat"
	"downshift/scripts/e2e/world"
)

// Models, by the client's names for them.
const (
	bigModel   = "claude-opus-4.6" // the main agent's, unless a test sets COPILOT_MODEL
	smallModel = "claude-haiku-4.5"
	gptModel   = "gpt-5.4" // which gets apply_patch in place of create and edit
)

// A lane is the requests of one agent, or for one purpose. A subagent's lane is named by its key in the script.
const (
	mainLane = "main"
	sideLane = "side" // the client's own requests, for a title or a summary
)

// arguments are the arguments of every tool that these tests call.
type arguments struct {
	Command     string `json:"command,omitempty"`
	Description string `json:"description,omitempty"`
	Shell       string `json:"shellId,omitempty"`
	Mode        string `json:"mode,omitempty"`
	Delay       int    `json:"delay,omitempty"`
	Path        string `json:"path,omitempty"`
	Lines       []int  `json:"view_range,omitempty"`
	Pattern     string `json:"pattern,omitempty"`
	Show        string `json:"output_mode,omitempty"`
	Content     string `json:"file_text,omitempty"`
	Old         string `json:"old_str,omitempty"`
	New         string `json:"new_str,omitempty"`
	Patch       string `json:"input,omitempty"`
	Name        string `json:"name,omitempty"`
	Prompt      string `json:"prompt,omitempty"`
	Agent       string `json:"agent_type,omitempty"`
	Model       string `json:"model,omitempty"`
	Effort      string `json:"reasoning_effort,omitempty"`
	Skill       string `json:"skill,omitempty"`
	Status      int    `json:"-"`
}

// A step is one tool call. With "&" before the tool's name it is made together with the one before.
// In its arguments, each of the marks stands for the first text of its kind in a result so far.
type step struct {
	tool string
	args arguments
}

var marks = map[string]*regexp.Regexp{
	"<placeholder>": world.Placeholder,
	"<handle>":      regexp.MustCompile(`ds_[0-9a-z]+`),
	"<saved file>":  regexp.MustCompile(`/\S*copilot-tool-output\S*\.txt`),
}

func bash(command string) step {
	return step{"bash", arguments{Command: command, Description: "Run it"}}
}

func task(agent, prompt string) step {
	return step{"task", arguments{Name: "look", Description: "Look", Agent: agent, Prompt: prompt, Mode: "sync"}}
}

// apiError is a step at which the API answers with a status and a message.
func apiError(status int, message string) step {
	return step{"error", arguments{Status: status, Content: message}}
}

// A script has the steps of the main agent, and of each subagent under a text that its prompt contains.
// An agent that has no step left answers "Done."
type script map[string][]step

// A request is one to the API.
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
	if !strings.HasSuffix(in.URL.Path, "/chat/completions") {
		http.NotFound(out, in)
		return
	}
	body, _ := io.ReadAll(in.Body)
	r := &request{body: string(body)}
	if err := json.Unmarshal(body, r); err != nil {
		s.t.Errorf("%s: %v", in.URL, err)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	r.lane = s.laneOf(r)
	s.requests = append(s.requests, r)

	left := s.script[r.lane][s.served[r.lane]:]
	if len(left) > 0 && left[0].tool == "error" {
		s.served[r.lane]++
		chat.Fail(out, left[0].args.Status, left[0].args.Content)
		return
	}
	results := strings.Join(r.Texts("tool"), "\n")
	var calls []chat.Call
	for _, step := range left {
		tool, together := strings.CutPrefix(step.tool, "&")
		if calls != nil && !together {
			break
		}
		s.served[r.lane]++
		args := world.JSON(step.args)
		for mark, kind := range marks {
			args = strings.ReplaceAll(args, strings.Trim(world.JSON(mark), `"`), kind.FindString(results))
		}
		calls = append(calls, chat.Call{Tool: tool, Arguments: args})
	}
	chat.Answer(out, len(s.requests), calls)
}

// laneOf tells a subagent by its first message, which has the prompt of a task in the script.
func (s *session) laneOf(r *request) string {
	if len(r.Tools) == 0 {
		return sideLane
	}
	first := r.Texts("user")[0]
	for lane := range s.script {
		if lane != mainLane && strings.Contains(first, lane) {
			return lane
		}
	}
	for _, steps := range s.script {
		for _, step := range steps {
			if step.args.Prompt != "" && strings.Contains(first, step.args.Prompt) {
				return step.args.Prompt
			}
		}
	}
	return mainLane
}

// lane returns the requests of a lane so far. A subagent that has no key in the script is named by its whole prompt.
func (s *session) lane(name string) []*request {
	s.t.Helper()
	s.mu.Lock()
	defer s.mu.Unlock()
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
