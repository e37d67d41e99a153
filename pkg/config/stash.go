package config

import (
	"cmp"

	"downshift/pkg/config/configfile"
)

// Stash is the user's settings for ds-stash.
type Stash struct {
	Enabled bool
	// Threshold is the size in bytes past which a result is stored.
	Threshold int
	// KeepDays is how long an entry lives after its last use.
	KeepDays int
	// MaxMB caps the store's size.
	MaxMB int
}

func (s *Stash) settings() []configfile.Setting {
	return []configfile.Setting{{Key: "stash", Take: configfile.Object(
		configfile.Value("enabled", &s.Enabled, configfile.ParseSwitch),
		configfile.Value("threshold", &s.Threshold, between(5000, 64<<20)),
		configfile.Value("keep_days", &s.KeepDays, between(1, 3650)),
		configfile.Value("max_mb", &s.MaxMB, between(1, 1<<20)),
	)}}
}

// LoadStash returns ds-stash's settings. With an error, those that could not be read have their defaults.
func LoadStash() (Stash, error) {
	s := Stash{Enabled: true, Threshold: 12 << 10, KeepDays: 7, MaxMB: 512}
	c, err := Load()
	return s, cmp.Or(err, c.Decode(s.settings()...))
}
