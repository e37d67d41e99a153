package config

import (
	"cmp"

	"downshift/pkg/config/configfile"
	"downshift/pkg/tools"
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
		enabled(&s.Enabled),
		configfile.Value("threshold", &s.Threshold, between(5000, 64<<20)),
		configfile.Value("keep_days", &s.KeepDays, between(1, 3650)),
		configfile.Value("max_mb", &s.MaxMB, between(1, 1<<20)),
	)}}
}

func defaultStash() Stash { return Stash{Enabled: true, Threshold: 12 << 10, KeepDays: 7, MaxMB: 512} }

// LoadStash returns [Session.Stash] for the current directory.
func LoadStash() (Stash, error) { return Session{Root: "."}.Stash() }

// Stash returns ds-stash's settings. With an error, those that could not be read have their defaults.
func (s Session) Stash() (Stash, error) {
	stash := defaultStash()
	c, err := s.Load()
	err = cmp.Or(err, c.Decode(stash.settings()...))
	stash.Enabled = stash.Enabled && !s.Paused(tools.Stash)
	return stash, err
}
