package assess

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"downshift/cmd/ds-guard/internal/assess/paths"
	"downshift/cmd/ds-guard/internal/assess/report"
)

// newProject builds a home with a repository on feature/x that has one unpushed commit, an edit to src/app.js,
// untracked notes, and ignored build output and .env. The lines that tests assess are never run.
func newProject(t testing.TB) Setting {
	t.Helper()
	root := paths.Physical(t.TempDir())
	home := filepath.Join(root, "home")
	s := Setting{Dir: filepath.Join(home, "projects", "app"), Home: home}
	s.Guarded = func(file string) bool { return strings.HasSuffix(filepath.ToSlash(file), "/.claude/settings.json") }
	for _, name := range []string{"KUBECONFIG", "AWS_PROFILE", "XDG_CONFIG_HOME", "BUILD_DIR"} {
		t.Setenv(name, "")
	}
	t.Setenv("HOME", home)
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	put(t, home, ".gitconfig", "[user]\nname = Dev\nemail = dev@example.com\n")
	put(t, s.Dir, ".gitignore", "dist/\nbuild/\nnode_modules/\n.env\ndata/\nbin/\n")
	for _, name := range []string{
		".env.example", "README.md", "src/app.js", "src/util.js", ".claude/settings.json", "../other/main.py",
		"../../Documents/letter.txt",
	} {
		put(t, s.Dir, name, "first\n")
	}
	git(t, s, "init", "-q", "-b", "main")
	git(t, s, "add", "-A")
	git(t, s, "commit", "-qm", "first")
	git(t, s, "update-ref", "refs/remotes/origin/main", "HEAD")
	git(t, s, "branch", "merged")
	git(t, s, "checkout", "-qb", "feature/x")
	put(t, s.Dir, "README.md", "second\n")
	git(t, s, "commit", "-qam", "second")
	for _, name := range []string{
		"src/app.js", "notes/todo.md", ".env", "data/users.csv", "bin/app", "dist/app.js", "dist/app.js.map", "build/app.o",
		"node_modules/pad/index.js", "node_modules/.cache/entry",
	} {
		put(t, s.Dir, name, "not committed\n")
	}
	return s
}

func put(t testing.TB, dir, name, text string) {
	t.Helper()
	file := filepath.Join(dir, name)
	if err := os.MkdirAll(filepath.Dir(file), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(file, []byte(text), 0o700); err != nil {
		t.Fatal(err)
	}
}

func git(t testing.TB, s Setting, args ...string) {
	t.Helper()
	if out, err := exec.Command("git", append([]string{"-C", s.Dir}, args...)...).CombinedOutput(); err != nil {
		t.Fatalf("git %v: %v\n%s", args, err, out)
	}
}

func expect(t *testing.T, s Setting, want report.Verdict, lines ...string) {
	t.Helper()
	for _, line := range lines {
		if got := Line(t.Context(), line, s); got.Verdict != want || got.Fault != nil {
			t.Errorf("%q: want %v, got %v %v, fault %v", line, want, got.Verdict, got.Findings, got.Fault)
		}
	}
}
