//go:build e2e

package release

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"downshift/scripts/e2e/claude"
	"downshift/scripts/e2e/world"
)

// A World is a throwaway home in which a release is built or installed, and then tried in Claude Code.
type World struct{ *claude.World }

func newWorld(t *testing.T) *World {
	t.Helper()
	return &World{claude.New(t)}
}

// make runs a target in a clone, with this machine's Go and its caches, and returns all that it printed.
func (w *World) make(dir string, args ...string) (output string, code int) {
	w.T.Helper()
	out, err := exec.Command("go", "env", "GOROOT", "GOCACHE", "GOMODCACHE").Output()
	paths := strings.Split(string(out), "\n")
	if err != nil {
		w.T.Fatal(err)
	}
	cmd := exec.CommandContext(w.T.Context(), "make", append([]string{"-s", "-C", dir}, args...)...)
	cmd.Env = append(slices.Clone(w.Env), "PATH="+paths[0]+"/bin:/usr/bin:/bin", "GOCACHE="+paths[1], "GOMODCACHE="+paths[2], "GOPROXY=off")
	out, _ = cmd.CombinedOutput()
	return string(out), cmd.ProcessState.ExitCode()
}

func (w *World) mustMake(dir string, args ...string) {
	w.T.Helper()
	if out, code := w.make(dir, args...); code != 0 {
		w.T.Fatalf("make %v:\n%s", args, out)
	}
}

// installScript runs a copy of install.sh that has no checkout around it.
func (w *World) installScript(args ...string) (output string, code int) {
	w.T.Helper()
	w.Write("~/install.sh", w.Read(world.InRepo("scripts/install.sh")))
	stdout, stderr, code := w.Exec("", nil, "/bin/sh", append([]string{w.Path("~/install.sh")}, args...)...)
	return stdout + stderr, code
}

func (w *World) mustInstall(args ...string) string {
	w.T.Helper()
	out, code := w.installScript(append([]string{"--prefix", w.Home}, args...)...)
	if code != 0 {
		w.T.Fatal(out)
	}
	return out
}

func (w *World) wantInstalled(names ...string) {
	w.T.Helper()
	entries, _ := os.ReadDir(w.Path("~/bin"))
	var got []string
	for _, entry := range entries {
		if name := entry.Name(); name != "go" && name != "gh" {
			got = append(got, name)
		}
	}
	if !slices.Equal(got, names) {
		w.T.Errorf("installed %v, want %v", got, names)
	}
}

// byHand registers one hook, as someone without ds-setup would.
func (w *World) byHand(event, matcher, command string) {
	group := fmt.Sprintf(`{"matcher":%q,"hooks":[{"type":"command","command":%q}]}`, matcher, command)
	w.Write(claude.UserSettings, `{"permissions":{"allow":["Bash(go test *)"]},"hooks":{`+world.JSON(event)+`:[`+group+`]}}`)
}

func TestRelease(t *testing.T) {
	source := newWorld(t)
	url := world.JSON("file://" + source.Clone())
	source.Sh("git -C ~/downshift tag v1.2.3 && git clone -q " + url + " one && git clone -q " + url + " 'another place'")
	clone, dist := source.Path("one"), source.Path("one/dist")
	source.mustMake(clone, "dist")

	t.Run("is reproducible", func(t *testing.T) {
		source.mustMake(source.Path("another place"), "dist")
		sums := source.Read("one/dist/checksums.txt")
		if again := source.Read("another place/dist/checksums.txt"); again != sums || strings.Count(sums, "\n") != len(world.Binaries()) {
			t.Errorf("first:\n%ssecond:\n%s", sums, again)
		}
	})
	t.Run("links the versions that each go.mod names", func(t *testing.T) {
		w := newWorld(t)
		w.mustInstall("--from", dist)
		w.mustMake(clone, "install")
		for _, name := range world.Binaries() {
			wantVersionsOfGoMod(t, w.Path("~/bin/"+name))
			wantVersionsOfGoMod(t, w.Path("~/.local/bin/"+name))
		}
	})
	t.Run("make install takes some tools or all", func(t *testing.T) {
		w := newWorld(t)
		if out, code := w.make(clone, "install", "PREFIX=~", "TOOLS=route,rout"); code == 0 || !strings.Contains(out, "TOOLS must name") {
			t.Error(out)
		}
		w.mustMake(clone, "install", "PREFIX=~", "TOOLS=route")
		w.wantInstalled("ds-route")
		w.byHand("PreToolUse", "Agent", "ds-route")
		w.Run(claude.Spawns(claude.AgentCall{Prompt: world.Lookup})).WantChild(world.Lookup, "haiku", "low")

		w.mustMake(clone, "install")
		commit, _, _ := w.Exec("", nil, "/bin/sh", "-c", `git -C "$0" rev-parse --short=12 HEAD`, clone)
		programs, _ := filepath.Glob(w.Path("~/.local/bin/*"))
		for _, program := range programs {
			want := filepath.Base(program) + " version 1.2.3 (commit " + strings.TrimSpace(commit) + ")\n"
			if got, _, _ := w.Exec("", nil, program, "--version"); got != want {
				t.Errorf("got %q, want %q", got, want)
			}
		}
		if len(programs) != len(world.Binaries()) || w.Read("~/.local/share/zsh/site-functions/_ds-stats") == "" {
			t.Errorf("installed %v, or no completion", programs)
		}
	})
	t.Run("the installers take a path however it is spelt", func(t *testing.T) {
		w := newWorld(t)
		w.Sh("cp -R " + world.JSON(dist) + " ~/copy")
		if out := w.mustInstall("--prefix=../", "--from=~/copy/checksums.txt", "route,stats"); strings.Contains(out, "not on your PATH") {
			t.Error(out)
		}
		w.wantInstalled("ds-route", "ds-stats")
		for prefix, want := range map[string]string{
			"~/./":      " in " + w.Home + "/bin\n",
			"":          "PREFIX is empty",
			"/dev/null": "name another place",
		} {
			if out, _ := w.make(clone, "install", "TOOLS=route", "PREFIX="+prefix); !strings.Contains(out, want) {
				t.Errorf("PREFIX=%s: want %q, got: %s", prefix, want, out)
			}
		}
	})
	t.Run("an interrupted make install leaves nothing", func(t *testing.T) {
		w := newWorld(t)
		w.make(clone, "install", "PREFIX=~", "BUILD=kill -INT $$$$; :")
		w.wantInstalled()
	})
	t.Run("a source archive takes no version from its surroundings", func(t *testing.T) {
		w := newWorld(t)
		w.Setenv("VERSION=7", "COMMIT=abc")
		w.Sh("git clone -q " + url + " . && git archive --prefix=source/ HEAD | tar -xf -")
		w.mustMake(w.Path("source"), "install", "PREFIX=~", "TOOLS=route")
		if got, _, _ := w.Exec("", nil, w.Path("~/bin/ds-route"), "--version"); got != "ds-route version dev\n" {
			t.Error(got)
		}
	})
	t.Run("a missing tool is named", func(t *testing.T) {
		w := newWorld(t)
		w.Sh("mkdir few && for tool in uname mktemp rm sha256sum; do ln -s $(command -v $tool) few; done")
		w.Setenv("PATH=" + w.Path("few"))
		for from, want := range map[string]string{dist: "tar is not installed", "file://" + dist: "neither curl nor wget"} {
			if out, code := w.installScript("--from", from); code != 1 || !strings.Contains(out, want) {
				t.Errorf("want %q, got exit %d: %s", want, code, out)
			}
		}
	})
	t.Run("ds-route alone routes", func(t *testing.T) {
		w := newWorld(t)
		server := httptest.NewServer(http.FileServer(http.Dir(dist)))
		defer server.Close()
		if out := w.mustInstall("--from", server.URL+"/", "route"); !strings.Contains(out, "only the sha256") {
			t.Error(out)
		}
		w.wantInstalled("ds-route")
		w.byHand("PreToolUse", "Agent", "ds-route hook")
		w.Run(claude.Spawns(claude.AgentCall{Prompt: world.Lookup})).WantChild(world.Lookup, "haiku", "low")
	})
	t.Run("ds-compact alone compacts", func(t *testing.T) {
		w := newWorld(t)
		w.FakeGo()
		w.mustInstall("--from="+dist, "ds-compact")
		w.wantInstalled("ds-compact")
		w.byHand("PostToolUse", "Bash", "ds-compact hook")
		w.Run(claude.Commands(claude.Bash("go test -v pass"))).WantShort(0, "PASS")
	})
	t.Run("replacing one leaves the others working", func(t *testing.T) {
		w := newWorld(t)
		w.FakeGo()
		w.Write(claude.UserSettings, claude.Permissions("allow", "Bash(go test *)"))
		w.mustInstall("--from", dist)
		w.Sh("ds-setup --with redact,stash,guard,cache")
		before := w.Files("~/bin")
		source.mustMake(source.Path("another place"), "dist", "TOOLS=compact", "VERSION=2.0.0")
		w.mustInstall("--from", source.Path("another place/dist"))
		for path, text := range w.Files("~/bin") {
			if (text != before[path]) != (filepath.Base(path) == "ds-compact") {
				t.Errorf("%s: changed = %v", path, text != before[path])
			}
		}
		s := w.Run(claude.Work())
		s.WantChild(world.Lookup, "haiku", "low")
		s.WantShort(0, "want 100")
		w.Sh("ds-doctor | grep 'ds-compact 2.0.0' && ds-doctor")
	})
	t.Run("a bad release changes nothing", func(t *testing.T) {
		for want, damage := range map[string]string{
			"sha256 mismatch":  "echo >> $(ls copy/ds-stats_*)",
			"cannot get":       "rm copy/ds-stats_*",
			"no archive of":    "grep -v stats copy/checksums.txt > sums && mv sums copy/checksums.txt",
			"exactly one":      "grep stats copy/checksums.txt > sums && cat sums >> copy/checksums.txt",
			"could not verify": `printf '#!/bin/sh\n! echo "$@" | grep -q stats' > ~/bin/gh && chmod +x ~/bin/gh`,
		} {
			w := newWorld(t)
			w.Write("~/bin/ds-route", "the old one")
			w.Write("~/bin/gh", "#!/bin/sh\n") // never the real one
			w.Sh("cp -R " + world.JSON(dist) + " copy && " + damage)
			out, code := w.installScript("--from", "copy", "--prefix", w.Home, "--repo", "owner/name", "route", "stats")
			w.wantInstalled("ds-route")
			if code != 1 || !strings.Contains(out, want) || w.Read("~/bin/ds-route") != "the old one" {
				t.Errorf("want %q, got exit %d: %s", want, code, out)
			}
		}
	})
	t.Run("gh verifies each archive", func(t *testing.T) {
		w := newWorld(t)
		w.Write("~/bin/gh", "#!/bin/sh\necho \"$1 $2 ${3##*/} $4 $5\" >> ~/asked\n")
		out := w.mustInstall("--from", dist, "--repo", "owner/name", "route", "stats")
		asked := w.Read("~/asked")
		askedForBoth := strings.Count(asked, ".tar.gz --repo owner/name\n") == 2
		if !askedForBoth || !strings.HasPrefix(asked, "attestation verify ds-route_1.2.3_") ||
			!strings.Contains(out, "that owner/name built") {
			t.Errorf("asked %q, and said: %s", asked, out)
		}
	})
}
