// Package tidy deletes the months of the log that the user does not keep, and the temporary files that a killed
// process or an abandoned session has left. A hook calls [Daily], and a command [Now].
//
// Nothing here reports an error: what cannot be deleted is tried again the next time.
package tidy

import (
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"time"

	"downshift/pkg/atomicfile"
	"downshift/pkg/config"
	"downshift/pkg/config/configfile"
	"downshift/pkg/eventlog"
)

const day = 24 * time.Hour

// stampName is an empty file in the state directory, which was last changed when [Daily] last ran.
const stampName = "tidied"

// A leftover is a kind of temporary file or folder.
type leftover struct {
	dirs []string
	name string        // a regular expression for the whole name
	age  time.Duration // since its last change, after which nothing can still need it
}

func leftovers(stateDir string) []leftover {
	temp := []string{os.TempDir(), os.Getenv("CLAUDE_TMPDIR")}
	return []leftover{
		{temp, `ds-compact-[0-9a-f]{16}(\.\d+)?`, 7 * day},                        // counts that a sandboxed run has parked
		{temp, `ds-doctor\d+`, day},                                               // ds-doctor's scratch folder
		{[]string{stateDir, filepath.Dir(stateDir)}, `\.ds-doctor-\d+`, day},      // its trial of the vault
		{[]string{stateDir}, `\.new-\d+`, day},                                    // a draft of ds-redact's key
		{[]string{filepath.Join(stateDir, "memos")}, `[0-9a-f]{32}(\.\d+)?`, day}, // memos, and their drafts
		{standInDirs(), `result-\d+\.(txt|svg)`, day},                             // results that Gemini CLI was to read
	}
}

// standInDirs returns our folder in each project's temporary directory of Gemini CLI.
func standInDirs() (dirs []string) {
	home, err := os.UserHomeDir()
	if err != nil {
		return nil
	}
	root := filepath.Join(cmp.Or(os.Getenv("GEMINI_CLI_HOME"), home), ".gemini", "tmp")
	projects, _ := os.ReadDir(root)
	for _, project := range projects {
		dirs = append(dirs, filepath.Join(root, project.Name(), "downshift"))
	}
	return dirs
}

// Daily calls [Now] at most once a day. At other times it costs one look at a file.
func Daily() {
	dir, err := configfile.StateDir()
	if err != nil {
		return
	}
	stamp := filepath.Join(dir, stampName)
	if info, err := os.Lstat(stamp); err == nil && time.Since(info.ModTime()).Abs() < day {
		return
	}
	// Without a new stamp every call would do the work, so the stamp comes first.
	_ = os.Remove(stamp)
	f, err := os.OpenFile(stamp, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err == nil && f.Close() == nil {
		Now()
	}
}

// Now deletes what is due.
func Now() {
	dir, err := configfile.StateDir()
	if err != nil {
		return
	}
	if settings, err := config.LoadLog(); err == nil {
		eventlog.Expire(dir, settings.KeepMonths, time.Now())
	}
	for _, kind := range leftovers(dir) {
		kind.remove()
	}
	atomicfile.TidyFolder(dir)
	atomicfile.TidyFolder(os.TempDir())
}

func (l leftover) remove() {
	name := regexp.MustCompile("^" + l.name + "$")
	for _, dir := range l.dirs {
		entries, _ := os.ReadDir(dir)
		for _, entry := range entries {
			if !name.MatchString(entry.Name()) {
				continue
			}
			if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > l.age {
				_ = os.RemoveAll(filepath.Join(dir, entry.Name()))
			}
		}
	}
}
