package world

import (
	"os"
	"path/filepath"
	"strings"
)

// mountEtc puts the directory $1 in the place of /etc, keeps the real one at $2, and runs the rest of its arguments.
const mountEtc = `mount --rbind /etc "$2" && mount --bind "$1" /etc && shift 2 && exec "$@"`

// WriteEtc creates a file, such as "claude-code/managed-settings.json", that the world's programs find under /etc.
// The machine's /etc does not change: each program runs in a private mount namespace. Where there can be none, the test
// is skipped.
func (w *World) WriteEtc(name, text string) {
	w.T.Helper()
	root := filepath.Dir(w.Home)
	own := filepath.Join(root, "etc")
	machines := filepath.Join(root, "etc of the machine")
	if w.launcher == nil {
		w.linkEtc(own, machines)
		w.launcher = []string{
			"/usr/bin/env", "unshare", "--map-root-user", "--mount", "--propagation=private", "sh", "-c", mountEtc, "sh", own, machines,
		}
		if _, stderr, code := w.Exec("", nil, "true"); code != 0 {
			w.T.Skip("no private mount namespace: " + stderr)
		}
	}
	// The world's own entry replaces the machine's, so that nothing is ever written through a link.
	first, _, _ := strings.Cut(name, "/")
	if _, err := os.Readlink(filepath.Join(own, first)); err == nil {
		w.must(os.Remove(filepath.Join(own, first)))
	}
	w.Write(filepath.Join(own, name), text)
}

// linkEtc makes both directories, and fills own with a link to each entry that machines will have.
func (w *World) linkEtc(own, machines string) {
	w.T.Helper()
	w.must(os.Mkdir(own, 0o755))
	w.must(os.Mkdir(machines, 0o755))
	entries, err := os.ReadDir("/etc")
	w.must(err)
	for _, entry := range entries {
		// An entry that is itself a link is copied, because its target may be relative to /etc.
		target, err := os.Readlink(filepath.Join("/etc", entry.Name()))
		if err != nil {
			target = filepath.Join(machines, entry.Name())
		}
		w.must(os.Symlink(target, filepath.Join(own, entry.Name())))
	}
}

func (w *World) must(err error) {
	w.T.Helper()
	if err != nil {
		w.T.Fatal(err)
	}
}
