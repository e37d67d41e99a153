package catalog

import "strings"

// Tier is a band of model capability and price. Tiers are ordered, and the zero value means unknown.
type Tier int

// The tiers, cheapest first.
const (
	NoTier Tier = iota
	Small
	Mid
	Frontier
)

var tierNames = [...]string{"", "small", "mid", "frontier"}

func (t Tier) String() string { return tierNames[t] }

// tierAliases are Claude's models, by which people also call the tiers.
var tierAliases = [...]string{"", "haiku", "sonnet", "opus"}

// ParseTier reads a tier's name or its alias, in any letter case.
func ParseTier(name string) (Tier, bool) {
	i := max(indexFold(tierNames[:], name), indexFold(tierAliases[:], name))
	return Tier(i), i > 0
}

// Effort returns the effort that suits the work of this tier.
func (t Tier) Effort() Effort {
	return [...]Effort{NoEffort, Low, Medium, High}[t]
}

// Effort is how long a model may think. Efforts are ordered, and the zero value means unknown.
type Effort int

// The efforts, lowest first.
const (
	NoEffort Effort = iota
	Low
	Medium
	High
	XHigh
	Max
)

var effortNames = [...]string{"", "low", "medium", "high", "xhigh", "max"}

func (e Effort) String() string { return effortNames[e] }

// ParseEffort reads an effort's name in any letter case.
func ParseEffort(name string) (Effort, bool) {
	i := indexFold(effortNames[:], name)
	return Effort(i), i > 0
}

// indexFold returns the index of name in any letter case, or 0, which stands for "none" in every list of names.
func indexFold(names []string, name string) int {
	name = strings.TrimSpace(name)
	for i, n := range names {
		if strings.EqualFold(n, name) {
			return i
		}
	}
	return 0
}
