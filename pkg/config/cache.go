package config

import (
	"cmp"

	"downshift/pkg/config/configfile"
)

// leastCacheTokens is the size under which a cache is never kept alive.
const leastCacheTokens = 20_000

// Cache is the user's settings for ds-cache.
type Cache struct {
	Enabled bool
	// MaxPings5m and MaxPings1h are the most pings in one pause, by the cache's lifetime.
	MaxPings5m, MaxPings1h int
	MinTokens              int
	// DailyCapUSD is the most that the pings of all sessions may cost in a day.
	DailyCapUSD float64
}

func defaultCache() Cache {
	return Cache{Enabled: true, MaxPings5m: 4, MaxPings1h: 2, MinTokens: leastCacheTokens, DailyCapUSD: 5}
}

func (c *Cache) settings() []configfile.Setting {
	return []configfile.Setting{{Key: "cache", Take: configfile.Object(
		enabled(&c.Enabled),
		configfile.Value("max_pings_5m", &c.MaxPings5m, between(0, 24)),
		configfile.Value("max_pings_1h", &c.MaxPings1h, between(0, 24)),
		configfile.Value("min_tokens", &c.MinTokens, between(leastCacheTokens, 10_000_000)),
		configfile.Value("daily_cap_usd", &c.DailyCapUSD, between(0, 10_000.0)),
	)}}
}

// Cache returns ds-cache's settings. With an error, those that could not be read have their defaults.
func (c Config) Cache() (Cache, error) {
	s := defaultCache()
	err := c.Decode(s.settings()...)
	return s, err
}

// LoadCache reads config.json and returns [Config.Cache] for the current directory.
func LoadCache() (Cache, error) {
	c, loadErr := Session{Root: "."}.Load()
	s, err := c.Cache()
	return s, cmp.Or(loadErr, err)
}
