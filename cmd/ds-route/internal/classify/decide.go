package classify

import (
	"slices"

	"downshift/cmd/ds-route/internal/model"
	"downshift/pkg/catalog"
)

// The thresholds that the trainer chooses.
const (
	MinSmall    = iota // the least probability of small for a move to small
	MaxFrontier        // the most probability of frontier for any move
	MaxRisk            // the most probability of risk for any move
	thresholds
)

// The bands of length. Probabilities do not mean the same in a few typed lines and in an agent's brief.
const (
	Long = iota
	Short
	bands
)

// Limits holds the thresholds of each band. The shipped ones are at the start of weights.bin, and the trainer prints them.
type Limits [bands][thresholds]float64

// The fixed thresholds of length, in words of the prompt.
const (
	shortWords = 120 // a prompt with fewer is in the band Short
	briefWords = 90  // a prompt with as many that studies a subject is never small
	vagueWords = 5   // a prompt with fewer and without a signal, such as "do it", says nothing
)

// The fixed thresholds of probability. "Closing" ones apply to the closing sentences, scored by themselves.
const (
	frontierBarsSmall        = 0.06 // It is low, because sending a frontier task to small is the worst mistake.
	closingFrontierBarsSmall = 0.12
	closingFrontierHolds     = 0.25
	closingRiskHolds         = 0.20

	riskIsNamed         = 0.25 // A lower probability may hold the task, but is not shown as a risk.
	riskIsNamedInLookup = 0.70

	// These apply to the second opinion.
	vetoAnyMove          = 0.70 // of frontier
	vetoSmallForFrontier = 0.25
	vetoSmallForHarder   = 0.90 // of mid and frontier together

	needsFrontier = 0.85
	needsMid      = 0.95 // of mid and frontier together
)

// Positions among the probabilities of the tiers.
const (
	small = iota
	mid
	frontier
)

// Opinion is a weighed task, before the thresholds that the trainer chooses.
type Opinion struct {
	Tiers      [3]float64 // the probabilities of small, mid and frontier
	Second     [3]float64 // the same by naive Bayes
	Risk       float64    // the probability of any risk
	Band       int
	Unreadable Unreadable

	risks      []catalog.Risk
	atLeast    catalog.Tier // what the rules demand, whatever the probabilities
	clipped    bool
	trivial    bool
	lookup     bool
	namesModel bool
}

// Weigh scores a reading with the classifier's Model.
func (c Classifier) Weigh(r *Reading) Opinion {
	o, points := c.score(r), r.points(len(r.words))
	o.Unreadable = r.unreadable(c.Model)
	o.clipped = r.clipped
	o.namesModel = r.namesModel
	o.lookup = r.lookup() && !r.writes && !r.clipped
	o.trivial = points[catalog.ClassTrivial] >= max(points[catalog.ClassSimple]+points[catalog.ClassMedium], 1)
	if r.size() < shortWords {
		o.Band = Short
	}

	// A sum over the whole text would let a long, easy prompt outweigh one sentence. These rules do not.
	var end Opinion
	if r.End != nil {
		end = c.score(r.End)
	}
	endIsRisky := end.Risk > closingRiskHolds && !r.End.lookup()
	vague := !r.signalled && r.size() < vagueWords
	switch {
	case r.clipped, r.demanding, vague, end.Tiers[frontier] > closingFrontierHolds, endIsRisky:
		o.atLeast = catalog.Frontier
	case r.hardest >= decisive, !r.signalled, o.Tiers[frontier] > frontierBarsSmall, end.Tiers[frontier] > closingFrontierBarsSmall:
		o.atLeast = catalog.Mid
	case r.size() >= briefWords && r.studies():
		o.atLeast = catalog.Mid
	}
	switch {
	case r.direct(), o.Risk > riskIsNamedInLookup, o.Risk > riskIsNamed && !r.lookup():
		o.risks = r.likelyRisks()
	case endIsRisky && end.Risk > riskIsNamed:
		o.risks = r.End.likelyRisks()
	}
	return o
}

func (c Classifier) score(r *Reading) Opinion {
	scores := c.Model.Score(r.Input)
	return Opinion{
		Tiers:  model.Tiers(scores[model.Mid], scores[model.Frontier]),
		Second: model.Tiers(scores[model.BayesMid], scores[model.BayesFrontier]),
		Risk:   model.Probability(scores[model.Risk]),
	}
}

// Decide applies the thresholds.
func (o Opinion) Decide(limits Limits) Result {
	result := Result{Enough: catalog.Frontier, Needs: catalog.Small, Risks: o.risks, Unreadable: o.Unreadable, NamesModel: o.namesModel}
	if o.Unreadable != "" {
		return result
	}
	result.Lookup = o.lookup
	tier := likeliest(o.Tiers)
	result.Class, result.Confidence = o.class(tier), slices.Max(o.Tiers[:])
	switch {
	case !o.clipped && o.Tiers[frontier] >= needsFrontier:
		result.Needs = catalog.Frontier
	case !o.clipped && 1-o.Tiers[small] >= needsMid:
		result.Needs = catalog.Mid
	}
	limit := limits[o.Band]
	unnamedRisk := o.Risk > limit[MaxRisk] && o.risks == nil // A risk that is named is left to the router's guardrail.
	switch {
	case o.Tiers[frontier] > limit[MaxFrontier], unnamedRisk:
		result.Enough = catalog.Frontier
	case o.Tiers[small] < limit[MinSmall]:
		result.Enough = max(catalog.Mid, tier, o.atLeast)
	default:
		result.Enough = max(tier, o.atLeast)
	}
	if veto := o.veto(); veto > result.Enough {
		result.Enough, result.Vetoed = veto, true
	}
	return result
}

func (o Opinion) class(tier catalog.Tier) catalog.Class {
	switch {
	case tier == catalog.Frontier:
		return catalog.ClassComplex
	case tier == catalog.Mid:
		return catalog.ClassMedium
	case o.trivial:
		return catalog.ClassTrivial
	}
	return catalog.ClassSimple
}

// veto returns the lowest tier to which the second opinion does not object.
func (o Opinion) veto() catalog.Tier {
	switch {
	case o.Second[frontier] > vetoAnyMove:
		return catalog.Frontier
	case o.Second[frontier] > vetoSmallForFrontier, 1-o.Second[small] > vetoSmallForHarder:
		return catalog.Mid
	}
	return catalog.Small
}

func likeliest(tiers [3]float64) catalog.Tier {
	return catalog.Small + catalog.Tier(slices.Index(tiers[:], slices.Max(tiers[:])))
}
