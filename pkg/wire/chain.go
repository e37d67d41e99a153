package wire

import (
	"downshift/pkg/rawjson"
)

// ChainedKey marks an event that one of our hooks has passed on to the next binary of a chain. That one must not stand
// back for a duplicate, because the event did not come from the client.
const ChainedKey = "downshift_link"

// Chained reports whether a payload has the [ChainedKey].
func Chained(payload rawjson.Object) bool { return payload.Get(ChainedKey) != nil }

// SpecificKey is the key under which several clients take the part of a reply that depends on the event.
const SpecificKey = "hookSpecificOutput"

// WithSpecific returns a reply with that part, for the named event.
func WithSpecific(reply rawjson.Object, event string, specific rawjson.Object) rawjson.Object {
	named := append(rawjson.Object{}.With("hookEventName", rawjson.String(event)), specific...)
	return reply.With(SpecificKey, named.Value())
}

// JoinLines puts a newline between two texts, unless one is empty.
func JoinLines(first, second string) string {
	if first == "" || second == "" {
		return first + second
	}
	return first + "\n" + second
}
