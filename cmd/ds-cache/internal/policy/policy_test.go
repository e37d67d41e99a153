package policy

import (
	"testing"
	"time"

	"downshift/pkg/catalog"
	"downshift/pkg/config"
)

func TestPingsInAPause(t *testing.T) {
	// Writing costs 25 times a read at the first price, and 12.5 times at the second.
	cheapReads := catalog.Price{Input: 4, Output: 20, CacheRead: 0.2, CacheWrite5m: 5, CacheWrite1h: 8}
	dearReads := catalog.Price{Input: 3, Output: 15, CacheRead: 0.3, CacheWrite5m: 3.75, CacheWrite1h: 6}
	for name, c := range map[string]struct {
		change func(*Situation, *config.Cache)
		want   int
	}{
		"five minutes":          {func(*Situation, *config.Cache) {}, 4},
		"an hour":               {func(s *Situation, _ *config.Cache) { s.Lifetime = time.Hour }, 2},
		"busy":                  {func(s *Situation, _ *config.Cache) { s.Busy = true }, 9},
		"busy for hours":        {func(s *Situation, _ *config.Cache) { s.Busy, s.Lifetime = true, time.Hour }, 6},
		"dearer reads":          {func(s *Situation, _ *config.Cache) { s.Price = dearReads }, 2},
		"writes cost no more":   {func(s *Situation, _ *config.Cache) { s.Price.CacheWrite5m = s.Price.CacheRead }, 0},
		"a higher limit":        {func(_ *Situation, l *config.Cache) { l.MaxPings5m = 24 }, 5},
		"a limit of none, busy": {func(s *Situation, l *config.Cache) { s.Busy, l.MaxPings5m = true, 0 }, 0},
		"the least size":        {func(s *Situation, _ *config.Cache) { s.Tokens = 20_000 }, 4},
		"under it":              {func(s *Situation, _ *config.Cache) { s.Tokens = 19_999 }, 0},
		"far from a limit":      {func(s *Situation, _ *config.Cache) { s.LimitUsed = 79.9 }, 4},
		"near one":              {func(s *Situation, _ *config.Cache) { s.LimitUsed = 80 }, 0},
		"room for two":          {func(s *Situation, _ *config.Cache) { s.SpentTodayUSD = 4.95 }, 2},
		"a cap of nothing":      {func(_ *Situation, l *config.Cache) { l.DailyCapUSD = 0 }, 0},
		"turned off":            {func(_ *Situation, l *config.Cache) { l.Enabled = false }, 0},
	} {
		s := Situation{Tokens: 100_000, Price: cheapReads, Lifetime: 5 * time.Minute}
		limits, _ := config.Config{}.Cache()
		c.change(&s, &limits)
		for Pays(s, limits) {
			s.Pings++
			s.SpentTodayUSD += s.PingUSD()
		}
		if s.Pings != c.want {
			t.Errorf("%s: %d pings, want %d", name, s.Pings, c.want)
		}
	}
}

func TestALongPromptHasItsOwnRate(t *testing.T) {
	s := Situation{Tokens: 200_000, Lifetime: time.Hour, Price: catalog.Price{CacheRead: 1, CacheWrite1h: 21, LongFactor: 5}}
	if ping, rewrite := s.PingUSD(), s.RewriteUSD(); ping != 1 || rewrite != 20 {
		t.Errorf("a ping costs %v and a rewrite %v, want 1 and 20", ping, rewrite)
	}
}

func TestReach(t *testing.T) {
	for name, c := range map[string]struct {
		request Request
		want    int64
	}{
		"text":                           {Request{Read: 0, Cached: 900, HasText: true}, 900},
		"calls, after a hit":             {Request{Read: 500, Cached: 900, CachedBefore: 500}, 500},
		"calls, after a rewrite":         {Request{Read: 100, Cached: 900, CachedBefore: 800}, 0},
		"calls in a first response":      {Request{Read: 100, Cached: 900}, 0},
		"calls in a resumed, warm cache": {Request{Read: 880, Cached: 900}, 880},
	} {
		if got := c.request.Reach(); got != c.want {
			t.Errorf("%s: %d, want %d", name, got, c.want)
		}
	}
}
