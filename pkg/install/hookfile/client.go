package hookfile

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"downshift/pkg/shell"
)

// Present reports whether PATH has a client's program, or its settings are at a path.
func Present(program, path string) bool {
	_, noProgram := exec.LookPath(program)
	_, noSettings := os.Stat(path)
	return noProgram == nil || noSettings == nil
}

// SettingsDir returns a client's folder in a project, or with no project the user's, which may be unknown.
func SettingsDir(project, folder, user, title, variable string) (string, error) {
	if project != "" {
		return filepath.Abs(filepath.Join(project, folder))
	}
	if user == "" {
		return "", fmt.Errorf("cannot find %s's settings; set HOME or %s", title, variable)
	}
	return filepath.Abs(user)
}

// Unconfirmed is the advice for a client that our tests cannot run.
func Unconfirmed(title string) string {
	return title + " support is unconfirmed: it follows the client's documents, and was not run against the client."
}

// StashCommands returns the start of each command of ds-stash that an agent may run unasked. They only read.
func StashCommands(program string) (commands []string) {
	if program == "" {
		return nil
	}
	for _, command := range []string{"search", "get", "list"} {
		commands = append(commands, shell.Quote(filepath.ToSlash(program))+" "+command)
	}
	return commands
}
