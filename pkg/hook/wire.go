package hook

import (
	"downshift/pkg/rawjson"
)

// Wire is one harness's format. It may also be a [Bulky], a [Chainer], a [Framer], a [Refuser] or a [Tracker].
type Wire interface {
	Capabilities() Capabilities
	// Decode reads an event, and changes nothing. A nil error with Kind Other is an event that no binary handles.
	Decode(payload rawjson.Object) (Event, error)
	// Encode writes a reply. With the zero Event and Reply it gives the harness's neutral answer. Where a harness
	// needs a file to carry out a reply, Encode writes that too, so call it once for an event.
	Encode(Event, Reply) []byte
}

// Bulky is a Wire whose events can be large for every binary, as when each carries the whole conversation.
type Bulky interface {
	// EventLimit is the size in bytes up to which an event is read, where the binary's own limit is lower.
	EventLimit() int
}

// Tracker is a Wire that keeps files from one event to the next, as for a harness whose events share no id.
type Tracker interface {
	// Track updates those files for an event that has reached the named binary. The Runner calls it once for an event,
	// between Decode and the decision.
	Track(binary string, e Event)
}
