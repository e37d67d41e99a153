// Package once keeps a hook from repeating itself. A hook is a new process for each call, so [InSession] remembers on
// disk what the user has been told.
package once

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"downshift/pkg/config/configfile"
	"downshift/pkg/hook"
)

// keptFor is how long a notice is remembered.
const keptFor = 7 * 24 * time.Hour

// InSession returns a notice the first time that it comes up in the event's session, and "" after that. A notice that
// cannot be remembered is returned every time.
//
// A client may not show what a subagent's hook says, so each agent counts for itself.
func InSession(e hook.Event, notice string) string {
	state, err := configfile.StateDir()
	if err != nil || e.Session == "" || configfile.MakeStateDir(state) != nil {
		return notice
	}
	folder := filepath.Join(state, "said")
	_ = os.Mkdir(folder, 0o700)
	sum := sha256.Sum256(fmt.Appendf(nil, "%q %q %q", e.Session, e.Agent, notice))
	// Of hooks that run in parallel, only one can create the file.
	mark, err := os.OpenFile(filepath.Join(folder, fmt.Sprintf("%x", sum[:16])), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if errors.Is(err, fs.ErrExist) {
		return ""
	}
	if err == nil {
		_ = mark.Close()
		forgetOld(folder)
	}
	return notice
}

func forgetOld(folder string) {
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > keptFor {
			_ = os.Remove(filepath.Join(folder, entry.Name()))
		}
	}
}
