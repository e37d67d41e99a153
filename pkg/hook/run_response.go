package hook

import (
	"fmt"
	"strings"
)

// Refuser is a Wire for a harness that reads no reply, and stops a call only on exit code 2.
type Refuser interface {
	// Refusal returns the reason that the harness should give the model, or "" to let the call go on. Like Encode it
	// carries a reply out, and may write a file to do so, so call it once for an event.
	Refusal(Event, Reply) string
}

// Framer is a Wire whose harness reads more from a hook than one object.
type Framer interface {
	// Frame returns what to print for a reply, after any chain has added to it.
	Frame(e Event, reply []byte) []byte
}

const exitRefused = 2

// A response is a Reply as the harness takes it.
type response struct {
	body    []byte
	refusal string
}

func respond(wire Wire, e Event, r Reply) response {
	// A fault never stops a call. A protector answers one through its Fallback, whose reply carries none.
	if refuser, ok := wire.(Refuser); ok && r.Fault == nil {
		if reason := refuser.Refusal(e, r); reason != "" {
			return response{refusal: reason}
		}
	}
	return response{body: wire.Encode(e, r)}
}

// write sends the response unless one has been sent, and reports whether the harness got it.
func (c *call) write(out response, fault error) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.answered {
		return false
	}
	c.answered = true
	if out.refusal != "" { // the model reads all of stderr, so nothing else goes there
		c.code = exitRefused
		fmt.Fprintln(c.Stderr, out.refusal)
		return true
	}
	if framer, ok := c.wire.(Framer); ok {
		out.body = framer.Frame(c.event, out.body)
	}
	var err error
	if len(out.body) > 0 {
		_, err = c.Stdout.Write(append(out.body, '\n'))
	}
	if fault != nil {
		message := strings.Join(strings.Fields(fault.Error()), " ")
		if c.Fallback == nil {
			message += " (the call goes on unchanged)"
		}
		fmt.Fprintf(c.Stderr, "%s: %s\n", c.Name, message)
	}
	return err == nil
}

func (c *call) exitCode() int {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.code
}
