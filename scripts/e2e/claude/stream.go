package claude

import (
	"encoding/json"
	"fmt"
	"net/http"
	"sync/atomic"
	"time"

	"downshift/scripts/e2e/world"
)

type usage struct {
	Input      int `json:"input_tokens"`
	CacheWrite int `json:"cache_creation_input_tokens"`
	CacheRead  int `json:"cache_read_input_tokens"`
	Output     int `json:"output_tokens"`
	Writes     struct {
		Minutes int `json:"ephemeral_5m_input_tokens"`
		Hour    int `json:"ephemeral_1h_input_tokens"`
	} `json:"cache_creation"`
}

type message struct {
	ID         string          `json:"id"`
	Type       string          `json:"type"`
	Role       string          `json:"role"`
	Model      string          `json:"model"`
	Content    []Block         `json:"content"`
	StopReason *string         `json:"stop_reason"`
	Usage      usage           `json:"usage"`
	Review     json.RawMessage `json:"safeguard_results,omitempty"`
}

// lastID is shared by all APIs, because several runs in one home must not look like copies of one session.
var lastID atomic.Int64

func newID(kind string) string { return fmt.Sprintf("%s_%d", kind, lastID.Add(1)) }

func (a *messagesAPI) message(r *Request, blocks []Block) message {
	type verdict struct {
		Type    string `json:"type"`
		Outcome string `json:"outcome"`
	}
	a.ids++
	m := message{
		ID: newID("msg"), Type: "message", Role: "assistant", Model: r.Model, StopReason: new("end_turn"),
		Usage: usage{Input: 100 + a.ids, CacheWrite: 2000, CacheRead: 30000, Output: 70},
	}
	m.Usage.Writes.Minutes = 1500
	m.Usage.Writes.Hour = 500
	if a.ids%3 == 0 {
		m.Usage.CacheRead = 120_000 // a long prompt, for which some models charge more
	}
	if a.cache != nil {
		m.Usage = a.cache.serve(r)
	}
	r.usage = m.Usage
	verdicts := map[string]verdict{}
	for _, b := range blocks {
		if b.Type == "tool_use" {
			a.ids++
			b.ID = newID("toolu")
			m.StopReason = new("tool_use")
			verdicts[b.ID] = verdict{"evaluated", "not_flagged"}
			if b.flagged {
				verdicts[b.ID] = verdict{"evaluated", "flagged"}
			}
		}
		m.Content = append(m.Content, b)
	}
	if r.Safeguards != nil {
		m.Review = fmt.Appendf(nil, `[{"type":"dangerous_tool_use","status":{"type":"available","tool_uses":%s}}]`, world.JSON(verdicts))
	}
	return m
}

// stream writes the message as server-sent events.
func (m message) stream(w http.ResponseWriter, breaksOff bool) {
	send := func(event, fields string, args ...any) {
		fmt.Fprintf(w, "event: %s\ndata: {\"type\":%q%s}\n\n", event, event, fmt.Sprintf(fields, args...))
	}
	start := m
	start.Content = []Block{}
	start.StopReason = nil
	start.Review = nil
	start.Usage.Output = 1
	send("message_start", `,"message":%s`, world.JSON(start))
	for i, b := range m.Content {
		switch b.Type {
		case "thinking":
			send("content_block_start", `,"index":%d,"content_block":{"type":"thinking","thinking":"","signature":""}`, i)
			send("content_block_delta", `,"index":%d,"delta":{"type":"thinking_delta","thinking":%s}`, i, world.JSON(b.Thinking))
			send("content_block_delta", `,"index":%d,"delta":{"type":"signature_delta","signature":%q}`, i, b.Signature)
		case "text":
			send("content_block_start", `,"index":%d,"content_block":{"type":"text","text":""}`, i)
			send("content_block_delta", `,"index":%d,"delta":{"type":"text_delta","text":%s}`, i, world.JSON(b.Text))
		default:
			send("content_block_start", `,"index":%d,"content_block":{"type":"tool_use","id":%q,"name":%q,"input":{}}`, i, b.ID, b.Name)
			send("content_block_delta", `,"index":%d,"delta":{"type":"input_json_delta","partial_json":%s}`, i, world.JSON(string(b.Input)))
		}
		send("content_block_stop", `,"index":%d`, i)
		if len(m.Content) > 1 {
			// A model takes time over each call. When several arrive in one instant and a command hook rewrites
			// them, auto mode reviews only some of them again and refuses the rest.
			_ = http.NewResponseController(w).Flush()
			time.Sleep(80 * time.Millisecond)
		}
	}
	if breaksOff {
		send("error", `,"error":%s`, failures[statusOverloaded])
		return
	}
	delta := struct {
		StopReason *string         `json:"stop_reason"`
		Review     json.RawMessage `json:"safeguard_results,omitempty"`
	}{m.StopReason, m.Review}
	send("message_delta", `,"delta":%s,"usage":{"output_tokens":%d}`, world.JSON(delta), m.Usage.Output)
	send("message_stop", "")
}
