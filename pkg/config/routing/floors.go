package routing

import (
	"downshift/pkg/catalog"
	"downshift/pkg/config/configfile"
)

// Floors are the lowest tiers on which a project lets subagents run.
type Floors struct {
	All     catalog.Tier
	ByClass map[catalog.Class]catalog.Tier
	ByRisk  map[catalog.Risk]catalog.Tier
	ByPath  PathFloors
	// Rules are the project's. Each that matches a subagent counts, and only as a floor.
	Rules []Rule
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
		f.ByPath.setting(),
		{Key: "route", Take: configfile.Object(rules(&f.Rules), f.ByPath.setting())},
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
