package keeper

import (
	"fmt"
	"slices"
	"time"

	"downshift/cmd/ds-cache/internal/ledger"
	"downshift/cmd/ds-cache/internal/policy"
	"downshift/pkg/catalog"
	"downshift/pkg/cmdline/console"
)

const (
	pingPrompt = "Reply with one word."
	// leastLeft is the time that a ping needs to reach the API before the cache expires.
	leastLeft = 10 * time.Second
	// clockSlack is how early a timer may seem to fire. Beyond that the clock was set back, and the cache's age is unknown.
	clockSlack = 5 * time.Second
	// largeCache is the size in tokens from which the user is told that a cache has expired.
	largeCache = 50_000
)

// startPause notes what the request has left in the cache.
func (k *keeper) startPause() {
	r, before := k.event.Request, k.Pause
	k.Pause = pause{
		SentAt: r.SentAt, UsedAt: r.SentAt, Model: r.Model, Effort: r.Effort, Messages: r.Messages,
		Turns: k.event.Client.Turns, Thinking: k.event.Client.Thinking,
		Lifetime: policy.Lifetimes[k.event.Client.TTL], Cached: r.Usage.cached(),
	}
	if r.Usage.Write5m > 0 { // the messages can have a shorter lifetime than the system prompt
		k.Pause.Lifetime = policy.Lifetimes["5m"]
	}
	asked := policy.Request{Read: r.Usage.Read, Cached: r.Usage.cached(), HasText: r.HasText}
	if !before.Changed {
		asked.CachedBefore = before.Cached
	}
	k.Pause.Reach = asked.Reach()
	// A ping goes to the session's model. A fallback, or another mod, may have sent the request elsewhere.
	answeredBy := catalog.Family(r.Usage.Model)
	k.Pause.Changed = k.clientDiffers() || answeredBy != "" && answeredBy != catalog.Family(r.Model)
}

// clientDiffers reports whether a ping, or the next request, would not start as the last request did. In fast mode the
// client sends a ping at the standard speed, which may have a cache of its own.
func (k *keeper) clientDiffers() bool {
	c, p := k.event.Client, k.Pause
	rewound := c.Turns < p.Turns
	return catalog.Canonical(c.Model) != catalog.Canonical(p.Model) || c.Thinking != p.Thinking || c.Fast || rewound
}

// watching reports whether there is a cache to keep alive, or to tell of.
func (k *keeper) watching() bool {
	return k.settings.Enabled && k.Pause.Lifetime > 0 && !k.Pause.Changed
}

func (k *keeper) mayPing() bool {
	return !k.Stopped && !k.Pause.GivenUp && k.Pause.Reach >= int64(k.settings.MinTokens)
}

func (k *keeper) coldAt() instant { return max(k.Pause.expiresAt(), k.event.Client.ExpiresAt) }

// wait asks for a timer to the next ping, or else to the expiry of a large cache.
func (k *keeper) wait() {
	switch {
	case !k.watching():
		return
	case k.mayPing():
		k.reply.WaitMS = max(1, int64(k.Pause.dueAt()-k.event.Now))
	case k.Pause.Cached >= largeCache:
		k.reply.WaitMS = max(1, int64(k.coldAt()-k.event.Now))
	}
}

// due pings if it still pays, and otherwise lets the cache expire.
func (k *keeper) due() {
	if k.clientDiffers() || k.event.Client.Rewritten {
		k.Pause.Changed = true
	}
	if !k.watching() {
		return
	}
	left := k.Pause.expiresAt().since(k.event.Now)
	onTime := left >= leastLeft && k.event.Now >= k.Pause.dueAt().add(-clockSlack)
	if onTime && k.mayPing() && k.reserve() {
		// The client retries a request that fails, and a retry after the expiry would miss.
		k.reply.Ping = &order{Prompt: pingPrompt, TimeoutMS: left.Milliseconds()}
		return
	}
	k.Pause.GivenUp = true
	if k.event.Now < k.coldAt() {
		k.wait()
	} else {
		k.tellOfExpiry()
	}
}

// situation returns false for a model that has no price.
func (k *keeper) situation(p pause) (s policy.Situation, priced bool) {
	s = policy.Situation{Tokens: p.Reach, Lifetime: p.Lifetime, Pings: p.Pings, Busy: k.event.Client.busy()}
	if used := k.event.Client.LimitsUsed; len(used) > 0 {
		s.LimitUsed = slices.Max(used)
	}
	s.Price, priced = k.prices.Price(p.Model)
	return s, priced
}

// reserve reports whether a ping pays, and if so counts it against the daily cap before it is sent.
func (k *keeper) reserve() bool {
	s, priced := k.situation(k.Pause)
	if !priced {
		return false
	}
	pays := false
	err := ledger.Update(func(l *ledger.Ledger) {
		s.SpentTodayUSD = l.Spent(k.today)
		pays = l.Off == "" && policy.Pays(s, k.settings)
		if pays {
			l.Spend(k.today, s.PingUSD())
		}
	})
	if err != nil {
		k.warn(err)
		return false
	}
	if pays {
		k.Flight = flight{Session: k.Session, Pause: k.Pause, ReservedUSD: s.PingUSD()}
	}
	return pays
}

// tellOfExpiry says nothing while the agent is at work, because the user then has no choice to make.
func (k *keeper) tellOfExpiry() {
	s, priced := k.situation(k.Pause)
	s.Tokens = k.Pause.Cached
	if priced && !s.Busy && s.Tokens >= largeCache {
		k.reply.Notice = fmt.Sprintf("The prompt cache has expired. The next prompt costs about %s more at list prices; "+
			"/clear avoids that if the next task is a new one.", console.USD(s.RewriteUSD()))
	}
}
