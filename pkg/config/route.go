package config

import (
	"cmp"

	"downshift/pkg/catalog"
)

// Route is the user's settings for ds-route.
type Route struct {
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

func (r *Route) settings() []setting {
	return []setting{
		{"route", object(
			setting{"enabled", scalar(&r.Enabled, parseSwitch)},
			setting{"control_share", scalar(&r.ControlShare, parseShare)},
			setting{"lower_chosen", scalar(&r.LowerChosen, parseSwitch)},
			setting{"min_tier", scalar(&r.MinTier, parseTier)},
			setting{"status_line", scalar(&r.StatusLine, parseSwitch)},
			setting{"upshift", scalar(&r.Upshift, parseSwitch)},
		)},
		models(&r.Catalog),
	}
}

// Route returns ds-route's settings: the environment over the file over the defaults.
func (c Config) Route() (Route, error) {
	r := Route{Enabled: true, ControlShare: 0.10}
	err := c.decode(r.settings()...)
	off := !r.Enabled
	err = cmp.Or(err,
		fromEnv("DOWNSHIFT_NO_ROUTE", &off, parseSwitch),
		fromEnv("DOWNSHIFT_CONTROL_SHARE", &r.ControlShare, parseShare))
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

func (f *Floors) settings() []setting {
	if f.ByClass == nil {
		f.ByClass, f.ByRisk = map[catalog.Class]catalog.Tier{}, map[catalog.Risk]catalog.Tier{}
	}
	var classes, risks []setting
	for class := catalog.ClassTrivial; class <= catalog.ClassComplex; class++ {
		raise := func(t catalog.Tier) { f.ByClass[class] = max(f.ByClass[class], t) }
		classes = append(classes, setting{class.String(), floor(raise)})
	}
	for _, risk := range catalog.Risks() {
		raise := func(t catalog.Tier) { f.ByRisk[risk] = max(f.ByRisk[risk], t) }
		risks = append(risks, setting{string(risk), floor(raise)})
	}
	return []setting{
		{"min_tier", floor(func(t catalog.Tier) { f.All = max(f.All, t) })},
		{"min_tier_by_class", object(classes...)},
		{"min_tier_by_risk", object(risks...)},
	}
}

// floor takes a tier and passes it to raise. A floor only ever rises, also when a key or a policy comes twice.
func floor(raise func(catalog.Tier)) func(node) error {
	return func(n node) error {
		var tier catalog.Tier
		err := scalar(&tier, parseTier)(n)
		raise(tier)
		return err
	}
}

// FindFloors returns the highest floors of the policies that are nearest to the directories.
func FindFloors(dirs ...string) (Floors, error) {
	var f Floors
	if err := decodePolicies(dirs, f.settings); err != nil {
		return Floors{}, err
	}
	return f, nil
}
