package setup

import (
	"cmp"
	"os"
	"strings"

	"downshift/pkg/catalog"
	"downshift/pkg/config"
	"downshift/pkg/harness/grok"
	"downshift/pkg/install/hookfile"
)

// configFile returns config.toml, with a role for the explore agent if ds-route is wanted.
func configFile(path string, routed bool) hookfile.File {
	var part []byte
	if routed {
		part = rolePart()
	}
	info, err := os.Stat(path)
	readOnly := err == nil && info.Mode().Perm()&0o222 == 0
	return hookfile.File{Path: path, Format: configFormat{wanted: string(part), readOnly: readOnly}, Part: part}
}

// rolePart returns the role's settings as key=value words, or nil when it should have none. A role, unlike an agent's
// file, leaves the agent's instructions alone. Grok skips the effort for a model that takes none, and ignores a model
// that is withdrawn later.
func rolePart() []byte {
	c, loadErr := config.Load()
	route, err := c.Route()
	open := grok.ReadExplore()
	if loadErr != nil || err != nil || !route.Enabled || !open.Role { // settings that cannot be read may set a floor
		return nil
	}
	floor := max(route.MinTier, catalog.Small)
	part := "reasoning_effort=" + floor.Effort().String()
	if model := cheapestModel(route.Catalog, floor, open.Default); model != "" && open.Model {
		return []byte(part + " model=" + model)
	}
	if floor > catalog.Small { // Grok's own role has medium effort already
		return nil
	}
	return []byte(part)
}

// cheapestModel returns the account's cheapest model at or above the floor, or "" unless that is cheaper than the model
// on which sessions start. Where that one is not known, the account's dearest stands for it.
func cheapestModel(models catalog.Catalog, floor catalog.Tier, usual string) string {
	var name string
	var lowest, highest catalog.Tier
	for _, t := range grok.Targets() {
		tier := cmp.Or(models.Tier(t.Model), models.Tier(t.Name))
		highest = max(highest, tier)
		usable := tier >= floor && isPlainWord(t.Name) && models.MaySave(usual, cmp.Or(t.Model, t.Name))
		if usable && (name == "" || tier < lowest || tier == lowest && t.Name < name) {
			name, lowest = t.Name, tier
		}
	}
	if lowest >= cmp.Or(models.Tier(usual), highest) {
		return ""
	}
	return name
}

// isPlainWord reports whether a name is one word that needs no escape.
func isPlainWord(name string) bool {
	return name != "" && !strings.ContainsFunc(name, func(r rune) bool { return r <= ' ' || r > '~' || strings.ContainsRune(`"\$`, r) })
}
