package config

import (
	"cmp"

	"downshift/pkg/config/configfile"
	"downshift/pkg/tools"
)

// ExecVariable turns ds-compact off when it is 0, also in front of a single command.
const ExecVariable = "DOWNSHIFT_EXEC"

// IsOn reports whether a variable's value leaves a switch on.
func IsOn(value string) bool {
	on, _ := configfile.ParseSwitch(value)
	return on || value == ""
}

func execSettings(on *bool) []configfile.Setting {
	return []configfile.Setting{configfile.Value("exec", on, configfile.ParseSwitch)}
}

// compactSettings has "exec" as another name for "compact.enabled".
func compactSettings(on *bool, commands *[]string) []configfile.Setting {
	section := configfile.Object(enabled(on), configfile.Setting{Key: "commands", Take: texts(commands)})
	return append([]configfile.Setting{{Key: "compact", Take: section}}, execSettings(on)...)
}

// CompactCommands returns the commands that the user wants treated as test or build scripts. A policy cannot add any.
// It reads only config.json, because it is asked about every command; [Compaction] reports what is wrong in that file.
func CompactCommands() (commands []string) {
	c, _ := Session{Root: "."}.Load()
	_ = c.Decode(compactSettings(new(bool), &commands)...)
	return commands
}

// Compaction returns [Session.Compaction] for a session that started in dir.
func Compaction(dir string) (offBy string, err error) { return Session{Root: dir}.Compaction(dir) }

// Compaction returns the variable or the file that has turned compaction off for commands run in dir, or "" when it
// is on. Settings that cannot be read turn it off too.
func (s Session) Compaction(dir string) (offBy string, err error) {
	if s.Paused(tools.Compact) {
		return "DOWNSHIFT_OFF", nil
	}
	on := true
	if err := configfile.FromEnv(ExecVariable, &on, configfile.ParseSwitch); !on || err != nil {
		return ExecVariable, err
	}
	c, err := s.Load()
	// The variable is applied again, because its 1 wins over the user's file. It does not win over the policy.
	err = cmp.Or(err, c.Decode(compactSettings(&on, new([]string))...), configfile.FromEnv(ExecVariable, &on, configfile.ParseSwitch))
	if !on || err != nil {
		return c.Path, err
	}
	p, err := FindPolicy(dir)
	err = cmp.Or(err, p.Decode(execSettings(&on)...))
	if !on || err != nil {
		return cmp.Or(p.Path, dir), err
	}
	return "", nil
}
