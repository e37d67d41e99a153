package oldhome

import (
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"regexp"
	"strings"
)

// A Call is one event for one hook, and what must come of it.
type Call struct {
	Client, Event string
	// Binary is the program that the hook's line starts.
	Binary string
	// Fields are the members of the event that not every event of the client has, as JSON.
	Fields string
	// Want is a part of the reply. Without it, the reply must be the one that changes nothing.
	Want string
	// Logs is the kind of a record that the call must add to the log, if any.
	Logs string
}

// commonFields has the members that every event of a client has. The arguments are the event's name, the session,
// the working directory and the home.
var commonFields = map[string]string{
	"claude-code": `"hook_event_name":%[1]q,"session_id":%[2]q,"cwd":%[3]q,"transcript_path":"%[4]s/transcripts/claude.jsonl",` +
		`"tool_use_id":"call","model":"claude-opus-5-6"`,
	"codex": `"hook_event_name":%[1]q,"session_id":%[2]q,"cwd":%[3]q,"transcript_path":"%[4]s/.codex/rollout-1.jsonl",` +
		`"turn_id":"turn","tool_use_id":"call","model":"gpt-6-sol"`,
	"gemini-cli": `"hook_event_name":%[1]q,"session_id":%[2]q,"cwd":%[3]q,"transcript_path":"%[4]s/.gemini/tmp/project/chats/1.jsonl",` +
		`"timestamp":"2026-01-01T00:00:00.000Z"`,
	"cursor": `"hook_event_name":%[1]q,"conversation_id":%[2]q,"workspace_roots":[%[3]q],"cursor_version":"3.2.0",` +
		`"tool_use_id":"call","model":"claude-opus-5-thinking-high"`,
	"kirocrew": `"hook_event_name":%[1]q,"session_id":%[2]q,"cwd":%[3]q`,
	// Grok's payloads spell the event's name in another way than its settings do. It keeps each session's model in a
	// folder of the session's name, so that name is fixed.
	"grok":     `"hookEventName":"pre_tool_use","sessionId":"session","cwd":%[3]q,"workspaceRoot":%[3]q,"toolUseId":"call"`,
	"opencode": `"hook":%[1]q`,
}

// Payload returns the call's event as the client would send it from a directory.
func (c Call) Payload(h Home, session, dir string) string {
	common := fmt.Sprintf(commonFields[c.Client], c.Event, session, dir, h.Dir)
	fields := strings.NewReplacer(homeMark, h.Dir, "@SESSION@", session).Replace(c.Fields)
	return "{" + common + "," + fields + "}"
}

// reaches reports whether the client would give the call to a hook.
func (c Call) reaches(hook Hook) bool {
	if hook.Client != c.Client || hook.Event != c.Event || path.Base(strings.Fields(hook.Command)[0]) != c.Binary {
		return false
	}
	var tool struct {
		Name     string `json:"tool_name"`
		GrokName string `json:"toolName"`
	}
	_ = json.Unmarshal([]byte("{"+c.Fields+"}"), &tool) // the hook will report a call that is not JSON
	return hook.Matcher == "*" || regexp.MustCompile(hook.Matcher).MatchString(tool.Name+tool.GrokName)
}

// Play gives each call to the hooks that it reaches, with their lines as they are written. It returns an error for each
// wrong answer, and for each hook that got no call.
func (h Home) Play(session string) error {
	hooks, err := h.Hooks()
	if err != nil {
		return err
	}
	var faults []error
	called := map[Hook]bool{}
	for _, c := range calls() {
		for _, hook := range hooks {
			if !c.reaches(hook) {
				continue
			}
			called[hook] = true
			if err := h.answers(hook.Command, c, session+"-"+c.Client); err != nil {
				faults = append(faults, fmt.Errorf("%s at %s, %q: %w", c.Client, c.Event, hook.Command, err))
			}
		}
	}
	for _, hook := range hooks {
		if !called[hook] {
			faults = append(faults, fmt.Errorf("calls.go has no call for %+v", hook))
		}
	}
	return errors.Join(faults...)
}

func (h Home) answers(line string, c Call, session string) error {
	logged := len(h.Log())
	result, err := h.Run(line, c.Payload(h, session, h.Path("project")))
	if err != nil {
		return err
	}
	reply := strings.TrimSpace(result.Stdout)
	switch {
	case c.Client == "kirocrew" && result.Exit == 2: // that client takes a refusal from stderr
		reply = result.Stderr
	case result.Exit != 0 || result.Stderr != "":
		return fmt.Errorf("it failed: %+v", result)
	}
	neutral := "{}"
	if c.Client == "kirocrew" {
		neutral = ""
	}
	if c.Want == "" && reply != neutral {
		return fmt.Errorf("want %q, got %s", neutral, reply)
	}
	if !strings.Contains(reply, c.Want) {
		return fmt.Errorf("want a reply with %s, got %s", c.Want, reply)
	}
	if added := h.Log()[logged:]; c.Logs != "" && !strings.Contains(added, `"kind":"`+c.Logs+`"`) {
		return fmt.Errorf("want a %s record in the log, got %q", c.Logs, added)
	}
	return nil
}
