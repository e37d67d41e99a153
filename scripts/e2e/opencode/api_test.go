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
	Model    string
	Effort   string `json:"reasoning_effort"`
	Tools    []json.RawMessage
	Messages []struct {
		Role    string
		Content content
	}
	lane, body string
}

// content is the text of a message, which the client sends as one string or as a list of parts.
type content string

func (c *content) UnmarshalJSON(data []byte) error {
	if json.Unmarshal(data, (*string)(c)) == nil {
		return nil
	}
	var parts []struct{ Type, Text string }
	if err := json.Unmarshal(data, &parts); err != nil {
		return err
	}
	var texts []string
	for _, part := range parts {
		if part.Type == "text" {
			texts = append(texts, part.Text)
		}
	}
	*c = content(strings.Join(texts, "\n"))
	return nil
}

func (r *request) texts(role string) (texts []string) {
	for _, m := range r.Messages {
		if m.Role == role {
			texts = append(texts, string(m.Content))
		}
	}
	return texts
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
		r.lane = r.texts("user")[0]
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
		out.Header().Set("Retry-After-Ms", "1")
		http.Error(out, `{"error": {"message": `+world.JSON(left[0].args.Content)+`}}`, left[0].args.Status)
		return
	}

	results := r.texts("tool")
	delta := `"content":"Done."`
	finish := "stop"
	var calls []string
	for _, step := range left {
		tool, together := strings.CutPrefix(step.tool, "&")
		if calls != nil && !together {
			break
		}
		s.served[r.lane]++
		args := strings.ReplaceAll(world.JSON(step.args), "§", world.Placeholder.FindString(strings.Join(results, "\n")))
		calls = append(calls, fmt.Sprintf(`{"index":%d,"id":"call_%d_%[1]d","type":"function","function":{"name":%[3]q,"arguments":%s}}`,
			len(calls), len(s.requests), tool, world.JSON(args)))
		delta = `"tool_calls":[` + strings.Join(calls, ",") + "]"
		finish = "tool_calls"
	}
	out.Header().Set("Content-Type", "text/event-stream")
	fmt.Fprintf(out, "data: {\"choices\":[{\"index\":0,\"delta\":{\"role\":\"assistant\",%s}}]}\n\n", delta)
	fmt.Fprintf(out, `data: {"choices":[{"index":0,"delta":{},"finish_reason":%q}],"usage":{"prompt_tokens":1000,"completion_tokens":200,`+
		`"prompt_tokens_details":{"cached_tokens":400},"completion_tokens_details":{"reasoning_tokens":50}}}`+"\n\ndata: [DONE]\n\n", finish)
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
	results := requests[n+1].texts("tool")
	return results[len(results)-1]
}

// want checks that the main agent's nth result has each text, or with "!" in front has it not.
func (s *session) want(n int, texts ...string) {
	s.t.Helper()
	world.Want(s.t, fmt.Sprint("result ", n), s.result(mainLane, n), texts...)
}
