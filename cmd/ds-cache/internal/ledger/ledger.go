// Package ledger keeps what all sessions share, in cache.json: the cost of today's pings, and whether pings have worked.
//
// The event log cannot serve for this, because a failure to log must change nothing, while a ping that cannot be
// counted must not be sent.
package ledger

import (
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"downshift/pkg/atomicfile"
	"downshift/pkg/config/configfile"
	"downshift/pkg/smallfile"
)

// Pings are turned off by this many sessions with a miss, among the last that pinged. A miss after pings that hit
// weighs more: it means that they keep something alive that the conversation does not use.
const (
	sessionsKept    = 10
	mostMisses      = 3
	mostMissesAfter = 2
)

// Miss says what missed the cache.
type Miss string

// The kinds of miss.
const (
	NoMiss     Miss = ""
	OfPing     Miss = "ping"
	AfterPings Miss = "after pings"
)

// Ledger is the content of cache.json.
type Ledger struct {
	V int `json:"v"`
	// SpentUSD is the cost of the pings on Day, which is a day in UTC.
	Day      string  `json:"day,omitempty"`
	SpentUSD float64 `json:"spent_usd,omitempty"`
	// Sessions are the last that pinged, oldest first.
	Sessions []Session `json:"sessions,omitempty"`
	// Off says why there are no pings until the user turns them on again.
	Off string `json:"off,omitempty"`
}

// Session is one that has pinged.
type Session struct {
	ID   string `json:"id"` // hashed
	Miss Miss   `json:"miss,omitempty"`
}

func dayOf(t time.Time) string { return t.UTC().Format(time.DateOnly) }

// Spent returns what the pings have cost on the day of now.
func (l *Ledger) Spent(now time.Time) float64 {
	if l.Day != dayOf(now) {
		return 0
	}
	return l.SpentUSD
}

// Spend adds to the cost of today's pings. A negative amount gives back what was set aside for one.
func (l *Ledger) Spend(now time.Time, usd float64) {
	l.SpentUSD = max(0, l.Spent(now)+usd)
	l.Day = dayOf(now)
}

// Note records how pings have fared in a session, and turns them off if they keep missing.
func (l *Ledger) Note(now time.Time, session string, miss Miss) {
	i := slices.IndexFunc(l.Sessions, func(s Session) bool { return s.ID == session })
	if i < 0 {
		l.Sessions = append(l.Sessions, Session{session, miss})
		l.Sessions = l.Sessions[max(0, len(l.Sessions)-sessionsKept):]
	} else if miss != NoMiss {
		l.Sessions[i].Miss = miss
	}
	count := map[Miss]int{}
	for _, s := range l.Sessions {
		count[s.Miss]++
	}
	if l.Off != "" {
		return
	}
	if n := count[AfterPings]; n >= mostMissesAfter {
		l.Off = fmt.Sprintf("in %d sessions up to %s, the request after its pings missed the cache anyway", n, dayOf(now))
	} else if n := count[AfterPings] + count[OfPing]; n >= mostMisses {
		l.Off = fmt.Sprintf("in %d sessions up to %s, a ping or the request after it missed the cache", n, dayOf(now))
	}
}

var errDamaged = errors.New("is damaged; run: ds-cache on")

// Read returns the ledger, which is empty before the first ping.
func Read() (Ledger, error) {
	dir, err := configfile.StateDir()
	if err != nil {
		return Ledger{}, err
	}
	return read(pathIn(dir))
}

func pathIn(stateDir string) string { return filepath.Join(stateDir, "cache.json") }

func read(path string) (l Ledger, err error) {
	text, err := smallfile.Read(path, configfile.SizeLimit)
	if smallfile.Missing(err) {
		return Ledger{}, nil
	}
	if err != nil {
		return Ledger{}, err
	}
	if json.Unmarshal(text, &l) != nil || l.SpentUSD < 0 {
		return Ledger{}, fmt.Errorf("%s %w", path, errDamaged)
	}
	return l, nil
}

// Update changes the ledger while no other session can.
func Update(change func(*Ledger)) error {
	return update(func(l *Ledger, readErr error) error {
		if readErr == nil {
			change(l)
		}
		return readErr
	})
}

// TurnOn forgets the misses, and replaces a damaged file. What was spent today still counts.
func TurnOn() error {
	return update(func(l *Ledger, readErr error) error {
		l.Sessions, l.Off = nil, ""
		if errors.Is(readErr, errDamaged) {
			return nil
		}
		return readErr
	})
}

func update(change func(l *Ledger, readErr error) error) error {
	dir, err := configfile.StateDir()
	if err != nil {
		return err
	}
	if err := configfile.MakeStateDir(dir); err != nil {
		return err
	}
	unlock, err := atomicfile.Lock(filepath.Join(dir, "cache.lock"))
	if err != nil {
		return err
	}
	defer unlock()
	l, err := read(pathIn(dir))
	if err := change(&l, err); err != nil {
		return err
	}
	l.V = 1
	text, err := json.Marshal(l)
	if err != nil {
		return err
	}
	return atomicfile.WriteOwn(pathIn(dir), append(text, '\n'))
}
