package doctor

import (
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"downshift/pkg/config"
	"downshift/pkg/config/configfile"
	"downshift/pkg/harness/claude/setup"
	"downshift/pkg/install/checkup"
	"downshift/pkg/install/choices"
	"downshift/pkg/install/hookfile"
	"downshift/pkg/jsonfile"
	"downshift/pkg/program"
	"downshift/pkg/shell"
	"downshift/pkg/smallfile"
	"downshift/pkg/tools"
)

// cacheTrial is what the mod sends after a request with a large context. ds-cache must answer with the time of a ping.
var cacheTrial = checkup.Trial{
	Events: []string{`{"cache_event":"request","session":"ds-doctor","now":1000,"client":{"model":"claude-opus-5-6","ttl":"5m"},` +
		`"request":{"sent_at":1000,"model":"claude-opus-5-6","has_text":true,"usage":{"cache_read_input_tokens":100000}}}`},
	Want: `"wait_ms"`,
}

// findCache looks for ds-cache, which has no hook in the settings. Any file of its mod shows that it is set up.
func (c *checker) findCache() {
	for _, scope := range c.modScopes() {
		files := setup.ModFiles(scope.dir, tools.Cache, "")
		if slices.ContainsFunc(files, exists) {
			script, _ := smallfile.Read(files[0].Path, jsonfile.Limit)
			c.foundCache(scope, setup.ScriptProgram(tools.Cache, script))
			return
		}
	}
	// When the whole mod is gone, only ds-setup's choices tell. They are for all clients, so they count only if this one
	// has other hooks of ours.
	stateDir, err := configfile.StateDir()
	if err != nil || len(c.ours) == 0 {
		return
	}
	chosen, _ := choices.Read(stateDir) // ds-setup reports a damaged file
	for _, scope := range c.modScopes() {
		if chosen.Scopes[choices.Scope(scope.project)][tools.Cache] {
			c.foundCache(scope, cmp.Or(program.Find(tools.Cache, ""), tools.Cache.Binary()))
			return
		}
	}
}

func exists(f hookfile.File) bool {
	_, err := os.Stat(f.Path)
	return err == nil
}

func (c *checker) foundCache(scope modScope, program string) {
	c.programs[tools.Cache], c.Active[tools.Cache] = program, true
	c.cacheScope = scope
}

// cache tries ds-cache on a sample, and asks it whether it has turned itself off.
func (c *checker) cache() {
	program := c.programs[tools.Cache]
	if program == "" {
		return
	}
	path, ok := c.Locate(checkup.Registered{Program: program, InProject: c.cacheScope.project != "", Fix: c.cacheScope.fix(tools.Cache)})
	if !ok {
		return
	}
	if err := c.Try(tools.Cache, cacheTrial, path, "hook"); err != nil {
		c.Fail(checkup.Reinstall(tools.Cache), "%s fails on a sample event: %v", program, err)
		return
	}
	c.Pass("%s answers a sample event", program)
	c.cacheStatus(path, "Run: "+shell.Quote(filepath.ToSlash(program))+" on")
}

// cacheStatus is the answer of "ds-cache status --json".
type cacheStatus struct {
	Enabled bool `json:"enabled"`
	// Off says why ds-cache has turned itself off.
	Off   string  `json:"off"`
	Spent float64 `json:"spent_today_usd"`
	Cap   float64 `json:"daily_cap_usd"`
}

func (c *checker) cacheStatus(path, turnOn string) {
	if _, err := config.LoadCache(); err != nil {
		return // a bad setting is reported with the other settings
	}
	out, err := c.RunOnUserState(path, "status", "--json")
	if err != nil {
		c.Fail(turnOn, "ds-cache cannot read its state, so it sends no ping: %v", err)
		return
	}
	var status cacheStatus
	if err := json.Unmarshal([]byte(out), &status); err != nil {
		c.Fail(checkup.Reinstall(tools.Cache), "ds-cache does not give its status: the answer was %.80q", out)
		return
	}
	switch {
	case status.Off != "":
		c.Warn(turnOn, "ds-cache has turned itself off: %s", strings.TrimSuffix(status.Off, "."))
	case !status.Enabled:
		settings, _ := config.Load()
		c.Warn(checkup.RemoveKey("enabled", settings.Path), "ds-cache is turned off")
	default:
		c.Pass("ds-cache is on, and has spent $%.2f of today's $%.2f", status.Spent, status.Cap)
	}
}
