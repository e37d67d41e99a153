package claude

import (
	"encoding/json"

	"downshift/pkg/harness/claude/transcript"
	"downshift/pkg/harness/internal/paths"
	"downshift/pkg/hook"
	"downshift/pkg/rawjson"
	"downshift/pkg/wire"
)

// readStep reads what route.js reports of a subagent's request.
func readStep(mod rawjson.Object, dir string) *hook.Step {
	response := mod.Get("response").Object()
	usage, stop := response.Get("usage").Object(), response.Get("stop_reason").Text()
	unanswered := usage == nil || response.Get("broke_off").True()
	step := &hook.Step{
		Requests: mod.Get("requests").Int(), FailedCalls: mod.Get("failed_calls").Int(), Cached: mod.Get("cached").Int(),
		Failed: response != nil && (unanswered || stop == "refusal" || stop == "model_context_window_exceeded"),
	}
	_ = json.Unmarshal(mod.Get("watch"), &step.Watch) // an empty watch sends nothing up
	if usage != nil {
		// A mod gets the writes by lifetime beside the other counts, and the API has them in an object of their own.
		step.Usage = transcript.UsageOf(usage.Get("model").Text(), usage.With("cache_creation", usage.Value()))
	}
	for value := range response.Get("calls").Elements() {
		call := transcript.CallOf(value.Object().Get("name").Text(), value.Object())
		if call.File != "" {
			step.Files = append(step.Files, paths.FromDir(dir, call.File))
		} else if call.Command != "" {
			step.Commands = append(step.Commands, call.Command)
		}
	}
	return step
}

// orders is the part of a reply that only route.js reads.
type orders struct {
	// Model is for the rest of a subagent's requests.
	Model   string      `json:"model,omitempty"`
	Unmoved string      `json:"unmoved,omitempty"`
	Why     string      `json:"why,omitempty"`
	Redo    bool        `json:"redo,omitempty"`
	Defer   bool        `json:"defer,omitempty"`
	Watch   *hook.Watch `json:"watch,omitempty"`
}

func (o orders) addTo(reply []byte) []byte {
	if o == (orders{}) {
		return reply
	}
	value, _ := json.Marshal(o) // cannot fail on strings and booleans
	return rawjson.Value(reply).Object().With(wire.ModKey, value).Value()
}
