package wire

import (
	"downshift/pkg/rawjson"
)

// chainedKey marks an event that one of our hooks has passed on. It did not come from the client.
const chainedKey = "downshift_link"

// MarkChained returns a payload for the next binary of a chain, which must not stand back for a duplicate.
func MarkChained(payload rawjson.Object) rawjson.Object {
	return payload.With(chainedKey, rawjson.Value("true"))
}

// Chained reports whether a payload has been through [MarkChained].
func Chained(payload rawjson.Object) bool { return payload.Get(chainedKey) != nil }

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
