package setup

import (
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"downshift/pkg/install"
	"downshift/pkg/tools"
)

// A home is a throwaway user, with every tool on PATH and a project as the working directory.
type home struct {
	t                                  *testing.T
	dir, bin, project, state, settings string
}

func newHome(t *testing.T) *home {
	t.Helper()
	h := &home{t: t, dir: t.TempDir(), bin: t.TempDir(), project: t.TempDir()}
	h.state = filepath.Join(h.dir, ".downshift")
	h.settings = filepath.Join(h.dir, ".claude", "settings.json")
	// Any variable may lead to the real settings of some client.
	for _, variable := range os.Environ() {
		name, _, _ := strings.Cut(variable, "=")
		if !slices.Contains([]string{"", "TMPDIR", "TMP", "TEMP", "SYSTEMROOT"}, strings.ToUpper(name)) {
			t.Setenv(name, "")
		}
	}
	t.Setenv("HOME", h.dir)
	t.Setenv("USERPROFILE", h.dir)
	t.Setenv("PATH", h.bin)
	t.Chdir(h.project)
	for _, tool := range tools.All() {
		h.must(os.WriteFile(h.binary(tool), nil, 0o700))
	}
	return h
}

func (h *home) must(err error) {
	h.t.Helper()
	if err != nil {
		h.t.Fatal(err)
	}
}

func (h *home) binary(tool tools.Tool) string {
	if runtime.GOOS == "windows" {
		return filepath.Join(h.bin, tool.Binary()+".exe")
	}
	return filepath.Join(h.bin, tool.Binary())
}

func (h *home) write(path, text string) {
	h.t.Helper()
	h.must(os.MkdirAll(filepath.Dir(path), 0o700))
	h.must(os.WriteFile(path, []byte(text), 0o600))
}

// read returns a file's text, or "" if there is no such file.
func (h *home) read(path string) string {
	h.t.Helper()
	text, err := readFile(path)
	h.must(err)
	return string(text)
}

// files returns the text of everything in the home and the project by its path, apart from our own state.
func (h *home) files() map[string]string {
	h.t.Helper()
	found := map[string]string{}
	for _, root := range []string{h.dir, h.project} {
		h.must(filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
			switch {
			case err != nil:
				return err
			case path == h.state:
				return fs.SkipDir
			case entry.IsDir():
				found[path] = "a directory"
			default:
				found[path] = h.read(path)
			}
			return nil
		}))
	}
	return found
}

// flags are the values of ds-setup's flags, with spaces between the names in a list.
type flags struct{ with, without, harness, scope string }

var claudeCode = flags{harness: "claude-code"}

func (f flags) request() (Request, error) {
	return NewRequest(strings.Fields(f.with), strings.Fields(f.without), strings.Fields(f.harness), f.scope)
}

type planner func(Request) (*Plan, error)

func (h *home) try(makePlan planner, f flags) (*Plan, error) {
	h.t.Helper()
	r, err := f.request()
	h.must(err)
	return makePlan(r)
}

func (h *home) plan(makePlan planner, f flags) *Plan {
	h.t.Helper()
	p, err := h.try(makePlan, f)
	h.must(err)
	return p
}

// run makes a plan, applies it and returns what ds-setup would print.
func (h *home) run(makePlan planner, f flags) string {
	h.t.Helper()
	p := h.plan(makePlan, f)
	backup, err := p.Apply()
	h.must(err)
	var out strings.Builder
	p.PrintSummary(&out, &out, backup)
	return out.String()
}

// checkRegistered compares the tools in a client's settings, for the user or in a project, with the wanted ones.
func (h *home) checkRegistered(harness, project string, want ...tools.Tool) {
	h.t.Helper()
	picked, err := pick("--harness", []string{harness}, install.Harnesses(), install.Harness.Name)
	h.must(err)
	programs, err := registeredPrograms(picked[0], project)
	h.must(err)
	got := slices.DeleteFunc(tools.All(), func(tool tools.Tool) bool { return programs[tool] == "" })
	if !slices.Equal(got, want) {
		h.t.Errorf("%s has %v, want %v", harness, got, want)
	}
}

func checkContains(t *testing.T, text string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(text, want) {
			t.Errorf("%q is missing from:\n%s", want, text)
		}
	}
}

func checkError(t *testing.T, err error, wanted ...string) {
	t.Helper()
	if err == nil {
		t.Fatalf("no error, want one with %q", wanted)
	}
	checkContains(t, err.Error(), wanted...)
}

func needPOSIX(t *testing.T) {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("needs the links and file modes of POSIX")
	}
}
