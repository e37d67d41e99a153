package classify

import (
	"slices"

	"downshift/cmd/ds-route/internal/lexicon"
	"downshift/pkg/catalog"
)

var risks = [...]catalog.Risk{catalog.RiskSecrets, catalog.RiskAuth, catalog.RiskCrypto, catalog.RiskPayments, catalog.RiskDestructive}

// The points that one sentence gives to a risk.
const (
	hinted = 1 // by a Topic alone
	paired = 2 // by a Topic and a TopicVerb
	named  = 3 // by an Explicit phrase, or by a Command and its CommandObject
)

// pairReach is how many words may lie between a Topic and its TopicVerb.
const pairReach = 8

// riskReading is the evidence for one risk.
type riskReading struct {
	total     int  // the points of all sentences
	lead      int  // the points in the lead
	commanded int  // the points of sentences that ask to change, judge or run something
	direct    bool // a sentence names the risk and asks to change or judge something, or has a Command with its CommandObject
	best      lexicon.Hit
	bestScore int // twice the points of the best hit, plus one if it was commanded
}

// sentenceHazards holds the first TopicVerb, Topic and Explicit phrase of each risk in a sentence.
type sentenceHazards [len(risks)][lexicon.Explicit + 1]foundHazard

type foundHazard struct {
	lexicon.Hit
	found       bool
	opensClause bool // it stands where a command does
}

func (s *sentenceHazards) add(hit lexicon.Hit, opensClause bool) {
	i, _ := hit.Entry.Hazard()
	hazard := &lexicon.Hazards[i]
	if hazard.Role > lexicon.Explicit { // The commandTracker reads the other roles.
		return
	}
	if slot := &s[slices.Index(risks[:], hazard.Risk)][hazard.Role]; !slot.found {
		*slot = foundHazard{hit, true, opensClause}
	}
}

// noteHazards adds a finished sentence's points to each risk.
func (r *Reading) noteHazards(s *sentence) {
	for k, found := range &s.hazards {
		verb, topic, explicit := found[lexicon.TopicVerb], found[lexicon.Topic], found[lexicon.Explicit]
		hit, points := topic.Hit, hinted
		hasCommand := s.commands.matched[k].Last > 0
		switch {
		case hasCommand:
			hit, points = s.commands.matched[k], named
		case explicit.found:
			hit, points = explicit.Hit, named
		case verb.found && topic.found && max(verb.First-topic.Last, topic.First-verb.Last) <= pairReach:
			hit, points = lexicon.Hit{First: min(verb.First, topic.First), Last: max(verb.Last, topic.Last)}, paired
		case !topic.found || risks[k] == catalog.RiskDestructive: // Its topics, such as tables and branches, are too common to be hints.
			continue
		}
		risk, score := &r.risks[k], points*2
		risk.total += points
		if int(hit.First) < r.leadEnd {
			risk.lead += points
		}
		actsOnCode := s.intents.acts() && !s.intents.has(lexicon.Cosmetic)
		if hasCommand || actsOnCode {
			risk.commanded += points
			score++
			// A verb with its topic right behind it, as in "drop the images table", is as clear as an Explicit phrase.
			adjacent := points == paired && verb.opensClause && topic.First > verb.First && topic.First <= verb.Last+3
			changesOrJudges := s.intents.has(lexicon.Changes) || s.intents.has(lexicon.Judges)
			risk.direct = risk.direct || hasCommand || changesOrJudges && (points == named || adjacent)
		}
		if score > risk.bestScore {
			risk.best, risk.bestScore = hit, score
		}
	}
}

func (e riskReading) weight() int { return e.total + e.lead + e.commanded }

// likelyRisks returns the risks that the evidence points to, should the task be risky at all.
func (r *Reading) likelyRisks() (likely []catalog.Risk) {
	top := 0
	for _, e := range r.risks {
		top = max(top, e.weight())
	}
	for k, e := range r.risks {
		strongRunnerUp := e.weight()*2 >= top && e.bestScore >= named*2
		if top > 0 && (e.weight() == top || e.direct || strongRunnerUp) {
			likely = append(likely, risks[k])
		}
	}
	return likely
}

// direct reports whether some sentence names a risk and asks to change or judge something.
func (r *Reading) direct() bool {
	return slices.ContainsFunc(r.risks[:], func(e riskReading) bool { return e.direct })
}
