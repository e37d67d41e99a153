package config

import "cmp"

// ExecVariable turns compaction off when it is 0, also in front of a single command.
const ExecVariable = "DOWNSHIFT_EXEC"

// IsOn reports whether a variable's value leaves a switch on.
func IsOn(value string) bool {
	on, _ := parseSwitch(value)
	return on || value == ""
}

func execSettings(on *bool) []setting {
	return []setting{{"exec", scalar(on, parseSwitch)}}
}

// Compaction returns the variable or the file that has turned compaction off for commands run in dir, or "" when it
// is on. Settings that cannot be read turn it off too.
func Compaction(dir string) (offBy string, err error) {
	on := true
	if err := fromEnv(ExecVariable, &on, parseSwitch); !on || err != nil {
		return ExecVariable, err
	}
	c, err := Load()
	// The variable is applied again, because its 1 wins over the user's file. It does not win over the policy.
	err = cmp.Or(err, c.decode(execSettings(&on)...), fromEnv(ExecVariable, &on, parseSwitch))
	if !on || err != nil {
		return c.Path, err
	}
	p, err := FindPolicy(dir)
	err = cmp.Or(err, p.decode(execSettings(&on)...))
	if !on || err != nil {
		return cmp.Or(p.Path, dir), err
	}
	return "", nil
}
