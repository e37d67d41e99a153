package keeper

import (
	"bytes"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"downshift/cmd/ds-cache/internal/ledger"
	"downshift/pkg/eventlog"
)

const (
	interval = 276 * time.Second
	expired  = "The prompt cache has expired"
	stopped  = "no more pings in this session"
)

func TestALongPauseGetsFourPingsAndThenANotice(t *testing.T) {
	s := newSession(t)
	s.request(0)
	s.pause(4*interval + 5*time.Minute - time.Second)
	if want := []time.Duration{interval, 2 * interval, 3 * interval, 4 * interval}; !slices.Equal(s.pings, want) || s.notices != nil {
		t.Fatalf("pings at %v, want %v; notices %q", s.pings, want, s.notices)
	}
	s.pause(time.Hour)
	if s.told(expired) != 1 || s.told("$0.48 more") != 1 || s.told("/clear") != 1 || len(s.pings) != 4 {
		t.Errorf("%d pings, notices %q", len(s.pings), s.notices)
	}
	if l, _ := ledger.Read(); math.Abs(l.SpentUSD-4*(0.02+10*4e-6+20e-6)) > 1e-9 {
		t.Errorf("the ledger has $%v, and not the pings' true cost", l.SpentUSD)
	}
}

func TestNoPingThatWouldMissOrBreakALimit(t *testing.T) {
	after := func(change func(*session)) func(*session) {
		return func(s *session) {
			s.request(0)
			change(s)
		}
	}
	with := func(change func(*request)) func(*session) { return func(s *session) { s.request(0, change) } }
	file := func(name, text string) func(*session) { return after(func(s *session) { s.write(name, text) }) }
	for name, c := range map[string]struct {
		start  func(*session)
		notice string
	}{
		"the laptop slept":       {after(func(s *session) { s.next.Now = s.next.Now.add(291 * time.Second) }), expired},
		"the clock was set back": {after(func(s *session) { s.timer = s.next.Now.add(time.Minute) }), expired},
		"a command changed it":   {after(func(s *session) { s.tell(onChanged); s.tell(onDue) }), ""},
		"cleared":                {after(func(s *session) { s.next.Session = "two" }), ""},
		"compacted":              {after(func(s *session) { s.next.Client.Rewritten = true }), ""},
		"another model":          {after(func(s *session) { s.next.Client.Model = "claude-sonnet-5-5" }), ""},
		"rewound":                {after(func(s *session) { s.next.Client.Turns-- }), ""},
		"thinking is switched":   {after(func(s *session) { s.next.Client.Thinking = true }), ""},
		"fast mode":              {func(s *session) { s.next.Client.Fast = true; s.request(0) }, ""},
		"near a limit":           {after(func(s *session) { s.next.Client.LimitsUsed = []float64{3, 85} }), expired},
		"a mod moved the step":   {with(func(r *request) { r.Model = "claude-sonnet-5-5" }), ""},
		"an inner mod moved it":  {with(func(r *request) { r.Usage.Model = "claude-sonnet-5-5" }), ""},
		"a first call, no text":  {with(func(r *request) { r.HasText = false }), expired},
		"small":                  {with(func(r *request) { r.Usage.Write = 19_000 }), ""},
		"no lifetime":            {func(s *session) { s.next.Client.TTL = ""; s.request(0) }, ""},
		"no price": {func(s *session) {
			s.next.Client.Model = "ours"
			s.request(0, func(r *request) { r.Model, r.Usage.Model = "ours", "ours" })
		}, ""},
		"turned off":       {file("config.json", `{"cache": {"enabled": false}}`), ""},
		"capped":           {file("config.json", `{"cache": {"daily_cap_usd": 0.01}}`), expired},
		"a bad setting":    {file("config.json", `{"cache": {"daily_cap_usd": "few"}}`), "daily_cap_usd"},
		"a bad price":      {file("config.json", `{"models": {"opus": {"price": 3}}}`), "opus.price"},
		"broken settings":  {file("config.json", `{"cache": `), "config.json"},
		"a damaged ledger": {file("cache.json", `{"v":`), "ds-cache on"},
		"it is off":        {file("cache.json", `{"v":1,"off":"misses"}`), expired},
	} {
		t.Run(name, func(t *testing.T) {
			s := newSession(t)
			c.start(s)
			s.pause(2 * time.Hour)
			if s.pings != nil || c.notice == "" && s.notices != nil || c.notice != "" && s.told(c.notice) != 1 {
				t.Errorf("pings %v, notices %q; want none, and %q", s.pings, s.notices, c.notice)
			}
		})
	}
}

func TestAProjectsChoiceAndAPauseStopOnlyTheirOwnPings(t *testing.T) {
	project, err := filepath.EvalSymlinks(t.TempDir())
	sub := filepath.Join(project, "sub")
	if err != nil || os.Mkdir(sub, 0o700) != nil {
		t.Fatal("cannot make the project")
	}
	for _, c := range []struct {
		dir, off string
		pings    bool
	}{{sub, "", false}, {t.TempDir(), "", true}, {t.TempDir(), "one:cache", false}, {t.TempDir(), "two:cache", true}} {
		t.Chdir(c.dir)
		t.Setenv("DOWNSHIFT_OFF", c.off)
		s := newSession(t)
		s.write("config.json", fmt.Sprintf(`{"projects": {%q: {"cache": {"enabled": false}}}}`, project))
		s.request(0)
		s.pause(time.Hour)
		if (s.pings != nil) != c.pings {
			t.Errorf("%+v: pings at %v", c, s.pings)
		}
	}
}

func TestNoPingThatCannotBeCounted(t *testing.T) {
	s := newSession(t)
	s.request(0)
	if err := os.Mkdir(filepath.Join(s.dir, "cache.json"), 0o700); err != nil {
		t.Fatal(err)
	}
	s.pause(time.Hour)
	if s.pings != nil || s.told("No pings are sent") != 1 {
		t.Errorf("pings %v, notices %q", s.pings, s.notices)
	}
}

func TestTheLifetimeAndTheWaitDecideTheNumberOfPings(t *testing.T) {
	for _, c := range []struct {
		ttl, status    string
		write5m        int64
		pings, notices int
		first          time.Duration
	}{
		{"1h", "idle", 0, 2, 1, 3312 * time.Second},
		{"1h", "idle", 500, 4, 1, interval},
		{"5m", "waiting", 0, 4, 1, interval},
		{"5m", "busy", 0, 9, 0, interval},
	} {
		s := newSession(t)
		s.next.Client.TTL, s.next.Client.Status = c.ttl, c.status
		s.request(0, func(r *request) { r.Usage.Write5m = c.write5m })
		s.pause(24 * time.Hour)
		if len(s.pings) != c.pings || s.pings[0] != c.first || len(s.notices) != c.notices {
			t.Errorf("%+v: pings %v, notices %q", c, s.pings, s.notices)
		}
	}
}

func TestTheLifetimeRunsFromTheStartOfASlowRequest(t *testing.T) {
	s := newSession(t)
	s.request(0, func(r *request) { r.SentAt = r.SentAt.add(-4 * time.Minute) })
	s.pause(time.Minute)
	if !slices.Equal(s.pings, []time.Duration{36 * time.Second}) {
		t.Errorf("pings at %v after the response", s.pings)
	}
}

func TestWhatAPauseIsCreditedWith(t *testing.T) {
	same := func(*request) {}
	recap := func(r *request) { r.ExpiresAt = r.SentAt + 1 }
	for name, c := range map[string]struct {
		pause   time.Duration
		read    int64
		change  func(*request)
		causes  []string
		outcome string
		avoided int64
	}{
		"bridged":                  {10 * time.Minute, size, same, nil, eventlog.Hit, size},
		"no more than pings kept":  {10 * time.Minute, size, func(r *request) { r.Usage.Read *= 2 }, nil, eventlog.Hit, size},
		"back within the lifetime": {290 * time.Second, size, same, nil, eventlog.Early, 0},
		"the client kept it warm":  {7 * time.Minute, size, recap, nil, eventlog.Early, 0},
		"another session's prefix": {time.Hour, 15_000, same, nil, eventlog.Lapsed, 0},
		"lost anyway":              {10 * time.Minute, 15_000, same, []string{"ttl_expired_5m"}, eventlog.Missed, 15_000},
		"other tools":              {10 * time.Minute, 0, same, []string{"tools_changed"}, eventlog.Changed, 0},
		"another effort":           {10 * time.Minute, 0, func(r *request) { r.Effort = "low" }, nil, eventlog.Changed, 0},
		"rewound":                  {10 * time.Minute, 40_000, func(r *request) { r.Messages = 2 }, nil, eventlog.Changed, 40_000},
		"another model's cache":    {10 * time.Minute, 15_000, func(r *request) { r.Model = "haiku" }, nil, eventlog.Changed, 0},
	} {
		t.Run(name, func(t *testing.T) {
			s := newSession(t)
			s.request(0)
			s.pause(c.pause)
			s.next.Client.MissCauses = c.causes
			s.request(c.read, c.change)
			_, pauses := s.records()
			if len(pauses) != 1 || pauses[0].Outcome != c.outcome || pauses[0].Pings != int64(len(s.pings)) {
				t.Fatalf("got %+v, want %s", pauses, c.outcome)
			}
			var avoided int64
			for _, u := range pauses[0].Avoided {
				avoided += u.CacheWrite5m
			}
			if avoided != c.avoided || (s.told(stopped) == 1) != (c.outcome == eventlog.Missed) {
				t.Errorf("%d tokens, want %d; notices %q", avoided, c.avoided, s.notices)
			}
		})
	}
}

func TestAMissStopsTheSessionAndThreeStopAll(t *testing.T) {
	s := newSession(t)
	s.answer.Usage = usage{Read: 89_000, Write: 11_000}
	for n, want := range []int{1, 2, 3, 3} {
		s.next.Session = fmt.Sprint("session ", n)
		for range 2 {
			s.request(0)
			s.pause(time.Hour)
		}
		if len(s.pings) != want || s.told(stopped) != want || s.told("ds-cache on") != want/3 {
			t.Fatalf("after session %d: pings %v, notices %q", n, s.pings, s.notices)
		}
	}
	if pings, _ := s.records(); pings[0].Outcome != eventlog.Missed || pings[0].Models[0].CacheWrite5m != 11_000 {
		t.Errorf("the log has %+v", pings[0])
	}
	if err := ledger.TurnOn(); err != nil {
		t.Fatal(err)
	}
	s.request(0)
	s.pause(5 * time.Minute)
	if len(s.pings) != 4 {
		t.Errorf("after it was turned on: pings %v", s.pings)
	}
}

func TestAPingMayWriteALongAnswer(t *testing.T) {
	s := newSession(t)
	s.answer.Usage = usage{Read: size, Write: size / 2}
	s.request(0)
	s.pause(5 * time.Minute)
	if pings, _ := s.records(); len(pings) != 1 || pings[0].Outcome != eventlog.Hit {
		t.Errorf("the log has %+v", pings)
	}
}

func TestUnansweredPings(t *testing.T) {
	for reason, charged := range map[string]bool{"api-error": false, "refused": false, "aborted": true} {
		s := newSession(t)
		s.answer = pinged{Reason: reason}
		for range 3 {
			s.request(0)
			s.pause(time.Hour)
		}
		pings, pauses := s.records()
		l, _ := ledger.Read()
		if len(pings) != 2 || pauses != nil || s.told(stopped) != 1 {
			t.Fatalf("%s: %+v, %+v, %q, %+v", reason, pings, pauses, s.notices, l)
		}
		// Each of the two that timed out counts as a rewrite of $0.50.
		if (pings[0].Models != nil) != charged || (l.SpentUSD > 1) != charged || (l.Sessions != nil) != charged {
			t.Errorf("%s: the ledger has %+v for %+v", reason, l, pings[0])
		}
	}
}

func TestAPingThatTheExitCutsShortIsLoggedAsPaid(t *testing.T) {
	s := newSession(t)
	s.answer = pinged{Reason: "aborted", Cut: true}
	s.request(0)
	s.pause(interval)
	pings, _ := s.records()
	if l, _ := ledger.Read(); len(pings) != 1 || pings[0].Models[0].CacheRead != size || math.Abs(l.SpentUSD-0.02) > 0.001 {
		t.Errorf("the log has %+v, and the ledger %+v", pings, l)
	}
}

func TestPingsEndWhenTheyCannotBeLogged(t *testing.T) {
	s := newSession(t)
	if err := os.Mkdir(filepath.Join(s.dir, time.Now().UTC().Format("events-2006-01.jsonl")), 0o700); err != nil {
		t.Fatal(err)
	}
	s.request(0)
	s.pause(time.Hour)
	if len(s.pings) != 1 || s.told("No pings are sent") != 1 {
		t.Errorf("pings %v, notices %q", s.pings, s.notices)
	}
}

func TestAPingThatOutlastsItsPauseIsLoggedAndMovesNoTimer(t *testing.T) {
	for _, id := range []string{"one", "after /clear"} {
		s := newSession(t)
		s.request(0)
		s.next.Now = s.timer
		if s.send(onDue).Ping == nil {
			t.Fatal("no ping was ordered")
		}
		s.next.Ping = pinged{SentAt: s.next.Now, Usage: s.answer.Usage}
		s.next.Now, s.next.Session = s.next.Now.add(time.Second), id
		s.request(size)
		timer := s.timer
		s.tell(onPinged)
		if pings, _ := s.records(); len(pings) != 1 || pings[0].Session != eventlog.Hash("one") || s.timer != timer {
			t.Errorf("%s: the log has %+v, and the timer moved by %v", id, pings, s.timer.since(timer))
		}
	}
}

func TestOtherInputGetsTheEmptyReply(t *testing.T) {
	t.Setenv("DOWNSHIFT_STATE_DIR", t.TempDir())
	for stdin, isFault := range map[string]bool{
		"": true, "{": true, "[]": true, `{"cache_event":"due","now":"x"}`: true, `{"a":"` + strings.Repeat("x", 2<<20) + `"}`: true,
		"{}": false, "null": false, `{"hook_event_name":"Stop"}`: false, `{"cache_event":"due"}`: false, `{"cache_event":"pinged"}`: false,
	} {
		var stdout bytes.Buffer
		if err := Serve(strings.NewReader(stdin), &stdout); (err != nil) != isFault || stdout.String() != "{}\n" {
			t.Errorf("%.40q: %v, %s", stdin, err, &stdout)
		}
	}
}
