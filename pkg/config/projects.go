package config

import (
	"path/filepath"
	"slices"
	"strings"

	"downshift/pkg/config/configfile"
)

// sharedKeys cannot differ by project. A hook's line looks for the first two anywhere in the file when its binary is
// missing, and the others govern what all projects share.
var sharedKeys = []string{
	"guard.on_failure", "redact.onFailure", "stash.keep_days", "stash.max_mb", "cache.daily_cap_usd", "log", "models", "projects",
}

// projects checks the user's choices for each project. [configfile.File.In] applies them.
func projects(n configfile.Node) error {
	return n.Members(func(path string, choices configfile.Node) error {
		if !filepath.IsAbs(path) {
			return choices.Fault("needs the project's absolute path for its key")
		}
		if err := refuseShared("", choices); err != nil {
			return err
		}
		return configfile.Object(Settings()...)(choices)
	})
}

func refuseShared(prefix string, object configfile.Node) error {
	return object.Members(func(key string, member configfile.Node) error {
		same := func(shared string) bool { return configfile.FoldKey(shared) == configfile.FoldKey(prefix+key) }
		if slices.ContainsFunc(sharedKeys, same) {
			return member.Fault("is one setting for all projects, and cannot be set for one")
		}
		if member.Value.Value.Kind() == '{' && !strings.Contains(prefix, ".") {
			return refuseShared(key+".", member)
		}
		return nil
	})
}
