// Package keeper answers ds-cache's mod. It follows a session from each request through the pause after it, orders the
// pings that package policy finds worthwhile, and checks that they work. Call [Serve].
//
// A ping is due when 92% of the cache's lifetime has passed since the start of the last request or ping. None is sent
// with under ten seconds left, as after a laptop has slept. None is sent either if the binary is missing, if config.json
// or cache.json cannot be read, or if the last ping could not be logged. Notices go to the user and not to the model.
package keeper

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"time"

	"downshift/pkg/catalog"
	"downshift/pkg/config"
	"downshift/pkg/eventlog"
	"downshift/pkg/tools"
)

// eventLimit is far above the size of any event.
const eventLimit = 1 << 20

// harness is the log's name for the one client that can ping.
const harness = "claude-code"

// Serve reads one event and writes one reply. With an error the reply is empty, which sends no ping.
func Serve(stdin io.Reader, stdout io.Writer) error {
	var e event
	var r reply
	err := json.NewDecoder(io.LimitReader(stdin, eventLimit)).Decode(&e)
	if err != nil {
		err = fmt.Errorf("stdin has no event of ds-cache's mod: %w", err)
	} else if e.Kind != "" {
		r = answer(e, time.Now())
	}
	return cmp.Or(err, json.NewEncoder(stdout).Encode(r))
}

// A keeper answers one event.
type keeper struct {
	event event
	reply reply
	// memory is the reply's.
	*memory

	settings config.Cache
	prices   catalog.Catalog
	// today is on this machine's clock, and serves only the ledger.
	today time.Time
}

func answer(e event, today time.Time) reply {
	k := &keeper{event: e, today: today}
	k.reply.Memory = e.Memory
	k.memory = &k.reply.Memory
	if e.Memory.Session != e.Session {
		*k.memory = memory{Session: e.Session, Flight: e.Memory.Flight}
	}
	k.loadSettings()
	switch e.Kind {
	case onRequest:
		k.endPause()
		k.startPause()
		k.wait()
	case onDue:
		k.due()
	case onPinged:
		k.endPing()
		k.wait()
	case onChanged:
		k.Pause.Changed = true
	}
	return k.reply
}

func (k *keeper) loadSettings() {
	session := config.Session{ID: k.event.Session, Root: "."}
	c, loadErr := session.Load()
	settings, settingsErr := c.Cache()
	settings.Enabled = settings.Enabled && !session.Paused(tools.Cache)
	prices, pricesErr := c.Catalog()
	k.settings, k.prices = settings, prices
	if err := cmp.Or(loadErr, settingsErr, pricesErr); err != nil {
		k.settings.Enabled = false // the unread value may be the one that turns it off, or a lower cap
		k.warn(err)
	}
}

// warn tells the user, once in a session, of a file that keeps ds-cache from working.
func (k *keeper) warn(err error) {
	if !k.Warned {
		k.reply.Notice = "No pings are sent: " + err.Error()
		k.Warned = true
	}
}

// log adds a record. Pings that cannot be logged would be a hidden cost, so a failure ends them.
func (k *keeper) log(r eventlog.Record) {
	if err := eventlog.Append(r); err != nil {
		k.Stopped = true
		k.warn(err)
	}
}
