package config

import (
	"cmp"

	"downshift/pkg/config/configfile"
)

// Log is the user's settings for the event log.
type Log struct {
	// KeepMonths is for how many months the log is kept. With 0 it is kept for good.
	KeepMonths int
}

func (l *Log) settings() []configfile.Setting {
	return []configfile.Setting{{Key: "log", Take: configfile.Object(configfile.Value("keep_months", &l.KeepMonths, between(0, 1200)))}}
}

// LoadLog returns the log's settings. With an error, those that could not be read have their defaults.
func LoadLog() (Log, error) {
	var l Log
	c, err := Load()
	err = cmp.Or(err, c.Decode(l.settings()...))
	return l, err
}

// Notices reports whether the user wants a line on the screen for what a tool did. ds-route has it in its own settings.
func Notices() bool {
	c, _ := Session{Root: "."}.Load()
	route, _ := c.Route()
	return route.Notices
}
