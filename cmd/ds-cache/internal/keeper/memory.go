package keeper

import (
	"time"

	"downshift/pkg/history/cachesim"
)

// memory is all that ds-cache knows of a running session.
type memory struct {
	Session string `json:"session,omitempty"`
	// Stopped is set when this session gets no more pings.
	Stopped bool `json:"stopped,omitempty"`
	// Failures counts the last pings in a row that got no answer.
	Failures int `json:"failures,omitempty"`
	// Warned is set when the user has been told of a fault in a file of ours.
	Warned bool `json:"warned,omitempty"`

	Pause pause `json:"pause,omitzero"`
	// Flight is the ping that is under way. It can outlast its pause, and its session.
	Flight flight `json:"flight,omitzero"`
}

// A pause is the time since the main agent's last request.
type pause struct {
	// These describe that request.
	SentAt   instant       `json:"sent_at"`
	Model    string        `json:"model"`
	Effort   string        `json:"effort"`
	Messages int           `json:"messages"`
	Turns    int           `json:"turns"`
	Thinking bool          `json:"thinking"`
	Lifetime time.Duration `json:"lifetime"`
	Cached   int64         `json:"cached"`

	// Reach is the number of tokens that the next ping should read, or 0 if it would miss.
	Reach int64 `json:"reach"`
	// UsedAt is the start of the last request or ping. The API counts the lifetime from there.
	UsedAt instant `json:"used_at"`
	// Pings counts those that were answered.
	Pings int `json:"pings"`
	// GivenUp is set when the cache is left to expire.
	GivenUp bool `json:"given_up"`
	// Changed is set when the next request cannot use the cache.
	Changed bool `json:"changed"`
}

func (p pause) dueAt() instant     { return p.UsedAt.add(cachesim.Interval(p.Lifetime)) }
func (p pause) expiresAt() instant { return p.UsedAt.add(p.Lifetime) }

// A flight is a ping that was ordered and has not ended.
type flight struct {
	Session string `json:"session"`
	// Pause is as it was when the ping was ordered.
	Pause pause `json:"pause"`
	// ReservedUSD has been counted against the daily cap.
	ReservedUSD float64 `json:"reserved_usd"`
}
