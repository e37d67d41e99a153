package doctor

import (
	"slices"

	"downshift/pkg/config"
	"downshift/pkg/config/routing"
)

// pathFloors warns of floors that nothing enforces. A fault in the files is reported with the settings.
func (x exam) pathFloors(enforced bool) {
	x.Topic = "Path floors"
	c, _ := config.Load()
	route, _ := c.Route()
	policy, _ := routing.FindFloors(x.Dir)
	if len(route.MinTierByPath)+len(policy.ByPath) > 0 && !enforced {
		x.Warn("Set up ds-route with its mod or plugin, in a client that has one. For another client, set min_tier or min_tier_by_risk instead",
			"min_tier_by_path is set, but nothing enforces it: that needs ds-route's mod or plugin")
	}
}

// A subagentWatcher is a client that can tell ds-route what a subagent is about to change.
type subagentWatcher interface {
	// SeesSubagents reports whether it is set up to do so when it is started in dir.
	SeesSubagents(dir string) bool
}

// seesSubagents reports whether some client that is started in dir enforces the floors.
func seesSubagents(dir string) bool {
	return slices.ContainsFunc(clients(), func(client checker) bool {
		watcher, ok := client.(subagentWatcher)
		return ok && watcher.SeesSubagents(dir)
	})
}
