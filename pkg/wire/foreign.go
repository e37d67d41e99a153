package wire

import (
	"downshift/pkg/hook"
	"downshift/pkg/rawjson"
)

// foreign answers a client that we do not support, which may run the hooks registered for Claude Code and deny a call
// whose hook fails.
type foreign struct{}

func (foreign) Capabilities() hook.Capabilities { return hook.Capabilities{} }

// Decode keeps the payload, by which a protector knows that the event was read and is none of its business.
func (foreign) Decode(p rawjson.Object) (hook.Event, error) {
	return hook.Event{Payload: p}.Complete(), nil
}

func (foreign) Encode(e hook.Event, _ hook.Reply) []byte {
	// Antigravity is reported to take {} for a denial and silence for no opinion. Its "allow" may be an approval.
	if e.Payload.Get("toolCall") != nil {
		return nil
	}
	return []byte("{}")
}
