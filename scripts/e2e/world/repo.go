package world

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"
)

// repo is the top of the checkout, which is the nearest directory above the test's own that has go.work.
var repo = findRepo()

func findRepo() string {
	dir, err := os.Getwd()
	if err != nil {
		panic(err)
	}
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.work")); err == nil {
			return dir
		}
	}
	panic("the integration tests must run inside the repository")
}

// InRepo returns the absolute path of a file of the checkout.
func InRepo(path string) string { return filepath.Join(repo, path) }

// WatchRepo makes every file of the checkout an input of the running tests, so that "go test" runs them again after
// any change and does not print a cached result. New calls it. A call from TestMain would come too early.
//
// "go test" notes the size and time of every entry in a directory that a test lists, but only if the directory's
// path starts with that of the test's module. The walk therefore starts at "scripts/..", which must not be cleaned.
var WatchRepo = sync.OnceFunc(func() {
	notSource := []string{".git", ".cache", "bin", "dist"}
	checkout := os.DirFS(InRepo("scripts") + string(filepath.Separator) + "..")
	_ = fs.WalkDir(checkout, ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && slices.Contains(notSource, path) {
			return fs.SkipDir
		}
		return nil
	})
})

// Clone returns a new git repository, ~/downshift, in which the files of the checkout are committed as they are now.
func (w *World) Clone() string {
	w.T.Helper()
	dir := w.Path("~/downshift")
	const script = `git -C "$1" ls-files -z --cached --others --exclude-standard |
		tar -C "$1" --null --ignore-failed-read -cf - -T - | tar -C "$2" -xf - &&
		cd "$2" && git init -q -b main && git add -A && ` + GitCommit + ` -m copy`
	w.Write("~/downshift/.keep", "")
	trust := []string{"GIT_CONFIG_COUNT=1", "GIT_CONFIG_KEY_0=safe.directory", "GIT_CONFIG_VALUE_0=*"}
	if _, stderr, code := w.Exec("", trust, "/bin/sh", "-c", script, "sh", repo, dir); code != 0 {
		w.T.Fatal(stderr)
	}
	return dir
}

// GitCommit is the start of a command that commits in a world, where git knows no user.
const GitCommit = "git -c user.name=test -c user.email=test@example.com commit -q"

// Client returns the path of a real client's program. The pattern starts at the node_modules that "make e2e" fills.
func (w *World) Client(pattern string) string {
	w.T.Helper()
	found, _ := filepath.Glob(InRepo(".cache/clients/node_modules/" + pattern))
	if len(found) == 0 {
		w.T.Fatalf("%s is not installed; run these tests with: make e2e", pattern)
	}
	return found[0]
}
