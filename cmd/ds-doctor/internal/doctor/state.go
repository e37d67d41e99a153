package doctor

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"downshift/pkg/config"
	"downshift/pkg/config/configfile"
	"downshift/pkg/install/checkup"
	"downshift/pkg/shell"
	"downshift/pkg/smallfile"
	"downshift/pkg/tools"
)

func (x exam) state() {
	x.Topic = "State"
	const elsewhere = "Set DOWNSHIFT_STATE_DIR to a directory that you can write"
	dir, err := configfile.StateDir()
	if err != nil {
		x.Fail(elsewhere, "there is no home directory, so nothing can be logged")
		return
	}
	info, err := os.Stat(dir)
	switch {
	case errors.Is(err, fs.ErrNotExist) && creatable(dir):
		x.Pass("%s will be created at first use", dir)
	case err != nil || !info.IsDir():
		x.Fail(elsewhere, "%s cannot be used as a directory, so nothing is logged", dir)
	default:
		before := len(x.Findings)
		x.private(dir, info, 0o700)
		logs, _ := os.ReadDir(dir)
		for _, entry := range logs {
			if info, err := entry.Info(); err == nil && filepath.Ext(entry.Name()) == ".jsonl" {
				x.private(filepath.Join(dir, entry.Name()), info, 0o600)
			}
		}
		x.redactKey(dir)
		if len(x.Findings) == before {
			x.Pass("%s is private and writable", dir)
		}
	}
}

// creatable follows configfile.MakeStateDir, which creates the parents only of a directory that the user has named.
func creatable(dir string) bool {
	parent := filepath.Dir(dir)
	info, err := os.Stat(parent)
	if smallfile.Missing(err) && parent != dir && os.Getenv("DOWNSHIFT_STATE_DIR") != "" {
		return creatable(parent)
	}
	return err == nil && info.IsDir() && info.Mode().Perm()&0o222 != 0 && smallfile.Writable(parent)
}

func (x exam) private(path string, info fs.FileInfo, want fs.FileMode) {
	chmod := fmt.Sprintf("Run: chmod %o %s", want, shell.Quote(path))
	switch mode := info.Mode().Perm(); {
	case runtime.GOOS == "windows":
	case mode&want != want:
		x.Fail(chmod, "%s is read-only, so nothing is logged", path)
	case !smallfile.Writable(path):
		x.Fail(`Run: sudo chown "$(id -u)" `+shell.Quote(path), "%s cannot be written by you, so nothing is logged", path)
	case mode&0o077 != 0:
		x.Warn(chmod, "%s is open to other users", path)
	}
}

func (x exam) settings() {
	x.Topic = "Settings"
	c, configErr := config.Load()
	unknown, err := c.Check()
	readable := x.settingsFile(c.Path, unknown, cmp.Or(configErr, err))
	p, policyErr := config.FindPolicy(x.Dir)
	unknown, err = p.Check()
	if !x.settingsFile(p.Path, unknown, cmp.Or(policyErr, err)) || !readable {
		return
	}
	if link, target := danglingConfig(); link != "" {
		x.Fail("Replace or delete "+link, "%s is a link to %s, which is gone, so none of your settings apply", link, target)
	} else if c.Path == "" && p.Path == "" {
		x.Pass("no config.json and no policy: the defaults apply")
	}

	x.turnedOff()
	route, routeErr := config.Config{File: c.In(x.Dir)}.Route()
	_, redactErr := config.LoadRedact(x.Dir)
	offBy, execErr := config.Compaction(x.Dir)
	if redactErr != nil { // the files are sound, so it is the one variable
		x.Fail("Unset DOWNSHIFT_REDACT_ON_FAILURE", "%v, so it is ignored", redactErr)
	}
	switch err := cmp.Or(routeErr, execErr); {
	case err != nil: // the files are sound, so it is a variable, whose name starts the message
		name, _, _ := strings.Cut(err.Error(), " ")
		x.Fail("Unset "+name, "%v; the tool does nothing until it is", err)
	case !route.Enabled && os.Getenv("DOWNSHIFT_NO_ROUTE") != "":
		x.Warn("Unset DOWNSHIFT_NO_ROUTE", "routing is turned off")
	case !route.Enabled:
		x.Warn(turnOn(tools.Route), "routing is turned off")
	case route.ControlShare == 1:
		x.Warn("Lower route.control_share or DOWNSHIFT_CONTROL_SHARE", "every subagent is in the control group, so none is moved")
	}
	switch {
	case execErr != nil || offBy == "":
	case offBy == config.ExecVariable:
		x.Warn("Unset "+offBy, "ds-compact is turned off")
	case offBy == c.Path:
		x.Warn(turnOn(tools.Compact), "ds-compact is turned off")
	default:
		x.Warn(checkup.RemoveKey("exec", offBy), "ds-compact is turned off")
	}
}

// danglingConfig returns config.json and its target if it is a link that leads nowhere. The tools take that for no file.
func danglingConfig() (link, target string) {
	dir, _ := configfile.StateDir() // a missing home is reported with the state
	link = filepath.Join(dir, "config.json")
	target, err := os.Readlink(link)
	if _, statErr := os.Stat(link); err != nil || !smallfile.Missing(statErr) {
		return "", ""
	}
	return link, target
}

func (x exam) settingsFile(path string, unknown []config.UnknownKey, err error) (readable bool) {
	for _, u := range unknown {
		if u.Like != "" {
			x.Fail(fmt.Sprintf("Change %q to %q in %s", u.Key, u.Like, path), "%v, so it is ignored", u.Where)
		} else {
			x.Warn(checkup.RemoveKey(u.Key, path), "%v, so it is ignored; it may belong to a newer release", u.Where)
		}
	}
	if err != nil {
		x.Fail(checkup.Mend(path, err), "%v; the tools that need it do nothing, but ds-redact and ds-guard use what they can read", err)
	} else if path != "" && unknown == nil {
		x.Pass("%s is valid", path)
	}
	return err == nil
}
