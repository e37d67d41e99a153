package claude

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"downshift/scripts/e2e/world"
)

// A lane is the requests of one agent, or for one purpose. A subagent's lane is named by its key in the script.
const (
	mainLane    = "main"
	recheckLane = "recheck" // a reviewed mode asks the model to repeat a call that a hook rewrote
	judgeLane   = "judge"   // ds-guard's judge
	pingLane    = "ping"    // a request for one token, which keeps the prompt cache alive
	summaryLane = "summary" // the client asks for the summary of a compaction
	sideLane    = "side"    // the client's own requests, which have no tools
)

// A Block is a piece of a message.
type Block struct {
	Type      string          `json:"type"`
	Text      string          `json:"text,omitempty"`
	Thinking  string          `json:"thinking,omitempty"`
	Signature string          `json:"signature,omitempty"`
	ID        string          `json:"id,omitempty"`
	Name      string          `json:"name,omitempty"`
	Input     json.RawMessage `json:"input,omitempty"`
	Content   content         `json:"content,omitempty"`
	IsError   bool            `json:"is_error,omitempty"`

	flagged bool // Auto mode's review objects to this call.
}

// content is a list of blocks, which the client may send as one string.
type content []Block

func (c *content) UnmarshalJSON(data []byte) error {
	var text string
	if json.Unmarshal(data, &text) == nil {
		*c = content{{Type: "text", Text: text}}
		return nil
	}
	return json.Unmarshal(data, (*[]Block)(c))
}

func (c content) text() string {
	var texts []string
	for _, b := range c {
		if b.Type == "text" {
			texts = append(texts, b.Text)
		}
	}
	return strings.Join(texts, "\n")
}

// A Request is one that the client sent to the API.
type Request struct {
	Model        string
	MaxTokens    int `json:"max_tokens"`
	Stream       bool
	Safeguards   json.RawMessage
	Tools        []struct{ Name string }
	OutputConfig struct{ Effort string } `json:"output_config"`
	Messages     []struct {
		Role    string
		Content content
	}

	lane, raw string
	usage     usage // what the response reported
	// A turn can set these to answer with an HTTP error, or not at all.
	status int
	hang   bool
	// A turn can set this to end a streamed answer with an error, in place of its last events.
	breaksOff bool
	// A turn can set this to answer the lane's next request too.
	playAgain bool
	// A turn can set this to keep its answer back until the channel is closed.
	release <-chan struct{}
}

// said returns all the text that the conversation has in the user's role.
func (r *Request) said() string {
	var texts []string
	for _, m := range r.Messages {
		if m.Role == "user" {
			texts = append(texts, m.Content.text())
		}
	}
	return strings.Join(texts, "\n")
}

// results returns every tool result in the conversation so far, oldest first.
func (r *Request) results() []Block {
	var results []Block
	for _, m := range r.Messages {
		for _, b := range m.Content {
			if b.Type == "tool_result" {
				results = append(results, b)
			}
		}
	}
	return results
}

// messagesAPI is a scripted stand-in for Anthropic's Messages API.
type messagesAPI struct {
	script  Script
	cache   *promptCache      // Without one, the usage of a response is made up.
	headers map[string]string // Every response has these.

	mu       sync.Mutex
	requests []*Request
	served   map[string]int
	ids      int
}

func newAPI(s Script) *messagesAPI { return &messagesAPI{script: s, served: map[string]int{}} }

// session returns the requests so far.
func (a *messagesAPI) session(t *testing.T) Session {
	a.mu.Lock()
	defer a.mu.Unlock()
	return Session{t: t, requests: slices.Clone(a.requests)}
}

// statusOverloaded is the API's own status for a model that has no capacity.
const statusOverloaded = 529

// failures are the errors by whose words the client decides what to do.
var failures = map[int]string{
	http.StatusBadRequest: `{"type":"invalid_request_error","message":"prompt is too long: 250000 tokens > 200000 maximum"}`,
	http.StatusForbidden:  `{"type":"permission_error","message":"Your API key does not have permission to use the specified resource."}`,
	http.StatusNotFound:   `{"type":"not_found_error","message":"model: not found"}`,
	statusOverloaded:      `{"type":"overloaded_error","message":"Overloaded"}`,
}

var recheckCall = regexp.MustCompile(`one (\S+) call.*\n(\{.*\})\n`)

func (a *messagesAPI) ServeHTTP(w http.ResponseWriter, httpRequest *http.Request) {
	body, _ := io.ReadAll(httpRequest.Body)
	r := &Request{raw: string(body), lane: sideLane}
	if httpRequest.URL.Path != "/v1/messages" || json.Unmarshal(body, r) != nil {
		http.NotFound(w, httpRequest)
		return
	}
	a.mu.Lock()
	a.requests = append(a.requests, r)
	m := a.message(r, a.answer(r, httpRequest.Header.Get("X-Claude-Code-Agent-Id") != ""))
	for name, value := range a.headers {
		w.Header().Set(name, value)
	}
	a.mu.Unlock()
	if r.hang {
		<-httpRequest.Context().Done()
		return
	}
	if r.release != nil {
		select {
		case <-r.release:
		case <-httpRequest.Context().Done():
		}
	}
	if r.status != 0 {
		failure := cmp.Or(failures[r.status], `{"type":"api_error","message":"scripted"}`)
		http.Error(w, `{"type":"error","error":`+failure+`}`, r.status)
		return
	}
	if !r.Stream {
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprint(w, world.JSON(m))
		return
	}
	w.Header().Set("Content-Type", "text/event-stream")
	m.stream(w, r.breaksOff)
}

// answer sets the request's lane, and plays that lane's next turn.
func (a *messagesAPI) answer(r *Request, fromChild bool) []Block {
	said := r.said()
	// After a 404 the client sends a request once more, without streaming.
	retriesChild := fromChild && !recheckCall.MatchString(said)
	switch {
	case r.MaxTokens == 1 && len(r.Tools) > 0:
		r.lane = pingLane
	case strings.Contains(said, "create a detailed summary"):
		r.lane = summaryLane
	case r.Safeguards != nil && !r.Stream && !retriesChild:
		r.lane = recheckLane
		if call := recheckCall.FindStringSubmatch(said); call != nil {
			return []Block{toolUse(call[1], json.RawMessage(call[2]))}
		}
	case strings.Contains(said, "BEGIN CASE"):
		r.lane = judgeLane
	case fromChild:
		for lane := range a.script {
			if lane != mainLane && lane != judgeLane && strings.Contains(said, lane) {
				r.lane = lane
			}
		}
	case len(r.Tools) > 0:
		r.lane = mainLane
	}
	n := a.served[r.lane]
	a.served[r.lane]++
	if turns := a.script[r.lane]; n < len(turns) {
		blocks := turns[n](r)
		if r.playAgain {
			a.served[r.lane]--
		}
		return blocks
	}
	for _, tool := range r.Tools {
		// In auto mode a subagent is asked again until it reports through this tool.
		if tool.Name == "SubagentHandback" && n == len(a.script[r.lane]) {
			return []Block{toolUse(tool.Name, struct {
				Message string `json:"message"`
			}{"done"})}
		}
	}
	return []Block{{Type: "text", Text: "done"}}
}
