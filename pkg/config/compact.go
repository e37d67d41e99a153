package config

import (
	"cmp"

	"downshift/pkg/config/configfile"
)

// ExecVariable turns compaction off when it is 0, also in front of a single command.
const ExecVariable = "DOWNSHIFT_EXEC"

// IsOn reports whether a variable's value leaves a switch on.
func IsOn(value string) bool {
	on, _ := configfile.ParseSwitch(value)
	return on || value == ""
}

func execSettings(on *bool) []configfile.Setting {
	return []configfile.Setting{configfile.Value("exec", on, configfile.ParseSwitch)}
}

func compactSettings(commands *[]string) []configfile.Setting {
	return []configfile.Setting{{Key: "compact", Take: configfile.Object(configfile.Setting{Key: "commands", Take: texts(commands)})}}
}

// CompactCommands returns the commands that the user wants treated as test or build scripts. A policy cannot add any.
// It reads only config.json, because it is asked about every command; [Compaction] reports what is wrong in that file.
func CompactCommands() (commands []string) {
	c, _ := Load()
	_ = c.Decode(compactSettings(&commands)...)
	return commands
}

// Compaction returns the variable or the file that has turned compaction off for commands run in dir, or "" when it
// is on. Settings that cannot be read turn it off too.
func Compaction(dir string) (offBy string, err error) {
	on := true
	if err := configfile.FromEnv(ExecVariable, &on, configfile.ParseSwitch); !on || err != nil {
		return ExecVariable, err
	}
	c, err := Load()
	err = cmp.Or(err, c.Decode(compactSettings(new([]string))...))
	// The variable is applied again, because its 1 wins over the user's file. It does not win over the policy.
	err = cmp.Or(err, c.Decode(execSettings(&on)...), configfile.FromEnv(ExecVariable, &on, configfile.ParseSwitch))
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
