// Package chat reads and writes Chat Completions, for the scripted APIs of the clients that speak it.
package chat

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"

	"downshift/scripts/e2e/world"
)

// A Request is one to the API.
type Request struct {
	Model    string
	Effort   string `json:"reasoning_effort"`
	Tools    []json.RawMessage
	Messages []struct {
		Role    string
		Content content
	}
}

// content is the text of a message, which a client sends as one string or as a list of parts.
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

// Texts returns the text of each message that has a role.
func (r *Request) Texts(role string) (texts []string) {
	for _, m := range r.Messages {
		if m.Role == role {
			texts = append(texts, string(m.Content))
		}
	}
	return texts
}

// A Call is the model's call of a tool. Its arguments are JSON.
type Call struct{ Tool, Arguments string }

// Answer streams the answer to the nth request: the calls, or "Done." if there are none.
// Every answer takes 1,000 tokens in, 400 of them cached, and 200 out, 50 of them for reasoning.
func Answer(out http.ResponseWriter, n int, calls []Call) {
	delta := `"content":"Done."`
	finish := "stop"
	if len(calls) > 0 {
		var list []string
		for i, call := range calls {
			list = append(list, fmt.Sprintf(`{"index":%d,"id":"call_%d_%[1]d","type":"function","function":{"name":%[3]q,"arguments":%s}}`,
				i, n, call.Tool, world.JSON(call.Arguments)))
		}
		delta = `"tool_calls":[` + strings.Join(list, ",") + "]"
		finish = "tool_calls"
	}
	const usage = `{"prompt_tokens":1000,"completion_tokens":200,"total_tokens":1200,` +
		`"prompt_tokens_details":{"cached_tokens":400},"completion_tokens_details":{"reasoning_tokens":50}}`
	out.Header().Set("Content-Type", "text/event-stream")
	fmt.Fprintf(out, `data: {"choices":[{"index":0,"delta":{"role":"assistant",%s}}]}`+"\n\n", delta)
	fmt.Fprintf(out, `data: {"choices":[{"index":0,"delta":{},"finish_reason":%q}],"usage":%s}`+"\n\ndata: [DONE]\n\n", finish, usage)
}

// Fail answers with an error, after which a client may try again at once.
func Fail(out http.ResponseWriter, status int, message string) {
	out.Header().Set("Retry-After-Ms", "1")
	http.Error(out, `{"error": {"message": `+world.JSON(message)+`}}`, status)
}
