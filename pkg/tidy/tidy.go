// Package tidy deletes the months of the log that the user does not keep, and the temporary files that a killed
// process or an abandoned session has left. A hook calls [Daily], and a command [Now].
//
// Nothing here reports an error: what cannot be deleted is tried again the next time.
package tidy

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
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
	kind fs.FileMode   // file or folder
	name string        // a regular expression for the whole name
	age  time.Duration // since its last change, after which nothing can still need it
}

const (
	file   fs.FileMode = 0
	folder             = fs.ModeDir
)

// random matches the number in nearly every name from os.MkdirTemp, and not the short one that a person gives a copy.
const random = `\d{7,10}`

func leftovers(stateDir string) []leftover {
	temp := []string{os.TempDir(), os.Getenv("CLAUDE_TMPDIR")}
	memos := withoutLinks(filepath.Join(stateDir, "memos"))
	return []leftover{
		{temp, file, `ds-compact-[0-9a-f]{16}(\.\d+)?`, 7 * day},                           // counts that a sandboxed run has parked
		{temp, folder, `ds-doctor` + random, day},                                          // ds-doctor's scratch folder
		{[]string{stateDir, filepath.Dir(stateDir)}, folder, `\.ds-doctor-` + random, day}, // its trial of the vault
		{[]string{stateDir}, file, `\.new-\d+`, day},                                       // a draft of ds-redact's key
		{memos, file, `[0-9a-f]{32}(\.\d+)?`, day},                                         // memos, and their drafts
		{withoutLinks(standInDirs()...), file, `result-\d+\.(txt|svg)`, day},               // results that Gemini CLI was to read
	}
}

// withoutLinks returns the real folders among the paths. A link in the place of a folder of ours may lead to anyone's files.
func withoutLinks(paths ...string) []string {
	return slices.DeleteFunc(paths, func(path string) bool {
		info, err := os.Lstat(path)
		return err != nil || !info.IsDir()
	})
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
		if project.IsDir() {
			dirs = append(dirs, filepath.Join(root, project.Name(), "downshift"))
		}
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
	for _, l := range leftovers(dir) {
		l.remove()
	}
	atomicfile.TidyFolder(dir)
	atomicfile.TidyFolder(os.TempDir())
}

func (l leftover) remove() {
	name := regexp.MustCompile("^" + l.name + "$")
	for _, dir := range l.dirs {
		entries, _ := os.ReadDir(dir)
		for _, entry := range entries {
			if entry.Type() != l.kind || !name.MatchString(entry.Name()) {
				continue
			}
			if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > l.age {
				_ = os.RemoveAll(filepath.Join(dir, entry.Name()))
			}
		}
	}
}
