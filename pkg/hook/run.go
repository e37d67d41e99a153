package hook

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"sync"
	"sync/atomic"
	"time"

	"downshift/pkg/rawjson"
)

// Limits bound one run of a hook.
type Limits struct {
	Bytes  int           // of the event
	Wait   time.Duration // for stdin to close
	Decide time.Duration // from then until the reply is written and logged
	// Then, if set, is a new limit that starts after the reply, for a Reply.Then that has a Late.
	Then time.Duration
	// FromStart makes Wait the limit of the decision too, for a hook that must answer before the harness kills it.
	// Decide should then be the same.
	FromStart bool
}

// lateLimit bounds a Reply.Late.
const lateLimit = 200 * time.Millisecond

// DefaultLimits are those of a hook that reads no tool result.
func DefaultLimits() Limits {
	return Limits{Bytes: 1 << 20, Wait: 2 * time.Second, Decide: 1500 * time.Millisecond}
}

// ResultLimits are those of a hook that reads tool results or file contents.
func ResultLimits() Limits {
	limits := DefaultLimits()
	limits.Bytes = 64 << 20
	return limits
}

// Runner answers one event.
type Runner struct {
	Name   string // the binary's, for messages
	Limits Limits
	// Wire picks the format of a payload. It is given nil when there is no payload to go by.
	Wire func(payload rawjson.Object) Wire

	// Then are the binaries that see a tool's result after this one.
	Then []Link
	// Fallback, for a hook that must fail safe, gives the reply to a fault. The event is zero if it could not be read.
	Fallback func(Event, error) Reply
	// Salvage, if set, is given the format and the event so far, and returns those in which the Fallback is to answer.
	Salvage func(Wire, Event) (Wire, Event)

	Stdin          io.Reader
	Stdout, Stderr io.Writer
	// Exit ends the process. It is called after the reply, when a deadline passes or the reply needs an exit code.
	Exit func(code int)
}

// Run reads an event, decides and writes exactly one reply. On any fault, a panic or a missed deadline included,
// that is the neutral reply or the Fallback, with one line on Stderr.
func (r *Runner) Run(decide func(Event) Reply) {
	c := &call{Runner: r, wire: r.Wire(nil)}
	defer func() {
		// The panic's value may quote the event, so only its type is shown.
		if p := recover(); p != nil {
			c.fail(fmt.Errorf("internal error (%T); please report it", p))
		}
		if code := c.exitCode(); code != 0 {
			r.Exit(code)
		}
	}()
	// The work stays on this goroutine and the deadline on a timer: a hand-over between threads shows in start-up time.
	var read atomic.Bool
	c.deadline = time.AfterFunc(r.Limits.Wait, func() {
		if late := c.late.Load(); late != nil {
			// Late may be stuck on the same disk as the work that it reports.
			stuck := time.AfterFunc(lateLimit, func() { r.Exit(c.exitCode()) })
			(*late)()
			stuck.Stop()
		} else if read.Load() {
			c.fail(fmt.Errorf("no decision within %v", r.Limits.Decide))
		} else {
			c.fail(fmt.Errorf("stdin was still open after %v", r.Limits.Wait))
		}
		r.Exit(c.exitCode())
	})
	defer c.deadline.Stop()

	limit := r.Limits.Bytes
	if wire, ok := c.wire.(Bulky); ok {
		limit = max(limit, wire.EventLimit())
	}
	data, err := readAll(r.Stdin, limit)
	read.Store(true)
	if !r.Limits.FromStart {
		c.deadline.Reset(r.Limits.Decide)
	}
	if err == nil {
		err = c.answer(data, decide)
	}
	if err != nil {
		c.fail(err)
	}
}

// Fail answers for a fault that was found before the event was read, such as a bad flag.
func (r *Runner) Fail(err error) {
	if r.Fallback != nil { // the Fallback needs the event, so that is read first
		r.Run(func(Event) Reply { return Reply{Fault: err} })
		return
	}
	(&call{Runner: r, wire: r.Wire(nil)}).fail(err)
}

// A call is one run, in which the work and its deadline race to write the reply.
type call struct {
	*Runner
	deadline *time.Timer
	late     atomic.Pointer[func()]

	mu       sync.Mutex
	wire     Wire
	event    Event
	sofar    []byte // the reply of the links that have finished
	answered bool
	code     int
}

func (c *call) answer(data []byte, decide func(Event) Reply) error {
	value, err := rawjson.Parse(data)
	switch {
	case len(bytes.TrimSpace(data)) == 0:
		return errors.New("no event on stdin")
	case err != nil:
		return fmt.Errorf("the event on stdin is %w", err)
	case !value.IsObject():
		return errors.New("the event on stdin is not a JSON object")
	}
	payload := value.Object() // not nil, even when empty
	wire := c.Wire(payload)
	event, err := wire.Decode(payload)
	event.Can = cmp.Or(event.Can, wire.Capabilities())
	event = event.Complete()
	c.mu.Lock()
	c.wire, c.event = wire, event
	c.mu.Unlock()
	if err != nil {
		return err
	}
	if tracker, ok := wire.(Tracker); ok {
		tracker.Track(c.Name, event)
	}

	reply := decide(event)
	if reply.Fault != nil && c.Fallback != nil {
		return reply.Fault
	}
	reply.Objection = event.Can.Enforce(reply.Objection)
	out := respond(wire, event, reply)
	if chainer, ok := wire.(Chainer); ok && event.Kind == AfterTool && reply.Fault == nil && c.Then != nil {
		out.body = c.chain(chainer, payload.With(OfKey, rawjson.String(reply.Of)), out.body)
	}
	if c.write(out, reply.Fault) && reply.Then != nil {
		if reply.Late != nil {
			c.late.Store(&reply.Late)
			c.deadline.Reset(cmp.Or(c.Limits.Then, c.Limits.Decide))
		}
		reply.Then()
	}
	return nil
}

func (c *call) fail(err error) {
	c.mu.Lock()
	wire, event, answered := c.wire, c.event, c.answered
	out := response{body: c.sofar}
	c.mu.Unlock()
	if answered {
		return
	}
	var reply Reply
	if out.body == nil {
		reply, out = c.fallback(wire, event, err)
	}
	if c.write(out, err) && reply.Then != nil {
		reply.Then()
	}
}

func (c *call) fallback(wire Wire, event Event, fault error) (reply Reply, out response) {
	out.body = wire.Encode(Event{}, Reply{})
	defer func() { _ = recover() }() // what failed once may fail again, and then the neutral reply is all that is left
	if c.Salvage != nil {
		wire, event = c.Salvage(wire, event)
	}
	if c.Fallback != nil {
		event.Can = cmp.Or(event.Can, wire.Capabilities())
		event = event.Complete()
		reply = c.Fallback(event, fault)
		reply.Objection = event.Can.Enforce(reply.Objection)
		out = respond(wire, event, reply)
	}
	return reply, out
}

func readAll(r io.Reader, limit int) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(r, int64(limit)+1))
	if err != nil {
		return nil, fmt.Errorf("cannot read stdin: %w", err)
	}
	if len(data) > limit {
		return nil, fmt.Errorf("the event is larger than the limit of %d MiB", limit>>20)
	}
	return data, nil
}
