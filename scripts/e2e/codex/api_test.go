//go:build e2e

package codex

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"

	"downshift/scripts/e2e/world"
)

// A step is one answer of the model: a call of a tool, or with no name the end of its turn.
type step struct {
	Type      string `json:"type"`
	Name      string `json:"name"`
	Namespace string `json:"namespace,omitempty"`
	Arguments string `json:"arguments,omitempty"`
	Input     string `json:"input,omitempty"`
	CallID    string `json:"call_id"`
}

func toolCall(namespace, name, arguments string) step {
	return step{Type: "function_call", Namespace: namespace, Name: name, Arguments: arguments}
}

// codeCall is a call in code mode, where the model uses tools from JavaScript.
func codeCall(source string) step {
	return step{Type: "custom_tool_call", Name: "exec", Input: source}
}

func shellCall(command string) step {
	return codeCall("const r = await tools.exec_command({cmd: " + world.JSON(command) + ", yield_time_ms: 30000}); " +
		"text(`exit ${r.exit_code}\n${r.output}`)")
}

func patchCall(body string) step {
	return codeCall("text(await tools.apply_patch(" + world.JSON("*** Begin Patch\n"+body+"\n*** End Patch") + "))")
}

type request struct {
	Model     string
	Reasoning struct{ Effort string }
	Input     []struct {
		Type   string
		Output json.RawMessage
	}
	child bool
	raw   string
}

// responsesAPI is the Responses API. It plays the steps to the main agent, and ends each child at once.
type responsesAPI struct {
	models string
	// failChildren makes every request of a child after its first fail.
	failChildren bool

	mu       sync.Mutex
	steps    []step
	requests []request
	started  bool // a child has made a request
}

func (a *responsesAPI) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if strings.HasSuffix(r.URL.Path, "/models") {
		_, _ = io.WriteString(w, a.models)
		return
	}
	body, _ := io.ReadAll(r.Body)
	asked := request{child: r.Header.Get("X-Openai-Subagent") != "", raw: string(body)}
	if err := json.Unmarshal(body, &asked); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	a.requests = append(a.requests, asked)
	id := fmt.Sprint(len(a.requests))
	item := `{"type":"message","id":"msg_` + id + `","role":"assistant","content":[{"type":"output_text","text":"done"}]}`
	var next step
	switch {
	case asked.child && a.failChildren && a.started:
		http.Error(w, `{"error":{"message":"no"}}`, http.StatusBadRequest)
		return
	case asked.child && a.failChildren:
		next = codeCall("text(1)")
		a.started = true
	case !asked.child && len(a.steps) > 0:
		next, a.steps = a.steps[0], a.steps[1:]
	}
	if next.Name != "" {
		next.CallID = "call_" + id
		item = strings.ReplaceAll(world.JSON(next), "LAST_CHILD", asked.lastChild())
	}
	w.Header().Set("Content-Type", "text/event-stream")
	const usage = `{"input_tokens":100,"input_tokens_details":{"cached_tokens":40},` +
		`"output_tokens":20,"output_tokens_details":{"reasoning_tokens":5},"total_tokens":120}`
	for _, event := range []string{
		`{"type":"response.created","response":{"id":"resp_` + id + `"}}`,
		`{"type":"response.output_item.done","item":` + item + `}`,
		`{"type":"response.completed","response":{"id":"resp_` + id + `","usage":` + usage + `}}`,
	} {
		fmt.Fprintf(w, "data: %s\n\n", event)
	}
}

// results returns the text of each tool result in the request's history.
func (r request) results() (texts []string) {
	for _, item := range r.Input {
		if !strings.HasSuffix(item.Type, "call_output") {
			continue
		}
		var text string
		var parts []struct{ Text string }
		if json.Unmarshal(item.Output, &text) != nil && json.Unmarshal(item.Output, &parts) == nil {
			for _, part := range parts {
				text += part.Text
			}
		}
		texts = append(texts, text)
	}
	return texts
}

func (r request) lastChild() string {
	var spawned struct {
		ID string `json:"agent_id"`
	}
	for _, text := range r.results() {
		_ = json.Unmarshal([]byte(text), &spawned)
	}
	return spawned.ID
}
