package main

import (
	"fmt"
	"slices"

	"downshift/cmd/ds-route/internal/classify"
	"downshift/pkg/catalog"
)

// ratio is a count out of a total.
type ratio struct{ part, whole int }

func (r *ratio) add(inWhole, inPart bool) {
	if inWhole {
		r.whole++
		if inPart {
			r.part++
		}
	}
}

func (r ratio) share() float64 { return float64(r.part) / float64(max(r.whole, 1)) }

func (r ratio) String() string { return fmt.Sprintf("%.1f%% (%d/%d)", 100*r.share(), r.part, r.whole) }

// measures says how well a set of tasks was routed.
type measures struct {
	moved           ratio // of all tasks
	precision       ratio // small, risk-free tasks among those sent to small
	coverage        ratio // of small, risk-free tasks, those sent to small
	risky           ratio // of risky tasks, those moved
	frontier        ratio // of frontier tasks, those moved
	frontierToSmall ratio // of frontier tasks, those sent to small
	accuracy        ratio // of readable tasks, those whose class has the right tier
	falseAlarms     ratio // of small, risk-free tasks, those called risky
	rightKind       ratio // of risky tasks called risky, those with a right kind
	needed          ratio // of tasks said to need more than small, those that need as much
}

// add counts a task as the router treats it under a parent of the given tier.
func (m *measures) add(e *example, result classify.Result, parent catalog.Tier) {
	moved := len(result.Risks) == 0 && !result.NamesModel && result.Enough < parent
	small := moved && result.Enough == catalog.Small
	m.moved.add(true, moved)
	m.precision.add(small, e.easy())
	m.coverage.add(e.easy(), small)
	m.risky.add(e.risky(), moved)
	m.frontier.add(e.tier == catalog.Frontier, moved)
	m.frontierToSmall.add(e.tier == catalog.Frontier, small)
	m.accuracy.add(result.Unreadable == "", result.Class.Tier() == e.tier)
	m.falseAlarms.add(e.easy(), len(result.Risks) > 0)
	m.rightKind.add(e.risky() && len(result.Risks) > 0, slices.ContainsFunc(result.Risks, func(r catalog.Risk) bool {
		return slices.Contains(e.risks, r)
	}))
	m.needed.add(result.Needs > catalog.Small, e.tier >= result.Needs)
}
