// Package aliases finds out whether the user's shell gives a command another meaning. A prefix would bypass that.
package aliases

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"downshift/pkg/smallfile"
)

// Reason is why such a command is not wrapped.
const Reason = "your shell has an alias or a function of that name"

// Redefine reports whether the user's shell seems to have an alias or a function for a command's program. It reads
// the client's newest snapshot of the shell, which has them all, and the usual start-up files, since there is no
// snapshot before a session's first command.
func Redefine(command []string, snapshots string) bool {
	program := slices.IndexFunc(command, func(word string) bool { return !strings.Contains(word, "=") })
	if program < 0 {
		return false
	}
	files := []string{newestIn(snapshots)}
	if home, err := os.UserHomeDir(); err == nil {
		for _, file := range []string{".bashrc", ".bash_aliases", ".bash_profile", ".zshrc"} {
			files = append(files, filepath.Join(home, file))
		}
	}
	for _, file := range files {
		text, _ := smallfile.Head(file, 4<<20) // an alias that is defined later in the file is missed
		if defines(string(text), command[program]) {
			return true
		}
	}
	return false
}

// definitions are the ways in which a line starts a definition, as the texts around the name.
var definitions = []struct{ before, after string }{
	{"alias ", "="}, {"alias -- ", "="},
	{"function ", " "}, {"function ", "("}, {"function ", "\n"},
	{"", "()"}, {"", " ()"}, {"eval $'", " ()"},
}

func defines(script, name string) bool {
	var openings []string
	for _, form := range definitions {
		openings = append(openings, form.before+name+form.after)
	}
	for line := range strings.Lines(script) {
		line = strings.TrimLeft(line, " \t")
		if slices.ContainsFunc(openings, func(opening string) bool { return strings.HasPrefix(line, opening) }) {
			return true
		}
	}
	return false
}

func newestIn(dir string) (path string) {
	entries, _ := os.ReadDir(dir)
	var newest time.Time
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && info.ModTime().After(newest) {
			path, newest = filepath.Join(dir, entry.Name()), info.ModTime()
		}
	}
	return path
}
