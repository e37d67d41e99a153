package doctor

import (
	"downshift/pkg/config"
	"downshift/pkg/config/routing"
	claude "downshift/pkg/harness/claude/doctor"
	opencode "downshift/pkg/harness/opencode/setup"
	"downshift/pkg/install/hookfile"
	"downshift/pkg/jsonfile"
	"downshift/pkg/smallfile"
	"downshift/pkg/tools"
)

// pathFloors warns of floors that nothing enforces. A fault in the files is reported with the settings.
func (x exam) pathFloors(enforced bool) {
	x.Topic = "Path floors"
	c, _ := config.Load()
	route, _ := c.Route()
	policy, _ := routing.FindFloors(x.Dir)
	if len(route.MinTierByPath)+len(policy.ByPath) > 0 && !enforced {
		x.Warn("Set up ds-route in Claude Code, with its mod, or in OpenCode. For another client, set min_tier or min_tier_by_risk instead",
			"min_tier_by_path is set, but nothing enforces it: that needs ds-route's mod or plugin")
	}
}

// seesSubagents reports whether some client that is started in dir tells ds-route what a subagent is about to change.
func seesSubagents(dir string) bool {
	return claude.HasRouteMod(dir) || routesInOpenCode("") || routesInOpenCode(dir)
}

// routesInOpenCode looks at a project's plugin, or with no project at the user's.
func routesInOpenCode(project string) bool {
	files, _ := opencode.Client{}.Files(project, nil)
	for _, f := range files {
		text, err := smallfile.Read(f.Path, jsonfile.Limit)
		if inspector, ok := f.Format.(hookfile.Inspector); ok && err == nil && inspector.Programs(text)[tools.Route] != "" {
			return true
		}
	}
	return false
}
