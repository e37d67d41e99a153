package keeper

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"downshift/pkg/eventlog"
)

const (
	opus = "claude-opus-5-6"
	size = 100_000
)

// A session plays the mod and the client, on a clock of its own.
type session struct {
	t   *testing.T
	dir string
	// next is the next event, without its kind.
	next  event
	timer instant // 0 for none
	// answer is what the API makes of a ping.
	answer pinged

	pings   []time.Duration // since the last request
	sentAt  instant
	notices []string
}

func newSession(t *testing.T) *session {
	t.Helper()
	dir := t.TempDir()
	t.Setenv("DOWNSHIFT_STATE_DIR", dir)
	return &session{
		t: t, dir: dir, answer: pinged{Usage: usage{Read: size, Input: 10, Output: 1}},
		next: event{Session: "one", Now: 1e12, Client: client{Model: opus, TTL: "5m", Status: "idle"}},
	}
}

func (s *session) write(name, text string) {
	s.t.Helper()
	if err := os.WriteFile(filepath.Join(s.dir, name), []byte(text), 0o600); err != nil {
		s.t.Fatal(err)
	}
}

// send passes an event through its JSON form, and returns the reply without acting on it.
func (s *session) send(kind string) (r reply) {
	s.t.Helper()
	s.next.Kind = kind
	stdin, _ := json.Marshal(s.next)
	var stdout bytes.Buffer
	if err := Serve(bytes.NewReader(stdin), &stdout); err != nil {
		s.t.Fatal(err)
	}
	if err := json.Unmarshal(stdout.Bytes(), &r); err != nil {
		s.t.Fatal(err)
	}
	s.next.Memory = r.Memory
	if r.Notice != "" {
		s.notices = append(s.notices, r.Notice)
	}
	return r
}

// tell sends an event and acts on the reply.
func (s *session) tell(kind string) {
	s.t.Helper()
	r := s.send(kind)
	s.timer = 0
	if r.WaitMS > 0 {
		s.timer = s.next.Now + instant(r.WaitMS)
	}
	if r.Ping != nil {
		s.pings = append(s.pings, s.next.Now.since(s.sentAt))
		s.next.Ping = s.answer
		s.next.Ping.SentAt = s.next.Now
		s.tell(onPinged)
	}
}

// request is a main request that reads so many of the conversation's tokens, and writes the rest.
func (s *session) request(read int64, changes ...func(*request)) {
	s.t.Helper()
	s.sentAt = s.next.Now
	s.next.Request = request{
		SentAt: s.sentAt, Model: opus, Messages: 5, HasText: true, Usage: usage{Model: opus, Read: read, Write: size - read},
	}
	for _, change := range changes {
		change(&s.next.Request)
	}
	s.tell(onRequest)
}

func (s *session) pause(d time.Duration) {
	s.t.Helper()
	end := s.next.Now.add(d)
	for s.timer != 0 && s.timer <= end {
		s.next.Now = max(s.next.Now, s.timer)
		s.tell(onDue)
	}
	s.next.Now = end
}

func (s *session) records() (pings []*eventlog.Ping, pauses []*eventlog.Pause) {
	s.t.Helper()
	_, err := eventlog.Read(s.dir, time.Time{}, func(r eventlog.Record) {
		if ping, ok := r.(*eventlog.Ping); ok {
			pings = append(pings, ping)
		} else {
			pauses = append(pauses, r.(*eventlog.Pause))
		}
	})
	if err != nil {
		s.t.Fatal(err)
	}
	return pings, pauses
}

func (s *session) told(text string) int { return strings.Count(strings.Join(s.notices, "\n"), text) }
