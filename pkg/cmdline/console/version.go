package console

import (
	"cmp"
	"fmt"
	"runtime/debug"
	_ "unsafe" // for go:linkname
)

// The linker sets these two in a release. The directives give them the names that packagers pass to it, as in
// -X downshift/pkg/cmdline.version=1.2.0, whether or not a binary links that package.
var (
	//go:linkname version downshift/pkg/cmdline.version
	version string
	//go:linkname commit downshift/pkg/cmdline.commit
	commit string
)

// Version returns the release and commit of this binary.
func Version() string {
	release := cmp.Or(version, "dev")
	if revision := cmp.Or(commit, recordedCommit()); revision != "" {
		return release + " (commit " + revision + ")"
	}
	return release
}

// recordedCommit returns the commit that a plain "go build" has put into the binary, or "".
func recordedCommit() string {
	info, ok := debug.ReadBuildInfo()
	if !ok {
		return ""
	}
	for _, setting := range info.Settings {
		if setting.Key == "vcs.revision" {
			return fmt.Sprintf("%.12s", setting.Value)
		}
	}
	return ""
}
