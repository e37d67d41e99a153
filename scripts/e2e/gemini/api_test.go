//go:build e2e

package gemini

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"

	"downshift/scripts/e2e/world"
)

// A step gives the parts of one answer, in JSON.
type step func(*request) string

// A script has the steps of each agent: the main one under "", and a subagent under a text in its task.
type script map[string][]step

func call(tool string, args map[string]string) step {
	return func(*request) string {
		return fmt.Sprintf(`{"functionCall":{"name":%q,"args":%s},"thoughtSignature":"c2lnbmVk"}`, tool, world.JSON(args))
	}
}

func shell(command string) step {
	return call("run_shell_command", map[string]string{"command": command})
}

func spawn(agent, task string) step {
	return call("invoke_agent", map[string]string{"agent_name": agent, "prompt": task})
}

// together makes several calls in one answer.
func together(steps ...step) step {
	return func(r *request) string {
		var parts []string
		for _, step := range steps {
			parts = append(parts, step(r))
		}
		return strings.Join(parts, ",")
	}
}

type result struct{ Output, Error string }

type request struct {
	model, lane, body string

	Contents []struct {
		Role  string
		Parts []struct {
			Text             string
			FunctionCall     *struct{ ID string }
			FunctionResponse *struct {
				ID       string
				Response result
			}
		}
	}
	SystemInstruction, GenerationConfig json.RawMessage
	Tools                               []struct{ FunctionDeclarations []struct{ Name string } }
}

// results returns the tool results in the order of their calls. It matches them by id, because of calls that run
// together, one whose result was replaced comes back last.
func (r *request) results() (results []result) {
	places := map[string]int{}
	for _, content := range r.Contents {
		for _, part := range content.Parts {
			if part.FunctionCall != nil {
				places[part.FunctionCall.ID] = len(results)
				results = append(results, result{})
			} else if part.FunctionResponse != nil {
				results[places[part.FunctionResponse.ID]] = part.FunctionResponse.Response
			}
		}
	}
	return results
}

func (r *request) last() result { return r.results()[len(r.results())-1] }

func (r *request) offers(tool string) bool {
	for _, group := range r.Tools {
		for _, declared := range group.FunctionDeclarations {
			if declared.Name == tool {
				return true
			}
		}
	}
	return false
}

// A lane is the requests of one agent, under its key in the script. sideLane is for the client's own requests, which have no tools.
const sideLane = "(side)"

// modelAPI plays a script. Each answer uses 100 tokens of input, 40 of them cached, and 20 of output and thought.
type modelAPI struct {
	script script
	// missing is a part of the names of models that the account does not have.
	missing string

	mu       sync.Mutex
	requests []*request
}

func (api *modelAPI) ServeHTTP(w http.ResponseWriter, req *http.Request) {
	body, _ := io.ReadAll(req.Body)
	model, method, _ := strings.Cut(req.URL.Path[strings.LastIndexByte(req.URL.Path, '/')+1:], ":")
	r := &request{model: model, body: string(body)}
	if err := json.Unmarshal(body, r); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	child := r.offers("complete_task")
	if r.Tools == nil {
		r.lane = sideLane
	} else if child {
		for lane := range api.script {
			if lane != "" && strings.Contains(world.JSON(r.Contents[0]), lane) {
				r.lane = lane
			}
		}
	}
	api.mu.Lock()
	api.requests = append(api.requests, r)
	n := len(api.requests)
	api.mu.Unlock()
	// The bound turns an endless retry into a test that fails.
	if api.missing != "" && n < 20 && strings.Contains(model, api.missing) {
		http.Error(w, `{"error":{"code":404,"message":"no such model","status":"NOT_FOUND"}}`, http.StatusNotFound)
		return
	}
	turn := 0
	for _, content := range r.Contents {
		if content.Role == "model" {
			turn++
		}
	}
	parts := `{"text":"all done"}`
	if steps := api.script[r.lane]; turn < len(steps) {
		parts = steps[turn](r)
	} else if child {
		parts = `{"functionCall":{"name":"complete_task","args":{"result":{"response":"done"}}}}`
		if !strings.Contains(r.body, "The final response from the agent") { // only the generalist's result is an object
			parts = `{"functionCall":{"name":"complete_task","args":{"result":"done"}}}`
		}
	}
	answer := fmt.Sprintf(`{"candidates":[{"content":{"role":"model","parts":[%s]},"finishReason":"STOP"}],"usageMetadata":`+
		`{"promptTokenCount":100,"cachedContentTokenCount":40,"candidatesTokenCount":15,"thoughtsTokenCount":5,"totalTokenCount":120}}`, parts)
	if method == "streamGenerateContent" {
		w.Header().Set("Content-Type", "text/event-stream")
		answer = "data: " + answer + "\n\n"
	}
	fmt.Fprint(w, answer)
}
