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
	// ControlShare is the share of spawns that pass untouched, so that savings can be measured.
	ControlShare float64
	// LowerChosen lets a model that the parent named in the call be lowered.
	LowerChosen bool
	// Upshift lets a task that surely needs a higher tier move up to it.
	Upshift bool
	// MinTier is the user's own floor, which no project can lower.
	MinTier catalog.Tier
	// StatusLine tells the user when a subagent runs on another model than its parent.
	StatusLine bool
	Catalog    catalog.Catalog
}

// Keys returns the top-level keys of config.json that fill r.
func (r *Settings) Keys() []configfile.Setting {
	return []configfile.Setting{
		{Key: "route", Take: configfile.Object(
			configfile.Value("enabled", &r.Enabled, configfile.ParseSwitch),
			configfile.Value("control_share", &r.ControlShare, parseShare),
			configfile.Value("lower_chosen", &r.LowerChosen, configfile.ParseSwitch),
			configfile.Value("min_tier", &r.MinTier, parseTier),
			configfile.Value("status_line", &r.StatusLine, configfile.ParseSwitch),
			configfile.Value("upshift", &r.Upshift, configfile.ParseSwitch),
		)},
		models(&r.Catalog),
	}
}

// Decode returns ds-route's settings: the environment over the file over the defaults.
func Decode(c configfile.File) (Settings, error) {
	r := Settings{Enabled: true, ControlShare: 0.10}
	err := c.Decode(r.Keys()...)
	off := !r.Enabled
	err = cmp.Or(err,
		configfile.FromEnv("DOWNSHIFT_NO_ROUTE", &off, configfile.ParseSwitch),
		configfile.FromEnv("DOWNSHIFT_CONTROL_SHARE", &r.ControlShare, parseShare))
	r.Enabled = !off
	return r, err
}

// Floors are the lowest tiers on which a project lets subagents run.
type Floors struct {
	All     catalog.Tier
	ByClass map[catalog.Class]catalog.Tier
	ByRisk  map[catalog.Risk]catalog.Tier
}

// For returns the highest floor that applies to a task, or NoTier.
func (f Floors) For(class catalog.Class, risks []catalog.Risk) catalog.Tier {
	floor := max(f.All, f.ByClass[class])
	for _, risk := range risks {
		floor = max(floor, f.ByRisk[risk])
	}
	return floor
}

// Keys returns the top-level keys of policy.json that raise f.
func (f *Floors) Keys() []configfile.Setting {
	if f.ByClass == nil {
		f.ByClass, f.ByRisk = map[catalog.Class]catalog.Tier{}, map[catalog.Risk]catalog.Tier{}
	}
	var classes, risks []configfile.Setting
	for class := catalog.ClassTrivial; class <= catalog.ClassComplex; class++ {
		raise := func(t catalog.Tier) { f.ByClass[class] = max(f.ByClass[class], t) }
		classes = append(classes, configfile.Setting{Key: class.String(), Take: floor(raise)})
	}
	for _, risk := range catalog.Risks() {
		raise := func(t catalog.Tier) { f.ByRisk[risk] = max(f.ByRisk[risk], t) }
		risks = append(risks, configfile.Setting{Key: string(risk), Take: floor(raise)})
	}
	return []configfile.Setting{
		{Key: "min_tier", Take: floor(func(t catalog.Tier) { f.All = max(f.All, t) })},
		{Key: "min_tier_by_class", Take: configfile.Object(classes...)},
		{Key: "min_tier_by_risk", Take: configfile.Object(risks...)},
	}
}

// floor takes a tier and passes it to raise. A floor only ever rises, also when a key or a policy comes twice.
func floor(raise func(catalog.Tier)) func(configfile.Node) error {
	return func(n configfile.Node) error {
		var tier catalog.Tier
		err := configfile.Scalar(&tier, parseTier)(n)
		raise(tier)
		return err
	}
}

// FindFloors returns the highest floors of the policies that are nearest to the directories.
func FindFloors(dirs ...string) (Floors, error) {
	var f Floors
	if err := configfile.DecodePolicies(dirs, f.Keys); err != nil {
		return Floors{}, err
	}
	return f, nil
}

func parseShare(text string) (float64, error) {
	return configfile.ParseNumber(text, 0.0, 1, "must be a number from 0 to 1, such as 0.1")
}

func parseTier(text string) (catalog.Tier, error) {
	tier, ok := catalog.ParseTier(text)
	if !ok {
		return tier, errors.New(`must be "small", "mid" or "frontier"`)
	}
	return tier, nil
}

// Ignored describes the keys in config.json and in the policy for dir that may be misspelt settings of ds-route.
// It does not look inside the other tools' sections.
func Ignored(dir string) (texts []string) {
	var unknown []configfile.Unknown
	c, _ := configfile.Load()
	_ = c.Walk(withOthers(new(Settings).Keys(), "exec", "redact", "stash", "guard", "cache"), &unknown)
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
