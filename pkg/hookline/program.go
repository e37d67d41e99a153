package hookline

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// Expand returns a registered program as the client's shell would read it, with "~" and variables replaced.
func Expand(program string, variable func(name string) string) string {
	if rest, ok := strings.CutPrefix(program, "~/"); ok {
		program = "$HOME/" + rest
	}
	return os.Expand(program, variable)
}

// installed reports whether a registered program is there. Its name may have a "$" that is no variable. One whose path
// comes from a command cannot be looked up, and is taken to be there.
func installed(program string) bool {
	return runnable(program) || computed(program) || runnable(Expand(program, os.Getenv))
}

// computed reports whether the path of a program comes from a command, as in "$(go env GOPATH)/bin/ds-route".
func computed(program string) bool {
	return strings.Contains(program, "$(") || strings.Contains(program, "`")
}

// runnable looks for a program as a shell would. os/exec could, but ds-route must not link a way to start one.
func runnable(program string) bool {
	dirs := []string{""}
	if filepath.Base(program) == program {
		dirs = filepath.SplitList(os.Getenv("PATH"))
	}
	return slices.ContainsFunc(dirs, func(dir string) bool {
		path := filepath.Join(dir, program)
		if runtime.GOOS == "windows" {
			path = strings.TrimSuffix(path, ".exe") + ".exe"
		}
		info, err := os.Stat(path)
		return err == nil && info.Mode().IsRegular() && (info.Mode()&0o111 != 0 || runtime.GOOS == "windows")
	})
}
