package config

import (
	"cmp"
	"slices"

	"downshift/pkg/config/configfile"
	"downshift/pkg/hook"
	"downshift/pkg/tools"
)

// A Session says which of the user's choices apply to a call. The zero Session has those for all projects.
type Session struct {
	// ID is the client's id for the session, by which the user pauses a tool.
	ID string
	// Root is the directory in which the session started. It picks the project, so an agent cannot pick one with cd.
	// [LoadCache], [Notices] and [CompactCommands] have no event, and go by the client's working directory instead.
	Root string
}

// SessionOf returns the session of an event.
func SessionOf(e hook.Event) Session { return Session{ID: e.Session, Root: cmp.Or(e.Root, e.Dir, ".")} }

// startedIn returns a session that started in the last of the directories.
func startedIn(dirs []string) Session {
	if len(dirs) == 0 {
		return Session{}
	}
	return Session{Root: dirs[len(dirs)-1]}
}

// Load reads config.json, with the user's choices for the session's project laid over it.
func (s Session) Load() (Config, error) {
	c, err := Load()
	return Config{c.In(s.Root)}, err
}

// Paused reports whether the user has turned a tool off for this session.
func (s Session) Paused(tool tools.Tool) bool { return configfile.Paused(string(tool), s.ID) }

// protects reports whether a protector is on. It is off only if it is off both where the session started and in each
// directory of the call.
func (s Session) protects(tool tools.Tool, onAtRoot bool, dirs []string) bool {
	if s.Paused(tool) {
		return false
	}
	return onAtRoot || slices.ContainsFunc(dirs, func(dir string) bool {
		on := true
		c, _ := Session{Root: cmp.Or(dir, s.Root)}.Load()
		_ = c.Decode(configfile.Setting{Key: string(tool), Take: configfile.Object(enabled(&on))})
		return on
	})
}

func enabled(on *bool) configfile.Setting {
	return configfile.Value("enabled", on, configfile.ParseSwitch)
}
