// Package routing has ds-route's settings, the user's tiers and prices, and a project's floors.
package routing

import (
	"cmp"
	"errors"

	"downshift/pkg/catalog"
	"downshift/pkg/config/configfile"
)

// Settings is the user's settings for ds-route.
type Settings struct {
	Enabled bool
	// ControlShare is the share of subagents that pass untouched, so that savings can be measured.
	ControlShare float64
	// LowerChosen lets a model that the parent named in the call be lowered.
	LowerChosen bool
	// LowerInherit lets an agent be moved whose definition names the parent's model.
	LowerInherit bool
	// Escalate sends a moved subagent back up when what it does shows that the move was wrong.
	Escalate bool
	// Upshift lets a task that surely needs a higher tier move up to it.
	Upshift bool
	// MinTier is the user's own floor, which no project can lower.
	MinTier catalog.Tier
	// MinTierByPath has the user's own floors for files.
	MinTierByPath PathFloors
	// Rules are the user's. The first that matches a subagent counts.
	Rules []Rule
	// StatusLine tells the user when a subagent runs on another model than its parent.
	StatusLine bool
	// Notices is the setting of all tools for a line on the screen that says what they did.
	Notices bool
	Catalog catalog.Catalog
}

// Keys returns the top-level keys of config.json that fill r.
func (r *Settings) Keys() []configfile.Setting {
	return []configfile.Setting{
		{Key: "route", Take: configfile.Object(
			configfile.Value("enabled", &r.Enabled, configfile.ParseSwitch),
			configfile.Value("control_share", &r.ControlShare, parseShare),
			configfile.Value("lower_chosen", &r.LowerChosen, configfile.ParseSwitch),
			configfile.Value("lower_inherit", &r.LowerInherit, configfile.ParseSwitch),
			configfile.Value("escalate", &r.Escalate, configfile.ParseSwitch),
			configfile.Value("min_tier", &r.MinTier, parseTier),
			r.MinTierByPath.setting(),
			rules(&r.Rules),
			configfile.Value("status_line", &r.StatusLine, configfile.ParseSwitch),
			configfile.Value("upshift", &r.Upshift, configfile.ParseSwitch),
		)},
		models(&r.Catalog),
		configfile.Value("notices", &r.Notices, configfile.ParseSwitch),
	}
}

// Defaults returns the settings of a user who has chosen nothing.
func Defaults() Settings {
	return Settings{Enabled: true, Escalate: true, Notices: true, ControlShare: 0.10}
}

// Decode returns ds-route's settings: the environment over the file over the defaults.
func Decode(c configfile.File) (Settings, error) {
	r := Defaults()
	err := c.Decode(r.Keys()...)
	off := !r.Enabled
	err = cmp.Or(err,
		configfile.FromEnv("DOWNSHIFT_NO_ROUTE", &off, configfile.ParseSwitch),
		configfile.FromEnv("DOWNSHIFT_CONTROL_SHARE", &r.ControlShare, parseShare))
	r.Enabled = !off
	return r, err
}

func parseShare(text string) (float64, error) {
	return configfile.ParseNumber(text, 0.0, 1, "must be a number from 0 to 1, such as 0.1")
}

func parseTier(text string) (catalog.Tier, error) {
	tier, ok := catalog.ParseTier(text)
	if !ok {
		return tier, errors.New(`must be "small", "mid" or "frontier", or "haiku", "sonnet" or "opus"`)
	}
	return tier, nil
}

// Ignored describes the keys in config.json and in the policy for dir that may be misspelt settings of ds-route.
// It does not look inside the other tools' sections.
func Ignored(dir string) (texts []string) {
	var unknown []configfile.Unknown
	c, _ := configfile.Load()
	known := withOthers(new(Settings).Keys(), ClientsWithModels()...)
	_ = c.Walk(withOthers(known, "exec", "compact", "redact", "stash", "guard", "cache", "log", "projects"), &unknown)
	p, _ := configfile.FindPolicy(dir)
	_ = p.Walk(withOthers(new(Floors).Keys(), "exec", "redact", "guard", "version"), &unknown)
	for _, key := range unknown {
		texts = append(texts, key.Where.Error())
	}
	return texts
}

// withOthers adds keys that may have any value.
func withOthers(known []configfile.Setting, keys ...string) []configfile.Setting {
	for _, key := range keys {
		known = append(known, configfile.Setting{Key: key, Take: func(configfile.Node) error { return nil }})
	}
	return known
}
