// Package failsafe runs ds-redact's hook so that a fault or the deadline gets a safe and true reply, whenever it comes.
// Give [Limits] and [Run] to the hook's command.
//
// A client passes the raw result on unless the reply has that result's own shape. So the event's outline is noted while
// it arrives, and a fault is answered from that outline, however large or incomplete the event is.
package failsafe

import (
	"sync"
	"time"

	"downshift/pkg/hook"
)

const (
	// deadline is for reading and deciding together. A client passes the raw result on when it kills a hook. Hooks are
	// registered with 10 s and the oldest mod waits 8 s, and a busy machine needs time to start the process and to reply.
	deadline = 7 * time.Second
	// logPatience bounds the logging of a fault, which may be stuck on the same disk as the work.
	logPatience = time.Second
)

// Limits are those of ds-redact's hook.
func Limits() hook.Limits {
	return hook.Limits{Bytes: hook.ResultLimits().Bytes, Wait: deadline, Decide: deadline, FromStart: true}
}

// Run is [hook.Runner.Run] for a runner that has a Fallback.
func Run(runner *hook.Runner, decide func(hook.Event) hook.Reply) {
	r := &run{
		original: *runner,
		stdin:    &outliningReader{source: runner.Stdin, limit: runner.Limits.Bytes},
		decided:  make(chan struct{}),
		logged:   make(chan struct{}, 1),
	}
	runner.Stdin = r.stdin
	runner.Salvage = r.salvage
	runner.Fallback = r.fallback
	runner.Run(func(e hook.Event) hook.Reply {
		defer close(r.decided)
		e.Commit = r.commit
		reply := decide(e)
		r.reply = &reply
		return reply
	})
	if r.state() == failed { // the deadline's goroutine may have replied, and not yet have logged
		select {
		case <-r.logged:
		case <-time.After(logPatience):
		}
	}
}

// An outcome says which came first: a change that cannot be taken back, or a fault.
type outcome int

const (
	open outcome = iota
	committed
	failed
)

// A run is what the work and the deadline share.
type run struct {
	original hook.Runner
	stdin    *outliningReader
	// reply may be read once decided is closed. It stays nil after a panic.
	reply   *hook.Reply
	decided chan struct{}
	logged  chan struct{}

	mu      sync.Mutex
	outcome outcome
}

// settle sets the outcome if it is still open, and returns the one that holds.
func (r *run) settle(wanted outcome) outcome {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.outcome == open {
		r.outcome = wanted
	}
	return r.outcome
}

func (r *run) state() outcome { return r.settle(open) }

func (r *run) commit() bool { return r.settle(committed) == committed }

// fallback answers a fault. Once a file is being changed, only the work knows what is true, so its reply is awaited.
func (r *run) fallback(e hook.Event, fault error) hook.Reply {
	if r.settle(failed) == committed {
		<-r.decided
		if r.reply != nil && r.reply.Fault == nil {
			time.Sleep(logPatience) // the work sends and logs its reply itself, and the process ends when this returns
			return *r.reply
		}
	}
	reply := r.original.Fallback(e, fault)
	log := reply.Then
	reply.Then = func() {
		stuck := time.AfterFunc(logPatience, func() { r.original.Exit(0) })
		defer stuck.Stop()
		if log != nil {
			log()
		}
		r.logged <- struct{}{}
	}
	return reply
}

// salvage returns the event by which to answer a fault. The outline stands in for an event that was not decoded. It also
// stands in for a command hook's result, because withholding a large one takes time that the client may not give.
func (r *run) salvage(wire hook.Wire, e hook.Event) (hook.Wire, hook.Event) {
	isHookResult := e.Kind == hook.AfterTool && !e.Bridged
	if e.Readable() && !isHookResult {
		return wire, e
	}
	payload, whole := r.stdin.payload()
	if payload == nil {
		return wire, e
	}
	wire = r.original.Wire(payload)
	e, _ = wire.Decode(payload) // a field of the wrong type leaves the others usable
	e.Partial = !whole
	return wire, e
}
