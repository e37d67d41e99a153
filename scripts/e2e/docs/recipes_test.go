package docs

import (
	"strings"
	"testing"

	"downshift/scripts/e2e/world"
)

// A recipe is one section of docs/recipes.md, in a world where the default tools are set up.
type recipe struct {
	*world.World
	blocks []string
}

func newRecipe(t *testing.T, heading string, blocks int) recipe {
	t.Helper()
	w := world.New(t)
	w.Install("~/bin", world.Binaries()...)
	w.Sh("git init -q && ds-setup")
	r := recipe{w, blocksUnder(w, "docs/recipes.md", heading, "sh")}
	if len(r.blocks) != blocks {
		t.Fatalf("%q has %d blocks of commands, and its test knows %d", heading, len(r.blocks), blocks)
	}
	return r
}

// run runs commands, which must all succeed, and returns their output.
func (r recipe) run(commands string) string {
	r.T.Helper()
	stdout, stderr, code := r.Exec("", nil, "/bin/sh", "-ec", commands)
	if code != 0 {
		r.T.Fatalf("%s: %s%s", commands, stdout, stderr)
	}
	return stdout
}

// wantSavers checks whether ds-route and ds-compact are on in a directory.
func (r recipe) wantSavers(dir string, on bool) {
	r.T.Helper()
	out := r.run("cd " + dir + "; ds-route explain '" + world.Lookup + "'; ds-setup config get compact.enabled")
	if on {
		world.Want(r.T, "in "+dir, out, "moves down", "!turned off", "compact.enabled = true")
	} else {
		world.Want(r.T, "in "+dir, out, "routing is turned off", "compact.enabled = false")
	}
}

// The tests of scripts/e2e/claude type "/downshift off" into the real client.
func TestRecipePause(t *testing.T) {
	r := newRecipe(t, "Pause it", 2)
	r.run(r.blocks[0])
	r.wantSavers("~", false)
	r.run(r.blocks[1])
	r.wantSavers("~", true)
}

func TestRecipeOffForOneProject(t *testing.T) {
	r := newRecipe(t, "Turn it off for one project", 1)
	r.run(r.blocks[0])
	r.wantSavers(".", false)
	r.wantSavers("~", true)
	if changed := r.run("git status --porcelain"); changed != "" {
		t.Errorf("the repository has changed: %s", changed)
	}
}

func TestRecipeDisagree(t *testing.T) {
	r := newRecipe(t, "Disagree with a decision", 2)
	before, after, _ := strings.Cut(r.run(r.blocks[0]), "Set route.rules")
	world.Want(t, "before the rule", before, "moves down")
	world.Want(t, "after the rule", after, "stays", "!moves down")

	_, explain, _ := strings.Cut(r.blocks[1], "\n")
	world.Want(t, "before the exemption", r.run(explain), "review")
	world.Want(t, "after the exemption", r.run(r.blocks[1]), "routine", "!review")
}

func TestRecipeProtectAFolder(t *testing.T) {
	r := newRecipe(t, "Protect a folder", 1)
	world.Want(t, "explain", r.run(r.blocks[0]), `"billing/**" needs frontier`)
}

func TestRecipeOrganisation(t *testing.T) {
	r := newRecipe(t, "Use it in an organisation", 1)
	r.run(r.blocks[0])
	world.Want(t, "the project's settings", r.Read(".claude/settings.json"), "ds-route hook", "ds-compact hook", "!"+r.Home)
}

func TestRecipeTeamReport(t *testing.T) {
	r := newRecipe(t, "Report for a team", 2)
	r.Write("~/bin/whoami", "#!/bin/sh\necho laptop\n")
	r.Write("desktop.json", r.Read(world.InRepo("cmd/ds-stats/testdata/v1/export.json")))
	r.run(r.blocks[0] + r.blocks[1])
	world.Want(t, "the report", r.Read("team.html"), "<html", "laptop", "desktop")
}

// The tests of scripts/e2e/release run "make install", which takes too long here.
func TestRecipeUpgrade(t *testing.T) {
	r := newRecipe(t, "Upgrade", 1)
	r.run("ds-setup --with stash")
	before := r.Read("~/.claude/settings.json")
	_, afterInstall, found := strings.Cut(r.blocks[0], "make install\n")
	r.run(afterInstall)
	if after := r.Read("~/.claude/settings.json"); !found || after != before {
		t.Errorf("after %q the settings are:\n%s", r.blocks[0], after)
	}
}

func TestRecipeRemove(t *testing.T) {
	r := newRecipe(t, "Remove it", 2)
	r.run(r.blocks[0])
	world.Want(t, "the settings", r.Read("~/.claude/settings.json"), "ds-route", "!ds-compact")
	r.Setenv("CLONE=" + world.InRepo("."))
	r.run(`cd "$CLONE"; ` + strings.TrimSpace(r.blocks[1]) + ` PREFIX="$HOME"`)
	world.Want(t, "the settings", r.Read("~/.claude/settings.json"), "!ds-")
	if r.Exists("~/bin/ds-route") || !r.Exists("~/.downshift/backups") {
		t.Error("the binaries should be gone, and the backups kept")
	}
}
