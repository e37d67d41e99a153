// Package gemini is Google's Gemini CLI. What this folder says of it was observed on 0.72.0, or read in that release's
// code. Its events have no call id, and those of a subagent look like its parent's.
//
// This package has what every hook needs: the events, the settings and spawns. Package toolcall adds commands, edits
// and results, transcript reads usage, setup registers our tools, and doctor checks them.
package gemini

import (
	"os"
	"path/filepath"

	"downshift/pkg/harness/gemini/transcript"
	"downshift/pkg/hook"
	"downshift/pkg/rawjson"
	"downshift/pkg/wire"
)

// Client is the wire format, as far as ds-route needs it.
type Client struct{}

// AgentTool starts a subagent.
const AgentTool = "invoke_agent"

// Name implements [wire.Client].
func (Client) Name() string { return "gemini-cli" }

// Capabilities implements [hook.Wire]. Rules see only a rewritten call, and the session's log keeps it, so nothing is
// wrapped or restored. Whether the user can be asked depends on the call, and package toolcall says.
func (Client) Capabilities() hook.Capabilities {
	return hook.Capabilities{Route: true, Usage: true, Replace: true, HideResults: true, HidePrompts: true, Block: true, BlockEdits: true}
}

// EventLimit implements [hook.Bulky]: the event before each request has all the text of the conversation.
func (Client) EventLimit() int { return hook.ResultLimits().Bytes }

// Sent implements [wire.Client].
func (Client) Sent(p rawjson.Object) bool {
	switch p.Get("hook_event_name").Text() {
	case "BeforeTool", "AfterTool", "BeforeAgent", "AfterAgent", "BeforeModel", "AfterModel", "BeforeToolSelection", "PreCompress":
		return true
	case "SessionStart", "SessionEnd", "Notification": // names that other clients use too, some also with a timestamp
		session := p.Get("session_id").Text()
		return p.Get("timestamp").IsString() && (TempDir(p) != "" || session != "" && session == os.Getenv("GEMINI_SESSION_ID"))
	}
	return false
}

// Decode implements [hook.Wire].
func (c Client) Decode(p rawjson.Object) (hook.Event, error) {
	var f wire.Fields
	e := hook.Event{Harness: c.Name(), Can: c.Capabilities(), Session: f.Text(p, "session_id"), Dir: f.Text(p, "cwd"), Payload: p}
	e.Root, e.Project = e.Dir, e.Dir
	switch f.Text(p, "hook_event_name") {
	case "SessionStart":
		e.Kind, e.Cause = hook.SessionStart, hook.Cause(p.Get("source").Text())
	case "SessionEnd":
		e.Kind, e.Cause = hook.SessionEnd, hook.Cause(p.Get("reason").Text())
		e.Spending = transcript.OfSession(p.Get("transcript_path").Text())
	case "BeforeAgent":
		// BeforeModel could change a prompt, but the requests that pick a model or compress the history pass no hook.
		e.Kind = hook.Prompt
		prompt := f.Text(p, "prompt")
		e.Texts = func() []hook.Text { return []hook.Text{{Name: "prompt", Value: prompt}} }
	case "BeforeModel":
		readRequest(&e)
	case "BeforeTool":
		e.Kind, e.Tool.Name = hook.BeforeTool, f.Text(p, "tool_name")
		if e.Tool.Name == AgentTool {
			readSpawnCall(&e)
		}
	case "AfterTool":
		e.Kind, e.Tool.Name = hook.AfterTool, f.Text(p, "tool_name")
		if e.Tool.Name == AgentTool {
			readSpawnEnd(&e)
		}
	}
	return e.Complete(), f.Err
}

// TempDir returns the client's folder for the project, ~/.gemini/tmp/PROJECT, or "".
func TempDir(p rawjson.Object) string {
	chats := filepath.Dir(p.Get("transcript_path").Text())
	dir := filepath.Dir(chats)
	if !filepath.IsAbs(dir) || filepath.Base(chats) != "chats" || filepath.Base(filepath.Dir(dir)) != "tmp" {
		return ""
	}
	return dir
}
