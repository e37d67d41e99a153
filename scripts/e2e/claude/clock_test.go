//go:build e2e && unix

package claude

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"downshift/scripts/e2e/world"
)

//go:embed testdata/clock.js
var clockMod string

// A virtualClock is the time of the client's mods and of the API's cache. It moves only when the test moves it, and
// never while ds-cache's mod is at work, so that a slow machine changes no result.
type virtualClock struct {
	t *testing.T

	mu      sync.Mutex
	time    time.Time
	timers  map[string]timer
	fired   string // the id of the timer that fired last
	working bool   // A timer has fired, or ds-cache has given an order, and its mod has not yet come to rest.
	heard   int    // the number of main requests that the mod has passed to ds-cache, or tried to
}

type timer struct {
	due  time.Time
	fire chan struct{}
}

// useVirtualClock installs the mod that takes the time from the returned clock.
func (w *World) useVirtualClock() *virtualClock {
	// The client reckons its own expiry of the cache in real time. With this lead, that is never the later of the two.
	start := time.Now().Add(time.Hour).Truncate(time.Millisecond)
	c := &virtualClock{t: w.T, time: start, timers: map[string]timer{}}
	routes := http.NewServeMux()
	routes.HandleFunc("/now", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, c.now().UnixMilli()) })
	routes.HandleFunc("/after", c.serveAfter)
	routes.HandleFunc("/cancelled", c.serveCancelled)
	routes.HandleFunc("/replied", c.serveReplied)
	server := httptest.NewServer(routes)
	w.T.Cleanup(server.Close)

	const dir = "~/.claude/skills/test-clock/"
	w.Write(dir+".claude-plugin/plugin.json", `{"name": "test-clock", "version": "1.0.0"}`)
	w.Write(dir+"hooks/hooks.json", `{"modules": ["./register.js"]}`)
	w.Write(dir+"hooks/register.js", strings.Replace(clockMod, "CLOCK_URL", server.URL, 1))
	return c
}

func (c *virtualClock) now() time.Time {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.time
}

func (c *virtualClock) requestsHeard() int {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.heard
}

// serveAfter answers when the timer fires.
func (c *virtualClock) serveAfter(_ http.ResponseWriter, r *http.Request) {
	ms, err := strconv.Atoi(r.FormValue("ms"))
	if err != nil {
		c.t.Errorf("a timer's wait: %v", err)
	}
	fire := make(chan struct{})
	c.mu.Lock()
	c.timers[r.FormValue("id")] = timer{c.time.Add(time.Duration(ms) * time.Millisecond), fire}
	c.working = false
	c.mu.Unlock()
	select {
	case <-fire:
	case <-r.Context().Done():
		c.serveCancelled(nil, r)
	}
}

func (c *virtualClock) serveCancelled(_ http.ResponseWriter, r *http.Request) {
	c.mu.Lock()
	defer c.mu.Unlock()
	id := r.FormValue("id")
	delete(c.timers, id)
	if id == c.fired {
		c.working = false // The timer fired here while this news was on its way, and the mod will not act on it.
	}
}

func (c *virtualClock) serveReplied(_ http.ResponseWriter, r *http.Request) {
	var reply struct {
		Wait int64 `json:"wait_ms"`
		Ping *struct{}
	}
	_ = json.NewDecoder(r.Body).Decode(&reply) // A binary that fails gives no order.
	c.mu.Lock()
	defer c.mu.Unlock()
	if r.FormValue("event") == "request" {
		c.heard++
	}
	c.fired = ""
	c.working = reply.Wait > 0 || reply.Ping != nil
}

// pass lets time go by. Each timer on the way fires when it is due.
func (c *virtualClock) pass(d time.Duration) {
	c.t.Helper()
	end := c.now().Add(d)
	c.awaitRest()
	for c.fireNext(end) {
		c.awaitRest()
	}
}

// sleep lets time go by as it does for a closed laptop, whose timers fire only when it wakes.
func (c *virtualClock) sleep(d time.Duration) {
	c.t.Helper()
	c.awaitRest()
	c.mu.Lock()
	c.time = c.time.Add(d)
	c.mu.Unlock()
	c.pass(0)
}

// fireNext moves to the first timer that is due by end, and fires it. With no such timer it moves to end.
func (c *virtualClock) fireNext(end time.Time) (fired bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	first := ""
	for id, t := range c.timers {
		if !t.due.After(end) {
			first, end = id, t.due
		}
	}
	if end.After(c.time) {
		c.time = end
	}
	if first == "" {
		return false
	}
	close(c.timers[first].fire)
	delete(c.timers, first)
	c.fired = first
	c.working = true
	return true
}

func (c *virtualClock) awaitRest() {
	c.t.Helper()
	atRest := func() bool {
		c.mu.Lock()
		defer c.mu.Unlock()
		return !c.working
	}
	if !world.Eventually(atRest, nil) {
		c.t.Fatal("the mod has not asked ds-cache after a timer or a ping, or has not set the timer that it was told to")
	}
}
