//go:build e2e && unix

package claude

import (
	"maps"
	"strings"
	"testing"

	"downshift/scripts/e2e/world"
)

// wantCacheTTL runs the client, and checks the lifetime of every cache mark in the main conversation. A mark that names
// none lives for five minutes.
func (w *World) wantCacheTTL(ttl string) {
	w.T.Helper()
	request := w.Run(Script{}).lane(mainLane)[0].raw
	marks, long := strings.Count(request, `"cache_control":`), strings.Count(request, `"ttl":"1h"`)
	wantLong := map[string]int{"5m": 0, "1h": marks}[ttl]
	if marks == 0 || long != wantLong {
		w.T.Errorf("%d of %d cache marks are for one hour, want all for %s", long, marks, ttl)
	}
}

func TestSetupCacheTTLChangesTheCacheMarks(t *testing.T) {
	t.Parallel()
	w := New(t)
	w.SetUp("--cache-ttl", "1h")
	w.wantCacheTTL("1h")
	w.SetUp("--cache-ttl", "5m", "--scope", "project")
	w.wantCacheTTL("5m")
	w.SetUp("--undo")

	// ds-setup warns of each of these.
	for _, variable := range []string{"FORCE_PROMPT_CACHING_5M=1", "CLAUDE_CODE_PROMPT_CACHE_TTL=5m"} {
		w.Setenv(variable)
		w.wantCacheTTL("5m")
		name, _, _ := strings.Cut(variable, "=")
		w.Setenv(name + "=")
	}
	w.wantCacheTTL("1h")
	w.SetUp("--undo")
	w.wantCacheTTL("5m")

	// It does not warn of this one, which the setting beats.
	w.SetUp("--cache-ttl", "5m")
	w.Setenv("ENABLE_PROMPT_CACHING_1H=1")
	w.wantCacheTTL("5m")
}

// healthyWithCache is a world with ds-cache in which ds-doctor has nothing to say.
func healthyWithCache(t *testing.T, alone bool) *world.World {
	w := healthy(t)
	if alone {
		w.Sh("ds-setup --uninstall && rm ~/bin/ds-route ~/bin/ds-compact")
	}
	w.Install("~/bin", "ds-cache")
	w.Sh("ds-setup --with cache")
	return w
}

// installedDoctor returns the report of the ds-doctor in ~/bin, which has no other tools beside it.
func installedDoctor(w *world.World) string {
	stdout, _, _ := w.Exec("", nil, w.Path("~/bin/ds-doctor"))
	return stdout
}

func TestDoctorExaminesCacheAloneAndChangesNothing(t *testing.T) {
	t.Parallel()
	w := healthyWithCache(t, true)
	before := w.Files("~/..")
	world.Want(t, "ds-doctor", installedDoctor(w), "ds-cache answers a sample event", "ds-cache's mod is in place",
		"ds-cache is on, and has spent $0.00 of today's $5.00", "a ping was sent: not yet", "0 failures, 0 warnings")
	if !maps.Equal(before, w.Files("~/..")) {
		t.Error("a file was changed or left behind")
	}
}

func TestDoctorsFixesMendEachFaultOfCache(t *testing.T) {
	const mod, config, state = "~/.claude/skills/ds-cache", "~/.downshift/config.json", "~/.downshift/cache.json"
	run := func(line string) func(*world.World) { return func(w *world.World) { w.Sh(line) } }
	file := func(name, text string) func(*world.World) { return func(w *world.World) { w.Write(name, text) } }
	pinged := func(outcome string) func(*world.World) {
		return func(w *world.World) { addToLog(w, `"kind":"ping","outcome":"`+outcome+`"`) }
	}
	nextPing := world.Remedy{Form: `The next ping that hits clears this$`, Apply: func(w *world.World, _ []string) { pinged("hit")(w) }}
	for name, c := range map[string]struct {
		plant func(*world.World)
		want  string // the status, then part of the text
		alone bool   // no other tool is installed
	}{
		"a deleted mod":        {run("rm -r " + mod), "failure ds-cache's mod is missing", false},
		"the only mod deleted": {run("rm -r " + mod), "failure no hook is set up", true},
		"a deleted script":     {run("rm ~/.downshift/setup.json " + mod + "/hooks/register.js"), "failure mod is missing", true},
		"a damaged mod":        {run("rm " + mod + "/hooks/hooks.json"), "failure is damaged", true},
		"a project's mod deleted": {
			run("ds-setup --without cache && ds-setup --scope project --with cache && rm -r .claude/skills/ds-cache"),
			"failure ds-cache's mod is missing", false,
		},
		"a disabled mod": {
			file(".claude/settings.local.json", "{\"enabledPlugins\": {\n\"ds-cache@skills-dir\": false\n}}"), "failure mod is disabled", true,
		},
		"a deleted binary": {run("rm ~/bin/ds-cache"), "failure ds-cache is registered, but is not found", true},
		"a moved binary": {
			func(w *world.World) { w.Replace(mod+"/hooks/register.js", `PROGRAM = "`, `PROGRAM = "/old/`) }, "failure is not found", true,
		},
		"a binary that is idle": {
			file("~/bin/ds-cache", "#!/bin/sh\n[ $1 = hook ] && echo {} || echo ds-cache version 1"), "failure fails on a sample", true,
		},
		"off by itself":   {file(state, `{"v":1,"off":"pings missed"}`), "warning has turned itself off: pings missed", true},
		"a damaged state": {file(state, "{"), "failure cache.json is damaged", true},
		"turned off":      {file(config, "{\"cache\": {\n\"enabled\": false\n}}"), "warning ds-cache is turned off", true},
		"a bad setting":   {file(config, "{\"cache\": {\n\"daily_cap_usd\": -1\n}}"), "failure config.json:2", true},
		"a missed ping":   {pinged("missed"), "warning latest ping missed", true},
		"a failed ping":   {pinged("failed"), "warning latest ping got no answer", true},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := healthyWithCache(t, c.alone)
			c.plant(w)
			status, text, _ := strings.Cut(c.want, " ")
			w.WantMended(text, func(f world.Finding) {
				if f.Status != status {
					t.Errorf("want a %s, got %q", status, f)
				}
				w.Follow(f.Fix, nextPing)
			})
			world.Want(t, "ds-doctor", installedDoctor(w), "ds-cache's mod is in place", "ds-cache is on")
		})
	}
}
