package advice

import (
	"slices"
	"time"

	"downshift/pkg/history"
	"downshift/pkg/history/carry"
)

// These sizes, in tokens, describe a compaction. The last two are near the top of what real ones show.
const (
	// windowMargin is how far below its window the client compacts.
	windowMargin = 33_000
	// summaryTokens is the output of the request that writes the summary.
	summaryTokens = 8_000
	// restartTokens follow the standing prompt afterwards: the summary, the last exchange and recent files.
	restartTokens = 30_000
)

// compactAt returns a conversation's requests as they would have been with a compaction window, and the number of
// compactions that this adds in the period. It returns nil if it adds none at all.
func compactAt(steps []carry.Step, window int64) (requests []history.Request, added int) {
	limit := window - windowMargin
	if window == 0 || !slices.ContainsFunc(steps, func(s carry.Step) bool { return s.Prompt() > limit }) {
		return nil, 0
	}
	requests = make([]history.Request, 0, len(steps)+1)
	var standing, dropped int64
	for _, s := range steps {
		if s.First {
			standing = s.Prompt()
			dropped = 0
		}
		restart := standing + restartTokens
		if s.Prompt() > 0 {
			dropped = min(dropped, max(0, s.Prompt()-restart)) // a rewind may have taken some of the same tokens
		}
		r := without(s.Request, dropped, standing)
		// A conversation that starts near the limit would do nothing but compact, so it is left as it ran.
		if r.Prompt() <= limit || restart > limit*3/4 {
			requests = append(requests, r)
			continue
		}
		summary := r
		summary.Output, summary.Searches = summaryTokens, 0
		// None of the new prompt is taken to be in the cache.
		r.Compacted = true
		r.Input, r.CacheRead, r.CacheWrite5m, r.CacheWrite1h = 0, 0, restart, 0
		if s.Lifetime == time.Hour {
			r.CacheWrite5m, r.CacheWrite1h = 0, restart
		}
		requests = append(requests, summary, r)
		dropped = s.Prompt() - restart
		if s.Price != nil {
			added++
		}
	}
	return requests, added
}

// without takes tokens out of a request's prompt, from just after its standing part. A prompt is read from the cache
// first, then written to it, and ends with what is not cached.
func without(r history.Request, tokens, standing int64) history.Request {
	for _, count := range []*int64{&r.CacheRead, &r.CacheWrite1h, &r.CacheWrite5m, &r.Input} {
		kept := min(standing, *count)
		taken := min(tokens, *count-kept)
		standing -= kept
		tokens -= taken
		*count -= taken
	}
	return r
}
