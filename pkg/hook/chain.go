package hook

import (
	"time"

	"downshift/pkg/rawjson"
)

// Chainer is a Wire whose replies after a tool can build on each other.
//
// A harness runs hooks in parallel and keeps only the last reply, so the binaries that change results share one
// hook: the first runs the others in turn.
type Chainer interface {
	// Apply returns the event as it would be once a reply has changed it.
	Apply(payload, reply rawjson.Object) rawjson.Object
	// Merge returns one reply that does what both do. Where they clash the later one wins, and any file that
	// Encode wrote for the loser is removed.
	Merge(earlier, later rawjson.Object) rawjson.Object
}

// Link is a later binary of a chain. It answers an event within a time limit.
type Link func(event []byte, limit time.Duration) (reply []byte, err error)

// OfKey is the member of a link's event that has the first binary's [Reply.Of].
const OfKey = "downshift_of"

// linkLimit is a little over a link's own time to decide. The longer time of a protector that starts the chain is not
// handed on, so that the whole chain ends before the harness kills it.
const linkLimit = 2 * time.Second

// chain passes an event through the links. One that fails or is missing changes nothing.
func (c *call) chain(wire Chainer, payload rawjson.Object, first []byte) []byte {
	reply := rawjson.Value(first).Object()
	for _, link := range c.Then {
		// The link keeps its own deadline. Ours is moved past it, and sends the reply so far if it still passes.
		c.mu.Lock()
		c.sofar = reply.Value()
		c.mu.Unlock()
		c.deadline.Reset(linkLimit + time.Second)
		out, err := link(wire.Apply(payload, reply).Value(), linkLimit)
		if next, _ := rawjson.Parse(out); err == nil && next.IsObject() {
			reply = wire.Merge(reply, next.Object())
		}
	}
	return reply.Value()
}
